"""A document that was typeset again, in another font or on other paper, compared by its wording.

`route` decides on that, and `pages` gives each page's text. In `comparing`, `running_lines` sets
headers and footers aside, and `alignment` finds the original's text among the rest. What is left
over becomes `edits` and `moves`, less a scan's `misreadings`, and then `findings`.
"""
