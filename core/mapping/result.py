"""What a run that ends in a raster found: all that its outputs and its report are made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from ..evaluation.assessment import Assessment
from ..model_file.model import Model
from ..raster.picking import Preview
from ..sampling.study_area import StudyArea
from .slope_baseline import SlopeBaseline


@dataclass(frozen=True, kw_only=True, repr=False)
class MapResult(Assessment):
    """The assessment of a susceptibility map, with its study area, its model and a preview of its scores."""

    study_area: StudyArea
    model: Model | None  # None for a map that was made elsewhere.
    scores: Preview
    baseline: SlopeBaseline
    notes: Sequence[str]

    @cached_property
    def spread(self) -> Floats:
        """Return a preview of the uncertainty, which is empty if that was not measured."""
        return self.study_area.summary.preview.through(self.uncertainty.spread) if self.uncertainty else np.empty(0)
