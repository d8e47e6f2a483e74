"""Edits that show in how a PDF is put together."""
