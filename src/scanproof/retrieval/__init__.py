"""Describing a page so that its like can be looked up: keys, tokens, fine print and indexes."""
