"""Who has signed.

`places` finds where the original is to be signed, by its `blanks` and their `labels`. `entries`
looks at those places on a returned page, and `outcome` puts a document's copies together.
"""
