"""Conway's Game of Life, fast: huge patterns, identification and soup search.

>>> Pattern("r-pentomino").advance(1103).population
116
"""

from ._census import census
from ._native import Census, Pattern

__all__ = ["Census", "Pattern", "census"]
