"""Where the comparison with slope alone gets its slope: from the DEM, or else from a factor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from ..data.factor import Factor, Kind, Role
from ..evaluation.skill import ScoredSamples, SlopeCheck
from ..raster.picking import Preview
from ..sampling.dem_values import elevation_and_slope
from ..sampling.study_area import StudyArea
from .score_raster import PREVIEW_SIDE


@dataclass(frozen=True)
class SlopeBaseline:
    """How slope alone does on the test samples, where that slope came from, and a preview of any DEM."""

    check: SlopeCheck | None = None
    slope_source: str = ""
    elevation: Preview | None = None

    @classmethod
    def measure(
        cls, study_area: StudyArea, tests: Sequence[ScoredSamples], progress: Progress, factors: Sequence[Factor] = ()
    ) -> "SlopeBaseline":
        """Score the test samples by the DEM's slope, or else by a slope factor. With neither, the result is empty."""
        if study_area.dem:
            elevation = Preview(study_area.dem.grid, 1, PREVIEW_SIDE)
            cells = np.concatenate([np.empty(0, int), *(fold.samples.id for fold in tests)])
            _, slope = elevation_and_slope(study_area.dem, cells, progress, elevation)
            slopes: list[Floats] = np.split(slope, np.cumsum([len(fold.samples) for fold in tests]))[:-1]
            return cls(SlopeCheck.from_slopes(tests, slopes), "the DEM", elevation)
        if (row := slope_row(factors)) is None:
            return cls()
        check = SlopeCheck.from_slopes(tests, [fold.samples.values[row] for fold in tests])
        guessed = ", which has the range of a slope in degrees" * (factors[row].role is not Role.SLOPE)
        return cls(check, f"the factor '{factors[row].name}'{guessed}")


def slope_row(factors: Sequence[Factor]) -> int | None:
    """Find the factor with the role of slope, or else the only quantity that runs from about 0 to between 10 and 90."""
    for row, factor in enumerate(factors):
        if factor.role is Role.SLOPE:
            return row
    rows = [row for row, factor in enumerate(factors) if _looks_like_slope(factor)]
    return rows[0] if len(rows) == 1 else None


def _looks_like_slope(factor: Factor) -> bool:
    is_plain = (factor.kind, factor.role) == (Kind.CONTINUOUS, Role.ORDINARY)
    has_the_range = 0 <= factor.low < factor.high / 20 and 10 < factor.high <= 90
    return is_plain and has_the_range and factor.unit in ("", "°", "degree", "degrees")
