"""Reading print: from a strip that holds one line, to its text and how well another text fits."""
