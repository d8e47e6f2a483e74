"""How many of a reading's words must be known, as a share of the longer ones."""

READABLE = 0.2  # with fewer the text is mostly wrong
WELL_READ = 0.7  # with fewer, another attempt is worth its time
