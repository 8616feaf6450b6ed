"""The parts of calls.py. Each of these modules adds its rows to ROWS."""

from . import accessor, arrays, histograms, merges, regions, statistics, surfaces, thresholds
from .rows import ROWS

__all__ = [
    "ROWS",
    "accessor",
    "arrays",
    "histograms",
    "merges",
    "regions",
    "statistics",
    "surfaces",
    "thresholds",
]
