"""Corpora, their sources and outputs, and the files that bring them."""
