"""The methods that weigh each class of each factor by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..base import Run
from ..parameters.kinds import Parameter, file_output, hidden
from .base import ModelAlgorithm

if TYPE_CHECKING:
    from ...core.mapping.result import MapResult


class BivariateAlgorithm(ModelAlgorithm):
    """The base of the algorithms that sum class weights, and can write those as a table."""

    page = "methods.md#class-weights"

    def encoding(self) -> Parameter:
        return hidden(super().encoding())  # Class weights are an encoding of their own.

    def own_parameters(self) -> list[Parameter]:
        return [file_output("WEIGHTS", "Class weights", "Each class's counts and weight.", "csv")]

    def write_own_outputs(self, result: MapResult, run: Run) -> None:
        from ...core.common.table_files import write_csv
        from ...core.methods.bivariate.weights import ClassWeights

        if "WEIGHTS" in run.outputs:
            tables = cast(ClassWeights, result.scorer).table(result.design.final)
            write_csv(run.outputs["WEIGHTS"], [row for table in tables for row in table])


class FrequencyRatio(BivariateAlgorithm):
    """Maps landslide susceptibility by frequency ratio (FR).

    Each factor is cut into classes. A class's ratio is its share of the landslide cells over its share of
    the area, and a cell's score is the sum of its ratios.
    """


class StatisticalIndex(BivariateAlgorithm):
    """Maps landslide susceptibility by statistical index (SI), also called information value.

    Each factor is cut into classes. A class's index is the logarithm of its landslide density over that of
    the whole area, and a cell's score is the sum of its indexes.
    """


class WeightsOfEvidence(BivariateAlgorithm):
    """Maps landslide susceptibility by weights of evidence (WoE).

    Each factor is cut into classes. A class's contrast compares the odds of a landslide inside it and
    outside it, and a cell's score is the sum of its contrasts.
    """
