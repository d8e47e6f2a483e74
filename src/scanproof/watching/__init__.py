"""Checking each file that arrives in a folder, once."""
