"""Where the slope checks get their slope: from the DEM, or else from a factor that is named slope."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from headscarp.core.common.arrays import Floats
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor, Kind
from headscarp.core.evaluation.skill import ScoredSamples, SlopeCheck
from headscarp.core.mapping.score_raster import PREVIEW_SIDE
from headscarp.core.raster.picking import Preview
from headscarp.core.sampling.slope_baseline import elevation_and_slope
from headscarp.core.sampling.study_area import StudyArea

NOT_STEEPNESS = "aspect|length|position|curv|unit|class|shape|form|height"


@dataclass(frozen=True)
class SlopeBaseline:
    check: SlopeCheck | None = None
    slope_source: str = ""
    elevation: Preview | None = None

    @classmethod
    def of(
        cls, study_area: StudyArea, tests: Sequence[ScoredSamples], progress: Progress, factors: Sequence[Factor] = ()
    ) -> "SlopeBaseline":
        if study_area.dem:
            elevation = Preview(study_area.dem.grid, 1, PREVIEW_SIDE)
            cells = np.concatenate([np.empty(0, int), *(fold.samples.cell for fold in tests)])
            _, slope = elevation_and_slope(study_area.dem, cells, progress, elevation)
            slopes: list[Floats] = np.split(slope, np.cumsum([len(fold.samples) for fold in tests]))[:-1]
            return cls(SlopeCheck.from_slopes(tests, slopes, in_degrees=True), "the DEM", elevation)
        for row, factor in enumerate(factors):
            if is_slope(factor):
                in_degrees = np.pi / 2 < factor.high <= 90 and not re.search("(?i)perc|pct|%", factor.name)
                check = SlopeCheck.from_slopes(tests, [fold.samples.values[row] for fold in tests], in_degrees)
                return cls(check, f"the factor '{factor.name}'")
        return cls()


def is_slope(factor: Factor) -> bool:
    name = factor.name.casefold()
    named = "slope" in name and not re.search(NOT_STEEPNESS, name)
    return named and factor.kind is Kind.CONTINUOUS and factor.low >= 0
