"""Rough seconds for each stage of a run, so that the progress bar moves evenly."""

from collections.abc import Sequence
from typing import NamedTuple

from ..methods.method import Method
from ..raster.band import Band
from ..settings import Settings

READING, WRITING = 10e-9, 50e-9  # For one value.
SCORED_IN_TESTS = 400_000


class StageTimes(NamedTuple):
    """The estimated seconds of each stage of a run."""

    sampling: float
    fitting: float
    refitting: float
    mapping: float
    classing: float

    @classmethod
    def estimate(
        cls, methods: Sequence[Method], cells: float, factors: int, settings: Settings, refits: bool
    ) -> "StageTimes":
        """Estimate the times for a run that fits all the methods, and maps with the last."""
        fits, more = 1 + settings.folds * (settings.validation == "spatial"), settings.bootstraps * refits
        wide = max(1, factors / 12)
        fitting = sum(fits * m.fit_seconds * wide + SCORED_IN_TESTS * m.cell_nanoseconds * 1e-9 for m in methods)
        reading, scoring = cells * factors * READING, cells * methods[-1].cell_nanoseconds * 1e-9
        mapping = reading + cells * WRITING + (1 + more) * scoring
        return cls(0.3 + 2.5 * reading, fitting, more * methods[-1].fit_seconds * wide, mapping, cells * WRITING)

    @property
    def finishing(self) -> float:
        """Return the seconds of the stages that follow fitting and testing."""
        return self.refitting + self.mapping + self.classing


def likely_cells(bands: Sequence[Band]) -> float:
    """Estimate the map's number of cells before its grid is settled, as that of the largest band."""
    return max(band.grid.height * band.grid.width for band in bands)
