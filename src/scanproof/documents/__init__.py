"""Files to pages. Everything that parses a file runs in a worker, since PDFium has no locks."""
