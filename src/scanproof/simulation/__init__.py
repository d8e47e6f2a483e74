"""Seeded stand-ins for paper: sample pages, edits, pens, printers, scanners and cameras.

Sheets are float32 reflectance at `SHEET_DPI`: 1 is white paper and 0 is black.
"""

SHEET_DPI = 300
