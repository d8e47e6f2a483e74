"""Finding edits in a page that has no original."""
