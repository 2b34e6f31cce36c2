"""Where the slope checks get their slope: from the DEM, or else from a factor that is named slope."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..evaluation.skill import Scored, SlopeCheck
from ..progress import Progress
from ..raster.factor import Factor, Kind
from ..raster.picking import Preview
from ..sampling.site import Site
from ..sampling.terrain import elevation_and_slope
from .mapping import PREVIEW_SIDE

NOT_STEEPNESS = "aspect|length|position|curv|unit|class|shape|form|height"


@dataclass(frozen=True)
class Terrain:
    check: SlopeCheck | None = None
    slope_source: str = ""
    elevation: Preview | None = None

    @classmethod
    def of(cls, site: Site, tests: Sequence[Scored], progress: Progress, factors: Sequence[Factor] = ()) -> "Terrain":
        if site.dem:
            elevation = Preview(site.dem.grid, 1, PREVIEW_SIDE)
            cells = np.concatenate([np.empty(0, int), *(fold.samples.cell for fold in tests)])
            _, slope = elevation_and_slope(site.dem, cells, progress, elevation)
            slopes: list[Floats] = np.split(slope, np.cumsum([len(fold.samples) for fold in tests]))[:-1]
            return cls(SlopeCheck.of(tests, slopes, in_degrees=True), "the DEM", elevation)
        for row, factor in enumerate(factors):
            if is_slope(factor):
                in_degrees = np.pi / 2 < factor.high <= 90 and not re.search("(?i)perc|pct|%", factor.name)
                check = SlopeCheck.of(tests, [fold.samples.values[row] for fold in tests], in_degrees)
                return cls(check, f"the factor '{factor.name}'")
        return cls()


def is_slope(factor: Factor) -> bool:
    name = factor.name.casefold()
    named = "slope" in name and not re.search(NOT_STEEPNESS, name)
    return named and factor.kind is Kind.CONTINUOUS and factor.low >= 0
