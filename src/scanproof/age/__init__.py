"""The age of a page, and pages that do not belong with the rest."""
