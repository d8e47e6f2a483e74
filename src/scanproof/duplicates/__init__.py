"""Finding the documents in a collection that repeat each other."""
