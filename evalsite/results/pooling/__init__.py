"""Scoring several studies as one. See docs/guides/pooling.md."""

from evalsite.results.pooling.concatenation import concatenated
from evalsite.results.pooling.merge import pool

__all__ = ["concatenated", "pool"]
