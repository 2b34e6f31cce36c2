"""Where cells lie. A cell is named by one number: row × width + column."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from osgeo import gdal

from ..common.arrays import Floats, Ints
from . import crs as systems

SAME_PLACE = 1e-3  # Of a cell: a smaller shift is rounding.
TRUE_TO_SCALE = 0.01  # A projection that distorts less is taken at its word, as every GIS takes it.


class Window(NamedTuple):
    """A rectangle of cells, given by its top row, its left column and its size."""

    row: int
    column: int
    height: int
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        """Return the shape of an array that holds the window."""
        return self.height, self.width

    @property
    def rows(self) -> Ints:
        """Return the numbers of the grid's rows that the window spans."""
        return np.arange(self.row, self.row + self.height, dtype=np.int64)  # Not the default on every system.

    @property
    def columns(self) -> Ints:
        """Return the numbers of the grid's columns that the window spans."""
        return np.arange(self.column, self.column + self.width, dtype=np.int64)

    def grown(self, margin: int) -> "Window":
        """Return the window with a margin of so many cells on every side."""
        return Window(self.row - margin, self.column - margin, self.height + 2 * margin, self.width + 2 * margin)

    def shifted(self, rows: int, columns: int) -> "Window":
        """Return the window moved down and to the right by so many cells."""
        return self._replace(row=self.row + rows, column=self.column + columns)

    def overlap(self, other: "Window") -> "Window | None":
        """Return the cells that two windows share, or None if they share none."""
        row, column = max(self.row, other.row), max(self.column, other.column)
        height = min(self.row + self.height, other.row + other.height) - row
        width = min(self.column + self.width, other.column + other.width) - column
        return Window(row, column, height, width) if height > 0 and width > 0 else None

    def within(self, outer: "Window") -> tuple[slice, slice]:
        """Return the slices that select this window from an array that holds the outer one."""
        row, column = self.row - outer.row, self.column - outer.column
        return slice(row, row + self.height), slice(column, column + self.width)

    def tiles(self, height: int, width: int) -> list["Window"]:
        """Cut the window into tiles of this size, row by row. Those at the bottom and right may be smaller."""
        bottom, right = self.row + self.height, self.column + self.width
        corners = product(range(self.row, bottom, height), range(self.column, right, width))
        return [Window(row, column, min(height, bottom - row), min(width, right - column)) for row, column in corners]


class Extent(NamedTuple):
    """The box around a layer, in the layer's own CRS."""

    name: str
    crs: str
    low: tuple[float, float]
    high: tuple[float, float]

    @classmethod
    def around(cls, name: str, crs: str, points: Floats) -> "Extent":
        """Return the bounding box of rows of x, y."""
        (west, south), (east, north) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return cls(name, crs, (west, south), (east, north))

    def overlaps(self, other: "Extent") -> bool:
        """Return whether two boxes meet by their coordinates alone, whatever their CRSs."""
        return all(self.low[i] <= other.high[i] and other.low[i] <= self.high[i] for i in (0, 1))

    def __str__(self) -> str:
        spans = f"x {self.low[0]:.8g} to {self.high[0]:.8g}, y {self.low[1]:.8g} to {self.high[1]:.8g}"
        return f"{self.name} spans {spans} ({systems.describe(self.crs)})"


