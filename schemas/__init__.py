"""The XML Schema of our MPEG-7 profile."""
