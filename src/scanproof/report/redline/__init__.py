"""The original's text as a DOCX, with each change as a tracked change."""
