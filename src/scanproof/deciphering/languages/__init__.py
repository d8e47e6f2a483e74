"""Word lists: each line a word, and ten times the negative log of its frequency."""
