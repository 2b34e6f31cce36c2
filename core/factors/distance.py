"""The distance from every cell to the nearest of many points, wherever they lie.

A tile is quartered again and again, and each quarter keeps only the points that can be nearest somewhere in
it. Few are left by the time that single cells are measured. Unlike a raster distance transform, this sees
beyond the window and the grid.
"""

import numpy as np

from ..common.arrays import Floats, Ints, coarsened, expand
from ..geometry.grid import Grid, Window

TILE = 256
LEAF = 8  # The side of a block whose cells are measured against all its points.
TOLERANCE = 0.04  # Of a cell: a point that cannot win by more is dropped.
SPACING = 0.7  # Of a cell: between the points that stand for a line.
QUARTERS = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]], np.float32)[:, :, None]


def points_along(first: Floats, second: Floats, grid: Grid) -> Floats:
    """Return points that stand for segments, as columns and rows. Far from the grid, fewer do as well."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    away = np.maximum(np.maximum(-high, low - (grid.width, grid.height)), 0).max(axis=1)
    spacing = np.maximum(SPACING, np.sqrt(8 * TOLERANCE * away))
    count = np.maximum(np.ceil(np.hypot(*(second - first).T) / spacing), 1).astype(int)
    segment, step = expand(np.zeros_like(count), count)
    return first[segment] + (second - first)[segment] * (step / count[segment])[:, None]


class Distance:
    """The distance in metres from each cell of a window to the nearest of a set of points."""

    def __init__(self, points: Floats, grid: Grid) -> None:
        """Index the points, which are columns and rows of the grid."""
        self._grid = grid
        self._columns, self._rows = points[np.argsort(points[:, 1])].T.copy()

    def __call__(self, window: Window) -> Floats:
        metres = np.empty(window.shape, np.float32)
        left = window.column // TILE * TILE
        tiles = -(-(window.column + window.width - left) // TILE)
        for row in range(window.row // TILE * TILE, window.row + window.height, TILE):
            strip = Window(row, left, TILE, tiles * TILE)
            if shared := strip.overlap(window):
                metres[shared.within(window)] = self._measure(strip)[shared.within(strip)]
        return metres

    def _measure(self, strip: Window) -> Floats:
        """Measure a row of tiles. They are fixed to the grid, so no value depends on the window."""
        [cell] = self._grid.spacing(np.array([strip.row + TILE // 2])).astype(np.float32)
        near = [self._near(tile, cell) for tile in strip.tiles(TILE, TILE)]
        # Points are held from the middle of their block, and those of one block stay together.
        points: Floats = np.hstack(near)
        counts: Ints = np.array([own.shape[1] for own in near])
        middles = np.array([np.arange(len(near)), np.zeros(len(near))], np.float32) * TILE + TILE / 2
        side = TILE
        while side > LEAF:
            side //= 2
            shift = QUARTERS * (side / 2)
            points = (points[:, None] - shift * cell[:, None, None]).reshape(2, -1)
            middles, counts = (middles[:, None] + shift).reshape(2, -1), np.tile(counts, 4)
            points, counts = _possible(points, counts, cell * (side - 1) / 2, TOLERANCE * cell.min())
        across, down = (middles // LEAF).astype(int)
        squares = _least_squared_distances(points, counts, cell, down * (strip.width // LEAF) + across)
        squares = squares.reshape(LEAF, LEAF, TILE // LEAF, -1).transpose(2, 0, 3, 1).reshape(strip.shape)
        return coarsened(np.sqrt(squares), TOLERANCE * min(self._grid.cell_metres))

    def _near(self, tile: Window, cell: Floats) -> Floats:
        """Return the points in metres from the tile's middle, without most of those that are too far to matter."""
        column, row = tile.column + TILE / 2, tile.row + TILE / 2
        some = slice(None, None, len(self._rows) // 4000 + 1)
        nearest = np.hypot((self._columns[some] - column) * cell[0], (self._rows[some] - row) * cell[1]).min()
        across, down = 1.05 * (nearest + np.hypot(*cell) * TILE / 2) / cell + TILE / 2
        band = slice(*np.searchsorted(self._rows, (row - down, row + down)))
        close = np.abs(self._columns[band] - column) <= across
        columns, rows = self._columns[band][close], self._rows[band][close]
        halfway = self._grid.spacing((rows + row) / 2 - 0.5).T  # In degrees, cells narrow on the way.
        return (np.array([columns - column, rows - row]) * halfway).astype(np.float32)


def _possible(points: Floats, counts: Ints, half: Floats, tolerance: float) -> tuple[Floats, Ints]:
    """Drop the points that cannot be nearest anywhere in their block.

    A point that is no nearer than the middle's nearest point in any corner is no nearer anywhere between them.
    """
    x, y = points
    squares, starts = x * x + y * y, np.cumsum(counts) - counts
    least = np.minimum.reduceat(squares, starts)
    behind = squares - np.repeat(least, counts)
    ties = np.flatnonzero(behind == 0)
    winner = ties if len(ties) == len(starts) else ties[np.searchsorted(ties, starts)]
    apart = np.abs(points - np.repeat(points.take(winner, axis=1), counts, axis=1))
    closest = np.maximum(np.sqrt(least) - np.hypot(*half), tolerance)
    kept = behind + np.repeat(2 * tolerance * closest, counts) < 2 * half[0] * apart[0] + 2 * half[1] * apart[1]
    kept[winner] = True
    return points.compress(kept, axis=1), np.add.reduceat(kept, starts, dtype=np.intp)


def _least_squared_distances(points: Floats, counts: Ints, cell: Floats, places: Ints) -> Floats:
    """Return the least squared distance by (row, column, place of the block)."""
    offsets = (np.arange(LEAF, dtype=np.float32) - (LEAF - 1) / 2)[:, None]

    def squares(chosen: Ints) -> Floats:
        x, y = points.take(chosen, axis=1)
        return (x - offsets * cell[0]) ** 2 + ((y - offsets * cell[1]) ** 2)[:, None]

    # With the fullest blocks first, those that still have another point are always at the front.
    order = np.argsort(counts.astype(np.min_scalar_type(counts.max())), kind="stable")[::-1]
    starts, remaining = (np.cumsum(counts) - counts)[order], np.searchsorted(-counts[order], -np.arange(counts.max()))
    least = squares(starts)
    for rank, blocks in enumerate(remaining[1:], 1):
        np.minimum(least[..., :blocks], squares(starts[:blocks] + rank), out=least[..., :blocks])
    position = np.empty_like(order)
    position[places[order]] = np.arange(len(order))
    return least.take(position, axis=2)
