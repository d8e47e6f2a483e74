"""Reading a scan as a substitution cipher of its own symbols (Lee and Hull, 2001)."""
