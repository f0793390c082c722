"""MPEG-7's visual descriptors, one a file: arrays in, the standard's quantised values out."""
