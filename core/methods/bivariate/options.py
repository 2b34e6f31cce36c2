"""The family's parameters and defaults, and its entries in the catalogue. Nothing heavy is imported."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from ...common.progress import Progress
from ...data.factor import Factor
from ..method import ConfiguredMethod, Method, MethodOptions

if TYPE_CHECKING:
    from ...data.training import TrainingSet
    from .weights import ClassWeights


@dataclass(eq=False)
class BivariateOptions(MethodOptions):
    """These methods have no parameters of their own. A subclass says how classes are weighed."""

    @staticmethod
    def weights_type() -> type[ClassWeights]:
        """Import and return the class that weighs."""
        raise NotImplementedError

    def fit_scorer(self, training: TrainingSet, configured: ConfiguredMethod, progress: Progress) -> ClassWeights:
        return self.weights_type().from_training(training)

    @classmethod
    def read(cls, record: dict[str, Any], factors: Sequence[Factor]) -> ClassWeights:
        return cls.weights_type().from_record(record, factors)


class StatisticalIndexOptions(BivariateOptions):
    """Classes are weighed by their statistical index."""

    @staticmethod
    def weights_type() -> type[ClassWeights]:
        from .weights import StatisticalIndex

        return StatisticalIndex


class FrequencyRatioOptions(BivariateOptions):
    """Classes are weighed by their frequency ratio."""

    @staticmethod
    def weights_type() -> type[ClassWeights]:
        from .weights import FrequencyRatio

        return FrequencyRatio


class WeightsOfEvidenceOptions(BivariateOptions):
    """Classes are weighed by their contrast."""

    @staticmethod
    def weights_type() -> type[ClassWeights]:
        from .weights import WeightsOfEvidence

        return WeightsOfEvidence


SOURCES = {
    "statisticalindex": "van Westen (1997). Statistical landslide hazard analysis. In ILWIS 2.1 for Windows "
    "application guide, 73–84. ITC, Enschede.",
    "frequencyratio": "Lee and Talib (2005). Probabilistic landslide susceptibility and factor effect analysis. "
    "Environmental Geology 47, 982–990.",
    "weightsofevidence": "Bonham-Carter (1994). Geographic Information Systems for Geoscientists. Pergamon.",
}
_method = partial(Method, sampling="all", takes_context=False, counts_classes=True, fit_seconds=0.01)
FAMILY = [
    _method("statisticalindex", "Statistical index", StatisticalIndexOptions, SOURCES["statisticalindex"]),
    _method("frequencyratio", "Frequency ratio", FrequencyRatioOptions, SOURCES["frequencyratio"]),
    _method("weightsofevidence", "Weights of evidence", WeightsOfEvidenceOptions, SOURCES["weightsofevidence"]),
]
