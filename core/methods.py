"""The catalogue of methods: what is known of each without importing its mathematics."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from .settings import TRAINING_DRAWS


@dataclass(frozen=True)
class Method:
    id: str
    title: str
    scorer: str  # Its class under `core.models`, as "module.Class".
    sampling: str = "centre"
    non_landslides: int = TRAINING_DRAWS

    def load(self) -> Any:
        module, name = self.scorer.rsplit(".", 1)
        return getattr(import_module(f"{__package__}.models.{module}"), name)


METHODS = {
    method.id: method
    for method in (
        Method("statisticalindex", "Statistical index", "bivariate.StatisticalIndex", "all"),
        Method("frequencyratio", "Frequency ratio", "bivariate.FrequencyRatio", "all"),
        Method("weightsofevidence", "Weights of evidence", "bivariate.WeightsOfEvidence", "all"),
    )
}
