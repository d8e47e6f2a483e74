"""Training the quick reader on simulated lines."""
