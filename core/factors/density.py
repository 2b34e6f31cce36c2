"""Points, or kilometres of line, per square kilometre within a radius."""

import numpy as np

from ..common.arrays import Floats, Ints, expand
from ..geometry.grid import Grid, Window
from ..terrain.focal import DiscSum

MILLIMETRES = 1e6  # In a kilometre. Lengths are whole millimetres, so that their sums are exact.
PIECE = 0.25  # Of a cell: lines are cut this short, and each piece goes to the cell of its middle.


def pieces(first: Floats, second: Floats, grid: Grid, margin: int) -> tuple[Floats, Floats]:
    """Cut the segments near the grid into short pieces, and return their middles and lengths in kilometres."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    near = ((high > -margin) & (low < np.add((grid.width, grid.height), margin))).all(axis=1)
    first, span = first[near], (second - first)[near]
    count = np.ceil(np.hypot(*span.T) / PIECE).astype(int)
    segment, step = expand(np.zeros_like(count), count)
    stride = span[segment] / count[segment, None]
    middles = first[segment] + stride * (step[:, None] + 0.5)
    return middles, np.hypot(*(stride * grid.spacing(middles[:, 1] - 0.5)).T) / 1000


class Density:
    """The sum of the points' amounts within a disc round each cell, divided by the disc's area in km²."""

    def __init__(self, points: Floats, amounts: Floats, grid: Grid, disc: DiscSum) -> None:
        order = np.argsort(points[:, 1])
        self._columns, self._rows = np.floor(points[order]).astype(np.int64).T
        self._amounts = np.round(amounts[order] * MILLIMETRES)
        self._grid, self._disc = grid, disc

    def __call__(self, window: Window) -> Floats:
        cell_km2 = self._grid.spacing(window.rows).prod(axis=1, keepdims=True) / 1e6
        return (self._sums(window) / (self._disc.cells * cell_km2)).astype(np.float32)

    def _sums(self, window: Window) -> Floats:
        grown = window.grown(self._disc.margin)
        band = slice(*np.searchsorted(self._rows, (grown.row, grown.row + grown.height)))
        columns: Ints = self._columns[band] - grown.column
        inside = (columns >= 0) & (columns < grown.width)
        if not inside.any():
            return np.zeros(window.shape)
        cells = ((self._rows[band] - grown.row) * grown.width + columns)[inside]
        amounts = np.bincount(cells, self._amounts[band][inside], grown.height * grown.width)
        return self._disc(amounts.reshape(grown.shape)) / MILLIMETRES
