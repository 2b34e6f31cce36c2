"""Straight segments in columns and rows, cut into pieces that each lie in one cell."""

from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints, expand
from .grid import Grid


class Segments(NamedTuple):
    """Segments from (x0, y0) to (x1, y1) in columns and rows, each with the part that it belongs to."""

    part: Ints
    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats

    def only(self, kept: Bools | slice) -> "Segments":
        """Return the segments that a mask or a slice selects."""
        return Segments._make(values[kept] for values in self)

    def turned(self) -> "Segments":
        """Return the segments with x and y swapped."""
        return Segments(self.part, self.y0, self.x0, self.y1, self.x1)

    def cut_by_rows(self, count: int) -> "Segments":
        """Cut the segments where they cross from row to row. What lies before or after all rows stays in one piece."""
        first = np.clip(np.floor(np.minimum(self.y0, self.y1)), -1, count).astype(int)
        last = np.clip(np.ceil(np.maximum(self.y0, self.y1)) - 1, first, count).astype(int)
        which, row = expand(first, last + 1)
        part, x0, y0, x1, y1 = Segments._make(values.take(which) for values in self)
        top, bottom = np.where(row < 0, -np.inf, row), np.where(row == count, np.inf, row + 1)
        start, end = np.clip(y0, top, bottom), np.clip(y1, top, bottom)
        slope = (x1 - x0) / np.where(y0 == y1, 1, y1 - y0)
        return Segments(part, x0 + (start - y0) * slope, start, x1 + (end - y1) * slope, end)

    def cut(self, grid: Grid) -> "Segments":
        """Cut the segments at the grid's lines, so that each piece on the grid lies in one cell."""
        return self.cut_by_rows(grid.height).turned().cut_by_rows(grid.width).turned()

    def middles(self) -> tuple[Floats, Floats]:
        """Return the x and the y of each segment's midpoint."""
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2
