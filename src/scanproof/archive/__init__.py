"""A folder of originals, and finding among them the one that a scan shows."""
