"""Bandhop's engine: pure computation over a precomputed catalogue."""

from similarity.engine import Engine

__all__ = ["Engine"]
