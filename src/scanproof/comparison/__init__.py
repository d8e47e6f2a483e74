"""Comparing a returned document with its original."""
