"""How far a decision on shots reaches in time. Dividing a file needs these, and nothing heavy."""

CONTEXT = 3.0  # seconds either side of a frame that decide whether a take begins there
LONGEST_TAKE = 120.0  # seconds; bounds a shot's memory, document and joins
SPLIT_EVERY = 60.0  # seconds; a longer take is split near each multiple of this
SPLIT_REACH = 15.0  # seconds either side of such a time that the take must cover
