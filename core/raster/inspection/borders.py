"""Cells of one value at the edge of a raster that are no ground: the padding round a clipped area, or the sea."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from ...common.arrays import Bools, Floats
from ...geometry.grid import Window
from ..band import Band
from .patches import PATCH, Overview, Patches, commonest, median_or

# The share of the edge that padding takes. A class, or one step of a stepped layer, can fill a side by right.
EDGE_SHARE, STEPPED_EDGE_SHARE = 0.2, 0.6
ALL_ROUND = 0.8
HIGHEST_SEA = 90  # Metres. The sea reaches 85 m above the ellipsoid.
POLDERS = -10, -0.5  # Level ground between these heights is drained land. Lower, it is a sea such as the Caspian.
LEAST_SEA = 0.002  # As a share of the cells.
SPARSE = 0.1  # A factor that is above 0 on less of its raster, where no other layer ends, is so by nature.
WIDEST_RIM = 8  # Cells.


@dataclass(frozen=True)
class Border:
    """The cells that hold the value, where the overview says so."""

    value: float
    overview: Overview
    where: Bools
    share: float  # Of the cells.
    rim: int = 0  # How many cells further in are mixed with the value.

    @classmethod
    def around(cls, value: float, overview: Overview, cells: Bools, values: Floats) -> "Border":
        """Make the border of these cells of an overview."""
        share = float(cells.sum() / (~np.isnan(values)).sum())
        # Between the lines of an overview lie the outline's details, and the thin wedges of a reprojected raster.
        where = cells if overview.is_exact else _grown(np.pad(cells | np.isnan(values), 1, constant_values=True), 2)
        return cls(value, overview, where if overview.is_exact else where[1:-1, 1:-1], share)

    def covers(self, values: Floats, window: Window) -> Bools:
        """Return which cells of a window of stored values belong to the border."""
        return (values == self.value) & self.where[self.overview.nearest(window)]

    def blank(self, values: Floats, window: Window, least: float, most: float) -> None:
        """Set the border and its rim to NaN in a window of stored values."""
        if self.rim:  # Where a clip line touches the edge, too little padding is left to show.
            rows, columns = (line[[0, -1]] for line in self.overview.lines)
            frame = np.isin(window.rows, rows)[:, None] | np.isin(window.columns, columns)
            values[_grown(self.covers(values, window) | frame, self.rim)] = np.nan
        elif least <= self.value <= most:
            values[self.covers(values, window)] = np.nan


@dataclass(frozen=True)
class EdgePatch:
    """The cells of one value that reach the edge of a raster, and the signs that they are padding."""

    value: float
    is_stepped: bool  # Whether the other cells mostly equal their neighbours too, as classes do.
    is_unnamed: bool  # Whether the file names every class but this.
    overview: Overview
    values: Floats
    rim: int = 0
    rim_is_highest: bool = False  # As in the slope of a padded DEM.

    @staticmethod
    def suspect(band: Band, patches: Patches, of_data: Patches, region: Window) -> tuple[float, bool, bool] | None:
        """Return a value that is worth a look at the whole raster, and whether it is among classes and unnamed."""
        value, share = commonest(edge_values(patches, region))
        if share < EDGE_SHARE / 2:
            return None
        if not of_data.is_stepped(value):
            return value, False, False
        others, names = of_data.distinct[of_data.distinct != value], list(band.factor.labels)
        gap = max(others[0] - value, value - others[-1])
        if gap > 0 and len(others) > 1 and value not in names and np.isin(others, names).all():
            return value, True, True
        is_apart = value == 0 or (gap > 2 * median_or(np.diff(others), np.inf) and value not in names)
        return (value, True, False) if is_apart and share >= STEPPED_EDGE_SHARE / 2 else None

    def with_rim(self, band: Band, is_code: bool = False) -> "EdgePatch":
        """Measure the false cliff that a slope or a resampling makes of the step from padding to data."""
        outline = self._data & _grown(self.values == self.value if is_code else self.cells, 1)
        if self.is_stepped or not outline.any():
            return self
        width, is_low, is_high = _rim(Patches.read(band, self.overview.windows_at(outline, PATCH)).values, self.value)
        # A coast has true cliffs, but it seldom runs all round, and its valleys have the same values further in.
        is_false = width and (is_code or is_low or is_high or self.is_shaped_as_padding)
        return replace(self, rim=width, rim_is_highest=is_high) if is_false else self

    @cached_property
    def cells(self) -> Bools:
        """The patch, without thin lines of the value that run inwards, as roads do in a distance."""
        own = self.values == self.value
        framed = np.pad(own | np.isnan(self.values), 2, constant_values=True)
        return _grown(_reaching_edge(_shrunk(framed)), 1)[2:-2, 2:-2] & own

    @cached_property
    def edge_share(self) -> float:
        """The share of the raster's edge that the patch takes."""
        return float(self.cells[_edge_cells(self.values)].mean())

    @property
    def may_be_padding(self) -> bool:
        """It takes much of the edge. Unless it takes nearly all, the value forms few patches further in."""
        least = STEPPED_EDGE_SHARE if self.is_stepped and not self.is_unnamed else EDGE_SHARE
        if not self._data.any() or self.edge_share < least:
            return False
        inner = _shrunk((self.values == self.value) & ~self.cells & ~self._holes)
        return bool(3 * inner.sum() < self.cells.sum() or (self.edge_share > ALL_ROUND and not self.is_stepped))

    @property
    def is_shaped_as_padding(self) -> bool:
        """It lies all round the data, as after a clip, or has straight sides, as after a change of extent."""
        if self.edge_share > ALL_ROUND:
            return True
        rows, columns = np.nonzero(self._data & _grown(self.cells, 1))
        in_four_lines = sum(np.sort(np.bincount(line))[-2:].sum() for line in (rows, columns))
        return bool(in_four_lines > 0.95 * len(rows) or np.linalg.eigvalsh(np.cov(rows, columns))[0] < 1)

    @property
    def data_share(self) -> float:
        """The share of the cells that hold another value."""
        return float(self._data.sum() / (~np.isnan(self.values)).sum())

    @cached_property
    def leaves_one_area(self) -> bool:
        """A study area is one piece or two. The places where a sparse factor is above 0 are many."""
        from scipy import ndimage

        rest = ~np.isnan(self.values) & ~self.cells
        sizes = np.sort(np.bincount(ndimage.label(rest)[0][rest]))
        return bool(sizes[-2:].sum() > 0.95 * sizes.sum())

    @property
    def leaves_study_areas(self) -> bool:
        """Any number of pieces count if they keep clear of the edge, which cuts a factor's own patches at random."""
        return self.leaves_one_area or self.data_share > max(SPARSE, 5 * (1 - self.edge_share))

    @cached_property
    def cuts_through(self) -> bool:
        """A clip line meets all sorts of values. A capped distance or a density only meets those nearest to it."""
        reach = ceil(self.rim * max(self.values.shape) / max(self.overview.region.shape))
        data = self._data & ~_grown(self.cells, reach)
        outline, distance = data & _grown(self.cells, reach + 1), np.abs(self.values - self.value)
        ranks = np.searchsorted(np.sort(distance[data]), distance[outline]) / max(int(data.sum()), 1)
        if not len(ranks):
            return False
        low, upper, high = np.quantile(ranks, (0.1, 0.75, 0.9))
        # The order of class codes means nothing, so there the outline must meet several.
        return bool(high - low > 0.1 if self.is_stepped else upper > 0.25 + len(ranks) / data.sum())

    def matches(self, other: "EdgePatch") -> bool:
        """Return whether both patches lie on the same ground, as the zeros of elevation and slope do at sea."""
        if self.cells.shape != other.cells.shape:
            return False
        return bool(4 * (self.cells ^ other.cells).sum() < min(self.cells.sum(), self._data.sum()))

    def border(self) -> Border:
        """Return the patch, with its holes and its rim, as nodata."""
        return replace(Border.around(self.value, self.overview, self.cells | self._holes, self.values), rim=self.rim)

    @cached_property
    def _data(self) -> Bools:
        return ~np.isnan(self.values) & (self.values != self.value)

    @cached_property
    def _holes(self) -> Bools:
        """Inner patches of the value that have a wall all round, as where the clip polygon has a hole."""
        from scipy import ndimage

        from ...terrain.neighbours import CONNECTED

        inner = (self.values == self.value) & ~self.cells
        steps = np.abs(np.diff(np.where(self._data, self.values, np.nan), axis=1))
        rises = ndimage.minimum_filter(np.where(self._data, np.abs(self.values - self.value), np.inf), 3)
        gentle = inner & (rises < 3 * median_or(steps[steps > 0], np.inf))
        return inner & ~ndimage.binary_propagation(gentle, CONNECTED, inner) & (not self.is_stepped)


