"""Which landslides and which ground each test holds out. Folds count from 1; 0 is never held out."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from headscarp.core.common.arrays import Floats, Ints, scramble
from headscarp.core.data.landslides import Landslides, mean_of_each
from headscarp.core.errors import HeadscarpError
from headscarp.core.geometry.grid import Grid, Window
from headscarp.core.settings import Settings

CLUSTERED_POINTS = 5000  # More would only slow k-means down.


@dataclass(frozen=True)
class RandomSplit:
    """One test of a share of the samples, wherever they lie. A share of 0 holds nothing out."""

    share: float
    seed: int
    holds_out_ground = False

    @property
    def folds(self) -> range:
        return range(1, 1 + (self.share > 0))

    def of_cells(self, grid: Grid, cells: Ints) -> Ints:
        return (scramble(cells, salt=2 * self.seed + 2) < int(self.share * 2**64)).view(np.uint8)

    def of_window(self, grid: Grid, window: Window) -> Ints:
        return self.of_cells(grid, grid.cells(window))

    def of_units(self, grid: Grid, unit: Ints, cells: Ints) -> Ints:
        """The fold of each cell, where cells of one unit stay together."""
        count = unit.max(initial=-1) + 1
        held = np.clip(round(self.share * count), 1, count - 1) if self.share else 0
        return (np.random.default_rng(self.seed).permutation(count) < held).astype(int)[unit]


@dataclass(frozen=True)
class SpatialSplit:
    """One test per region. A cell belongs to the nearest centre (Brenning 2012)."""

    centres: Floats  # In metres from the grid's corner.
    holds_out_ground = True

    @classmethod
    def around(cls, points: Floats, count: int, seed: int) -> "SpatialSplit":
        from scipy.cluster.vq import kmeans

        generator = np.random.default_rng(seed)
        centres, _ = kmeans(generator.permutation(points)[:CLUSTERED_POINTS], count, iter=5, seed=generator)
        return cls(centres[np.lexsort(centres.T)])

    @property
    def folds(self) -> range:
        return range(1, 1 + len(self.centres))

    def of_cells(self, grid: Grid, cells: Ints) -> Ints:
        return self._nearest(*grid.metres(cells).T)

    def of_window(self, grid: Grid, window: Window) -> Ints:
        width, height = grid.cell_metres
        x = (window.columns + 0.5) * width
        y = (window.rows[:, None] + 0.5) * height
        corners = self._nearest(x[[0, -1]], y[[0, -1]])
        # Regions are convex, so one that holds all four corners holds the window.
        return np.full(window.shape, corners.max()) if corners.min() == corners.max() else self._nearest(x, y)

    def of_units(self, grid: Grid, unit: Ints, cells: Ints) -> Ints:
        return self._nearest(*unit_centres(grid, unit, cells).T)[unit]

    def _nearest(self, x: Floats, y: Floats) -> Ints:
        fold, least = np.zeros(np.broadcast(x, y).shape, np.uint8), np.array(np.inf)
        for number, (east, south) in enumerate(self.centres, 1):
            distance = (x - east) ** 2 + (y - south) ** 2
            fold[distance < least] = number
            least = np.minimum(least, distance)
        return fold


Split = RandomSplit | SpatialSplit


def split_landslides(landslides: Landslides, grid: Grid, settings: Settings, name: str) -> tuple[Split, Landslides]:
    group, cells = landslides.groups(), landslides.representatives.cell
    share = settings.test_share / 100 if settings.validation == "random" else 0
    needed, remedy = {
        "spatial": (2 * settings.folds, " Lower FOLDS, or choose VALIDATION random."),
        "random": (max(5, ceil(2 / (1 - share))), ""),
        "none": (1, ""),
    }[settings.validation]
    if (count := group.max() + 1) < needed:
        raise HeadscarpError(
            f"Too few landslides: {name} has {count} separate ones on the map, and {settings.validation} "
            f"validation needs at least {needed}. Add landslides.{remedy}"
        )
    split: Split = RandomSplit(share, settings.seed)
    if settings.validation == "spatial":
        split = SpatialSplit.around(unit_centres(grid, group, cells), settings.folds, settings.seed)
    return split, landslides.in_folds(split.of_units(grid, group, cells))


def unit_centres(grid: Grid, unit: Ints, cells: Ints) -> Floats:
    _, once = np.unique(cells, return_index=True)
    return mean_of_each(unit[once], grid.metres(cells[once]))
