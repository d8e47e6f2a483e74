"""What is on a page: ink, glyphs, words, lines, paragraphs and landmarks."""
