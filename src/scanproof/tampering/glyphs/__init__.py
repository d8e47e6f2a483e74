"""A character that is unlike the same one elsewhere on its page."""
