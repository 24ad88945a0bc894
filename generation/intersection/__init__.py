"""Strict sentence intersection, after Thadani and McKeown (2011)."""
