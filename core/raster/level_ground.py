"""Whether nodata in a direction is flat ground or a gap. GDAL and QGIS write the aspect of level cells as nodata."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Bools, Floats
from ..geometry.grid import Window
from ..terrain.surface import Surface
from .alignment import Aligned
from .band import Datasets

LEVEL_DEGREES = 2  # The direction may come from another DEM, or from another formula.
LEVEL_VALUE = 1e-3  # A slope of 0, in any unit.
GAP_SIDE = 5  # With nothing else to go by, a square of so many cells with no direction is a gap.


@dataclass(frozen=True)
class LevelByDem:
    """A test that takes ground as level where the DEM's slope is under `LEVEL_DEGREES`."""

    dem: Aligned

    def __call__(self, datasets: Datasets, window: Window, values: Floats) -> Bools:
        heights = np.empty(window.grown(1).shape, np.float32)
        self.dem.read(datasets, window.grown(1), heights)
        datasets.forget_blocks(self.dem.band.raster)
        return Surface(heights, self.dem.grid.spacing(window.rows)).slope() < LEVEL_DEGREES


@dataclass(frozen=True)
class LevelBySlope:
    """A test that takes ground as level where another factor, presumably the slope, is 0."""

    row: int  # Of the factor that is 0 where there is no direction, and hardly anywhere else.

    def __call__(self, datasets: Datasets, window: Window, values: Floats) -> Bools:
        return np.abs(values[self.row]) < LEVEL_VALUE

    @classmethod
    def among(cls, rows: Sequence[int], values: Floats, direction: Floats) -> "LevelBySlope | None":
        """Find in a sample the factor whose zeros best match the gaps in the direction, or None if none does."""
        is_gap, best, most = np.isnan(direction), None, 0
        for row in rows:
            is_zero = np.abs(values[row]) < LEVEL_VALUE
            shared = int(np.count_nonzero(is_zero & is_gap))
            if shared > most and shared > 0.8 * np.count_nonzero(is_zero) and not (values[row] < 0).any():
                best, most = cls(row), shared
        return best


@dataclass(frozen=True)
class LevelBySize:
    """A test that takes small patches with no direction as level ground, and large ones as gaps."""

    direction: Aligned

    def __call__(self, datasets: Datasets, window: Window, values: Floats) -> Bools:
        from scipy import ndimage

        grown = window.grown(GAP_SIDE)
        around = np.empty(grown.shape, np.float32)
        self.direction.read(datasets, grown, around)
        gaps = ndimage.maximum_filter(ndimage.minimum_filter(np.isnan(around), GAP_SIDE), GAP_SIDE)
        return ~gaps[window.within(grown)]


LevelGround = LevelByDem | LevelBySlope | LevelBySize
