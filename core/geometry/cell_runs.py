"""The cells that shapes cover.

GDAL burns one value per cell, so it loses shapes that overlap or are smaller than a cell. Landslides
are often both. Here each feature keeps all its cells, as runs along the rows of the grid.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Bools, Floats, Ints, among, distinct, expand
from ..common.progress import Progress
from .grid import Grid, Window
from .shapes import POLYGON, Shapes


@dataclass(frozen=True)
class CellRuns:
    """Runs of cells in order of row. Each belongs to a feature, and spans the columns from `start` up to `stop`."""

    feature: Ints
    row: Ints
    start: Ints
    stop: Ints

    @classmethod
    def from_shapes(cls, shapes: Shapes, grid: Grid, progress: Progress, keep_small: bool = True) -> "CellRuns":
        """Rasterise shapes.

        A polygon covers the cells whose centres it holds, or with `keep_small` one cell if it holds none. Points
        and lines cover every cell that they touch.
        """
        first, second, part = shapes.segments(grid)
        polygon = shapes.dimension[part] == POLYGON
        kinds = (filled, polygon), (_touched, ~polygon)
        runs = np.hstack([cover(first[chosen], second[chosen], part[chosen], grid) for cover, chosen in kinds])
        runs[0] = shapes.feature[runs[0]]
        if keep_small:
            small = distinct(shapes.feature[(shapes.dimension == POLYGON) & ~among(shapes.feature, runs[0])])
            points = np.nan_to_num(shapes.on_grid(shapes.inner_points(small, progress), grid), nan=-1)
            runs = np.hstack([runs, _touched(points, points, small, grid)])
        return cls(*runs.take(np.argsort(runs[1], kind="stable"), axis=1))

    @property
    def size(self) -> int:
        """Count the cells of all runs. A cell that several runs share counts once for each."""
        return int((self.stop - self.start).sum())

    @property
    def bounds(self) -> Window:
        """Return the smallest window that holds every run."""
        top, left = int(self.row[0]), int(self.start.min())
        return Window(top, left, int(self.row[-1]) + 1 - top, int(self.stop.max()) - left)

    def only(self, features: Bools) -> "CellRuns":
        """Return the runs of the features that are marked true."""
        kept = features[self.feature]
        return CellRuns(self.feature[kept], self.row[kept], self.start[kept], self.stop[kept])

    def cells(self, grid: Grid) -> tuple[Ints, Ints]:
        """Return every pair of a feature and one of its cells, as two arrays."""
        run, column = expand(self.start, self.stop)
        return self.feature[run], self.row[run] * grid.width + column

    def covers(self, window: Window, reach: Sequence[int] = (0,)) -> Bools:
        """Return which cells are covered, or lie within `reach[d]` columns of a covered cell that is d rows away."""
        # Runs are marked by their ends, and a running sum fills them in.
        ends = np.zeros((window.height, window.width + 1), np.int32)
        for away in range(1 - len(reach), len(reach)):
            top = window.row + away
            near = slice(*np.searchsorted(self.row, (top, top + window.height)))
            for edge, sign in ((self.start, 1), (self.stop, -1)):
                columns = np.clip(edge[near] - sign * reach[abs(away)] - window.column, 0, window.width)
                np.add.at(ends.ravel(), (self.row[near] - top) * ends.shape[1] + columns, np.int32(sign))
        return np.cumsum(ends, axis=1, out=ends)[:, :-1] > 0

    def holds(self, cells: Ints, grid: Grid, reach: Sequence[int] = (0,)) -> Bools:
        """Return what `covers` does, for single cells anywhere."""
        order, found = np.lexsort((self.start, self.row)), np.zeros(len(cells), bool)
        length = grid.width + 2 * max(reach) + 1  # Of a row, so that no reach runs into the next.
        starts, stops = (self.row[order].astype(np.int64) * length + edge[order] for edge in (self.start, self.stop))
        reached, (rows, columns) = np.append(-(2**62), np.maximum.accumulate(stops)), np.divmod(cells, grid.width)
        for away in range(1 - len(reach), len(reach)):
            places, span = (rows + away) * length + columns, reach[abs(away)]
            found |= reached[np.searchsorted(starts, places + span, "right")] > places - span
        return found


def cell_areas(grid: Grid) -> Floats:
    """Return the area of a cell in each row, in square metres."""
    return grid.spacing(grid.whole.rows).prod(axis=1)


def filled(first: Floats, second: Floats, part: Ints, grid: Grid) -> Ints:
    """Return the runs inside polygons as an array of four rows: part, row, start and stop.

    Each row's centre line is scanned, and the inside lies between alternate crossings, which holds for invalid
    polygons too.
    """
    top, bottom = np.sort([first[:, 1], second[:, 1]], axis=0)
    segment, row = expand(_clip(np.ceil(top - 0.5), grid.height), _clip(np.ceil(bottom - 0.5), grid.height))
    (x0, y0), (x1, y1) = first[segment].T, second[segment].T
    column = _clip(np.floor(x0 + (x1 - x0) * (row + 0.5 - y0) / (y1 - y0) + 0.5), grid.width)
    order = np.lexsort((column, row, part[segment]))
    enters, leaves = order[::2], order[1::2]
    return _runs(part[segment[enters]], row[enters], column[enters], column[leaves])


def _touched(first: Floats, second: Floats, part: Ints, grid: Grid) -> Ints:
    top, bottom = np.sort([first[:, 1], second[:, 1]], axis=0)
    segment, row = expand(_clip(np.floor(top), grid.height), _clip(np.floor(bottom) + 1, grid.height))
    (x0, y0), (x1, y1) = first[segment].T, second[segment].T
    level = y0 == y1
    along = np.where(level, [[0], [1]], np.clip(([row, row + 1] - y0) / np.where(level, 1, y1 - y0), 0, 1))
    left, right = np.floor(np.sort(x0 + (x1 - x0) * along, axis=0))
    return _runs(part[segment], row, _clip(left, grid.width), _clip(right + 1, grid.width))


def _runs(part: Ints, row: Ints, start: Ints, stop: Ints) -> Ints:
    return np.array([part, row, start, stop])[:, start < stop]


def _clip(positions: Floats, size: int) -> Ints:
    return np.clip(positions, 0, size).astype(np.int64)
