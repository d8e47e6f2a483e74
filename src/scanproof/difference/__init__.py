"""What differs between two pages in one frame: regions, witnesses and the judge."""
