"""Text that slid or flowed: the original is set again as the scan has it, then compared as usual.

`flow` lists a page's words in reading order, `search` finds them on the scan, `order` notices
those that changed places, and `resetting` draws the page that the scan should then show.
"""