def suspect_sea(patches: Patches, scale: float, offset: float) -> float | None:
    """Return the stored height at which much of a DEM is exactly level, if the sea can stand there."""
    first, second = patches.pairs(most=patches.values.size)
    level = first[first == second]
    metres = level * scale + offset
    value, _ = commonest(level[(metres <= HIGHEST_SEA) & ~((POLDERS[0] <= metres) & (metres < POLDERS[1]))])
    if np.isnan(value) or (level == value).sum() < LEAST_SEA * len(first):
        return None
    place = np.searchsorted(patches.distinct, value)
    beside = [other for other in patches.distinct[max(place - 2, 0) : place + 3].tolist() if other != value]
    # On terraces, and on a plain in whole metres, the next heights are level too.
    is_exceptional = beside and all(5 * (level == other).sum() < (level == value).sum() for other in beside)
    is_lowest = np.searchsorted(patches.ordered, value) < 0.01 * len(patches.ordered)
    return value if is_exceptional and (is_lowest or abs(value * scale + offset) <= -POLDERS[1]) else None


def find_sea(value: float, overview: Overview, values: Floats, is_whole_numbered: bool) -> Border | None:
    """Find level water that reaches the edge, and its lagoons. In whole metres, land can have the same height."""
    level = values == value
    solid = _grown(_shrunk(level), 1)
    if not (solid & _grown(_edge_cells(values), 1)).any():
        return None
    if is_whole_numbered:
        return Border.around(value, overview, _grown(solid, 2) & level, values)
    return Border(value, overview, np.ones_like(level), float(level.sum() / (~np.isnan(values)).sum()))


