"""Two cheap looks at a raster, on which the rules about its data work. No window size changes either."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...geometry.grid import Window
from ..band import Band, Datasets, UndeclaredNodata, extremes
from ..windows import plan_windows

PATCH = 64, 256  # Low and wide, so that few strips or tiles of a file are decoded.
PATCHES = 4  # Each way.
OVERVIEW_SIDE = 600
STEP_PAIRS = 30_000


def patch_windows(region: Window, count: int = PATCHES) -> list[Window]:
    """Return windows of one shape from edge to edge of the region. A small region is one window."""
    if region.height * region.width <= count**2 * PATCH[0] * PATCH[1]:
        return [region]
    shape = np.minimum(PATCH, region.shape).tolist()
    starts = (
        {*(np.linspace(0, size - side, count)[:-1].astype(int) // side * side).tolist(), size - side}
        for size, side in zip(region.shape, shape, strict=True)
    )
    return [Window(region.row + row, region.column + column, *shape) for row, column in product(*map(sorted, starts))]


@dataclass(frozen=True)
class Patches:
    """Small windows at full resolution, which show how values change from cell to cell."""

    windows: Sequence[Window]
    values: Floats  # Patch, row, column.

    @classmethod
    def read(cls, band: Band, windows: Sequence[Window]) -> "Patches":
        """Read the windows as they are stored, without the scale and offset."""
        datasets, values = Datasets(), np.empty((len(windows), *windows[0].shape), np.float32)
        for window, out, following in zip(windows, values, [*windows[1:], windows[0]], strict=True):
            band.read_stored(datasets, window, out)
            if following.row != window.row:
                datasets.forget_blocks(band.raster)
        return cls(windows, values)

    @cached_property
    def ordered(self) -> Floats:
        """Every value, in rising order."""
        ordered = np.sort(self.values, axis=None)
        return ordered[: np.searchsorted(ordered, np.float32(np.nan))]

    @cached_property
    def distinct(self) -> Floats:
        """Each different value, in rising order."""
        return np.append(self.ordered[:1], self.ordered[1:][self.ordered[1:] != self.ordered[:-1]])

    @cached_property
    def is_whole_numbered(self) -> bool:
        """Whether every value is a whole number."""
        return bool((self.distinct == np.rint(self.distinct)).all())

    def count(self, value: float) -> int:
        """Count the cells that hold a value."""
        own = np.float32(value)
        return int(np.searchsorted(self.ordered, own, "right") - np.searchsorted(self.ordered, own, "left"))

    def pairs(self, lag: int = 1, most: int = STEP_PAIRS) -> tuple[Floats, Floats]:
        """Return up to about `most` pairs of values of cells that lie so far apart, across or down."""
        values, some = self.values, slice(None, None, max(1, 2 * len(self.ordered) // most))
        first = np.append(values[:, some, :-lag], values[:, :-lag, some])
        second = np.append(values[:, some, lag:], values[:, lag:, some])
        known = ~np.isnan(first + second)
        return first[known], second[known]

    def is_stepped(self, value: float) -> bool:
        """Tell whether the cells that do not hold the value mostly equal their neighbours, as classes do."""
        first, second = self.pairs()
        others = (first != value) & (second != value)
        return bool(2 * (first == second)[others].sum() > others.sum())

    @cached_property
    def step(self) -> float:
        """The usual difference between neighbouring cells that differ."""
        differences = np.abs(np.subtract(*self.pairs()))
        return median_or(differences[differences > 0], 0)

    def blanked(self, undeclared: Sequence[UndeclaredNodata]) -> "Patches":
        """Return the patches with NaN for undeclared nodata."""
        if not undeclared:
            return self
        values = self.values.copy()
        for nodata, (window, patch) in product(undeclared, zip(self.windows, values, strict=True)):
            nodata.blank(patch, window, *extremes(patch))
        is_same = values.size - np.count_nonzero(np.isnan(values)) == len(self.ordered)
        return self if is_same else Patches(self.windows, values)


@dataclass(frozen=True)
class Overview:
    """Evenly spread rows and columns, with the first and the last. It costs one reading of the region."""

    region: Window

    @cached_property
    def lines(self) -> tuple[Ints, Ints]:
        """The numbers of its rows and of its columns."""
        rows, columns = (
            start + np.linspace(0, size - 1, min(size, OVERVIEW_SIDE)).round().astype(int)
            for start, size in zip(self.region[:2], self.region.shape, strict=True)
        )
        return rows, columns

    @property
    def is_exact(self) -> bool:
        """Whether it holds every cell of the region."""
        return max(self.region.shape) <= OVERVIEW_SIDE

    def read(self, band: Band) -> Floats:
        """Read the band's stored values where the rows and columns cross."""
        values = np.empty(tuple(map(len, self.lines)), np.float32)
        for window, stored in scan(band, self.region):
            rows, columns = (
                slice(*np.searchsorted(line, (start, start + size)))
                for line, start, size in zip(self.lines, window[:2], window.shape, strict=True)
            )
            picked = np.ix_(self.lines[0][rows] - window.row, self.lines[1][columns] - window.column)
            values[rows, columns] = stored[picked]
        return values

    def nearest(self, window: Window) -> tuple[Ints, ...]:
        """Return the index into the overview of each cell of a window."""
        cells = window.rows, window.columns
        return np.ix_(*(np.searchsorted((a[1:] + a[:-1]) / 2, b) for a, b in zip(self.lines, cells, strict=True)))

    def windows_at(self, wanted: Bools, shape: tuple[int, int]) -> list[Window]:
        """Return patches round some of the wanted cells."""
        cells = np.flatnonzero(wanted)
        rows, columns = np.divmod(cells[:: len(cells) // PATCHES**2 + 1], wanted.shape[1])
        middles = zip(self.lines[0][rows].tolist(), self.lines[1][columns].tolist(), strict=True)
        return [Window(row - shape[0] // 2, column - shape[1] // 2, *shape) for row, column in middles]


def scan(band: Band, region: Window) -> Iterator[tuple[Window, Floats]]:
    """Yield the region's stored values, window by window."""
    datasets = Datasets()
    for window in plan_windows(band.grid.part(region), [band]):
        window, values = window.shifted(region.row, region.column), np.empty(window.shape, np.float32)
        band.read_stored(datasets, window, values)
        datasets.forget_blocks(band.raster)
        yield window, values


def beside(values: Floats, value: float) -> Floats:
    """Return the other values that lie next to this one, along the last two axes."""
    own, found = values == value, []
    for first, second in ((np.s_[..., 1:], np.s_[..., :-1]), (np.s_[..., 1:, :], np.s_[..., :-1, :])):
        found += [values[first][own[second] & ~own[first]], values[second][own[first] & ~own[second]]]
    return (met := np.concatenate(found))[~np.isnan(met)]


def commonest(values: Floats) -> tuple[float, float]:
    """Return the commonest value, and its share of those that are not NaN."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return (float(distinct[counts.argmax()]), float(counts.max() / counts.sum())) if len(counts) else (np.nan, 0)


def median_or(values: Floats, otherwise: float) -> float:
    """Return the median, or `otherwise` if there are no values."""
    return float(np.median(values)) if len(values) else otherwise
