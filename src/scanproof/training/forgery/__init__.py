"""Training the network that locates edits where there is no original."""