def _rim(values: Floats, value: float) -> tuple[int, bool, bool]:
    """How many rings of cells round the value have far larger steps than the rest, and if they are lower or higher."""
    from scipy import ndimage

    solid = [_grown(_shrunk((patch == value) | np.isnan(patch)), 1) & (patch == value) for patch in values]
    rings = np.minimum([ndimage.distance_transform_cdt(~cells) for cells in solid], WIDEST_RIM + 1)
    # More padding may lie just out of sight, so the ring of a cell near there is unknown.
    in_sight = np.array([ndimage.distance_transform_cdt(np.pad(~np.isnan(own), 1))[1:-1, 1:-1] for own in values])
    data = np.where((rings > 0) & (rings <= in_sight) & (values != value), values, np.nan)
    steps = np.abs(np.append(np.diff(data, axis=1), np.diff(data, axis=2)))
    outer = np.append(np.minimum(rings[:, 1:], rings[:, :-1]), np.minimum(rings[..., 1:], rings[..., :-1]))
    by_ring = [steps[(outer == ring) & ~np.isnan(steps)] for ring in range(1, WIDEST_RIM + 2)]
    if not all(map(len, by_ring)):
        return 0, False, False
    upper, high, top = np.array([np.quantile(own, (0.75, 0.99, 0.999)) for own in by_ring]).T
    if upper.max() <= high[-1]:
        return 0, False, False
    width = int(upper.argmax() + 1 + np.argmin(top[upper.argmax() + 1 :] > 2 * top[-1]))
    mixed, inner = data[(rings <= width) & ~np.isnan(data)], data[rings > WIDEST_RIM]
    return width, bool(np.mean(mixed < np.nanmin(inner)) > 0.25), bool(np.mean(mixed > np.nanmax(inner)) > 0.25)


def edge_values(patches: Patches, region: Window) -> Floats:
    """Return the values at the edge of the region or, where that is nodata, beside nodata."""
    found = [np.empty(0, np.float32)]
    for window, values in zip(patches.windows, patches.values, strict=True):
        found += [values[window.rows == row].ravel() for row in (region.row, region.row + region.height - 1)]
        found += [values[:, window.columns == at].ravel() for at in (region.column, region.column + region.width - 1)]
    edge = np.concatenate(found)
    if 2 * np.isnan(edge).sum() < len(edge):
        return edge
    left, right = patches.values[..., :-1], patches.values[..., 1:]
    return np.concatenate([edge, left[np.isnan(right)], right[np.isnan(left)]])


def _edge_cells(values: Floats) -> Bools:
    beyond = np.pad(_reaching_edge(np.isnan(values)), 1, constant_values=True)
    return _grown(beyond, 1)[1:-1, 1:-1] & ~np.isnan(values)


def _reaching_edge(cells: Bools) -> Bools:
    from ...terrain.neighbours import reaching_frame

    return reaching_frame(np.pad(cells, 1, constant_values=True))[1:-1, 1:-1]


def _grown(cells: Bools, reach: int) -> Bools:
    from scipy import ndimage

    return ndimage.maximum_filter(cells, 2 * reach + 1)


def _shrunk(cells: Bools) -> Bools:
    return ~_grown(~cells, 1)