@dataclass(frozen=True)
class Grid:
    """The cells of a raster: a CRS, an affine transform from cells to coordinates, and a size."""

    crs: str
    transform: tuple[float, ...]  # GDAL's six numbers.
    height: int
    width: int

    @property
    def whole(self) -> Window:
        """Return the window that covers every cell."""
        return Window(0, 0, self.height, self.width)

    def to_map(self, positions: Floats) -> Floats:
        """Convert rows of (column, row), counted from the grid's corner, to rows of (x, y)."""
        return _apply(self.transform, positions)

    def from_map(self, points: Floats) -> Floats:
        """Convert rows of (x, y) to rows of fractional (column, row)."""
        x, a, b, y, c, d = self.transform
        # Subtracting the origin first keeps the digits that place a point within its cell.
        return _apply(gdal.InvGeoTransform((0, a, b, 0, c, d)), points - (x, y))

    def turns_away(self, longitudes: Floats) -> Floats:
        """Return by how many degrees, in whole turns, longitudes lie from the grid's side of the Earth.

        For a grid at 179° E, −179.9° is the same as 180.1°, and so lies −360° away.
        """
        if not systems.is_geographic(self.crs):
            return np.zeros_like(longitudes)
        [(middle, _)] = self.to_map(np.array([[self.width / 2, self.height / 2]]))
        return 360 * np.round((longitudes - middle) / 360) * (np.abs(longitudes) <= 540)

    def positions(self, cells: Ints) -> Floats:
        """Return the centres of cells as rows of (column, row)."""
        return np.column_stack([cells % self.width, cells // self.width]) + 0.5

    def centres(self, cells: Ints) -> Floats:
        """Return the centres of cells as rows of (x, y) in the grid's CRS."""
        return self.to_map(self.positions(cells))

    def metres(self, cells: Ints) -> Floats:
        """Return the centres of cells in metres from the grid's corner, for distances between them."""
        return self.positions(cells) * self.cell_metres

    def cells(self, window: Window) -> Ints:
        """Return the number of every cell of a window, by (row, column)."""
        return window.rows[:, None] * self.width + window.columns

    def part(self, window: Window) -> "Grid":
        """Return a window as a grid of its own. The window may reach beyond this grid."""
        [(x, y)] = self.to_map(np.array([[window.column, window.row]], float)).tolist()
        _, a, b, _, c, d = self.transform
        return Grid(self.crs, (x, a, b, y, c, d), window.height, window.width)

    def lattice(self, count: int = 21) -> Floats:
        """Return map points spread over the grid from corner to corner, to follow it into another CRS."""
        steps = np.meshgrid(np.linspace(0, self.width, count), np.linspace(0, self.height, count))
        return self.to_map(np.column_stack([step.ravel() for step in steps]))

    def extent(self, name: str) -> Extent:
        """Return the grid's bounding box, under a name for messages."""
        return Extent.around(name, self.crs, self.lattice(2))

    def offset_in(self, other: "Grid") -> tuple[int, int] | None:
        """Return the row and column of this grid's corner in the other, or None if their cells do not line up.

        Only coordinates are compared, whatever the CRSs.
        """
        own = np.array([[0, 0], [self.width, 0], [0, self.height]], float)
        shift = other.from_map(self.to_map(own)) - own
        column, row = np.round(shift[0])
        return (int(row), int(column)) if np.abs(shift - (column, row)).max() < SAME_PLACE else None

    def coincides(self, other: "Grid") -> bool:
        """Return whether two grids have the same cells by their coordinates, whatever their CRSs."""
        return self.whole == other.whole and self.offset_in(other) == (0, 0)

    def with_cell_size(self, metres: float) -> "Grid":
        """Return a grid over the same ground with square cells of this size."""
        return self.scaled(*(metres / size for size in self.cell_metres))

    def scaled(self, across: float, down: float) -> "Grid":
        """Return a grid over the same ground whose cells are so many times as wide and as high."""
        x, a, b, y, c, d = self.transform
        height, width = ceil(self.height / down - SAME_PLACE), ceil(self.width / across - SAME_PLACE)
        return Grid(self.crs, (x, a * across, b * down, y, c * across, d * down), max(1, height), max(1, width))

    def spacing(self, rows: Ints | Floats) -> Floats:
        """Return the width and height in metres of the cells of some rows. In degrees they vary with latitude."""
        known_rows, sizes = self._measured_cells
        return np.column_stack([np.interp(rows + 0.5, known_rows, size) for size in sizes])

    @cached_property
    def cell_metres(self) -> tuple[float, float]:
        """Return the width and height in metres of a cell in the middle row."""
        [(width, height)] = self.spacing(np.array([self.height // 2])).tolist()
        return width, height

    @property
    def cell_area(self) -> float:
        """Return the area in square metres of a cell in the middle row."""
        return self.cell_metres[0] * self.cell_metres[1]

    @property
    def bearing(self) -> float:
        """Return the direction of the top of the grid, in degrees clockwise from north."""
        return float(np.degrees(np.arctan2(-self.transform[2], -self.transform[5])))

    @property
    def cell_label(self) -> str:
        """Return the cell size for a message, such as "30 m" or "25 × 30 m"."""
        width, height = (f"{size:.4g}" for size in self.cell_metres)
        return f"{width} m" if width == height else f"{width} × {height} m"

    @cached_property
    def _measured_cells(self) -> tuple[Floats, Floats]:
        rows = np.linspace(0.5, self.height - 0.5, min(self.height, 200))
        _, a, b, _, c, d = self.transform
        nominal = np.hypot([[a], [b]], [[c], [d]]) * np.ones_like(rows)
        if not systems.is_earthly(self.crs):
            return rows, nominal
        system = systems.reference(self.crs)
        middles = np.column_stack([np.full_like(rows, self.width / 2), rows])
        sides = [(self.to_map(middles - half), self.to_map(middles + half)) for half in np.eye(2) / 2]
        true = np.array([systems.ground_distance(start, end, self.crs) for start, end in sides])
        nominal *= system.GetLinearUnits()
        distorted = system.IsGeographic() or np.abs(true / nominal - 1).max() > TRUE_TO_SCALE
        return rows, true if distorted else nominal


def _apply(transform: tuple[float, ...], points: Floats) -> Floats:
    x, a, b, y, c, d = transform
    first, second = points.T
    return np.column_stack([x + a * first + b * second, y + c * first + d * second])
