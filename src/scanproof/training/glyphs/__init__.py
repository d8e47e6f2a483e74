"""Training the glyph network of `inspect`."""
