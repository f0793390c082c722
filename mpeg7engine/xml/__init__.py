"""Values to MPEG-7 and back, and validation."""
