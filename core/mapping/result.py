"""What a run that ends in a raster found: all that its outputs and its report are made from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..evaluation.assessment import Assessment
from ..model_file.model import Model
from ..raster.picking import Preview
from ..sampling.study_area import StudyArea
from .distance_reliance import DistanceReliance
from .slope_baseline import SlopeBaseline


@dataclass(frozen=True, kw_only=True, repr=False)
class MapResult(Assessment):
    """The assessment of a susceptibility map, with its study area, its model and a preview of its scores."""

    study_area: StudyArea
    model: Model | None  # None for a map that was made elsewhere.
    scores: Preview
    baseline: SlopeBaseline
    notes: Sequence[str]
    reliance: DistanceReliance | None = None

    def metrics(self) -> dict[str, Any]:
        return {**super().metrics(), "leans_on": self.reliance and asdict(self.reliance)}

    @cached_property
    def preview(self) -> Preview:
        """A preview of the factors, as the map sees them."""
        return self.study_area.summary.preview_of(self.factors)

    @cached_property
    def spread(self) -> Floats:
        """Return a preview of the uncertainty, which is empty if that was not measured."""
        return self.preview.through(self.uncertainty.spread) if self.uncertainty else np.empty(0)
