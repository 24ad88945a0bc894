"""The public way to read ratings from Python. See docs/guides/results.md."""

from evalsite.results.imports.files import read_study
from evalsite.results.pooling import pool

__all__ = ["pool", "read_study"]
