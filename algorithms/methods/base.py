"""The algorithm of any method. A method's own class adds its parameters and help."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.methods import METHODS
from ...core.methods.method import Method
from ..base import Algorithm, Group, Run
from ..parameters import shared
from ..parameters.kinds import Parameter, advanced, setting

if TYPE_CHECKING:
    from ...core.mapping.result import MapResult
    from ...core.mapping.score_raster import OutputLayers

HOW_TO = (
    "Give the factor rasters and the landslides, on any grid and in any CRS. The log says which were taken as "
    "classes or directions. A DEM adds a hillshade and a comparison with slope alone.\n"
    "<b>Validation:</b> <i>spatial</i> predicts each region from the others, which is the honest test. "
    "<i>random</i> holds out a random share, as most papers do. <i>none</i> skips the test.\n"
    "Read the <b>report</b> first: it says how far to trust the map. Scores are relative, not probabilities."
)


class ModelAlgorithm(Algorithm):
    """The base of the algorithms that fit, test and map one method. The class's name in lower case is its id."""

    toolbox_group = Group.MAP
    gives_auc = True

    def own_parameters(self) -> list[Parameter]:
        """Return the inputs and outputs that only this method has."""
        return []

    def own_output_layers(self, run: Run) -> OutputLayers:
        """Return any further rasters to compute along with the scores, by path."""
        return {}

    def write_own_outputs(self, result: MapResult, run: Run) -> None:
        """Write or style the outputs that only this method has, once the map is made."""

    @property
    def method(self) -> Method:
        """Return the core's method whose id is this algorithm's name."""
        return METHODS[self.name()]

    def displayName(self) -> str:
        return self.method.title

    def shortHelpString(self) -> str:
        return f"{super().shortHelpString()}\n{HOW_TO}"

    def packages(self) -> Sequence[str]:
        return self.method.packages

    def option(self, name: str, label: str, help: str) -> Parameter:
        """Return the parameter for a field of the method's options."""
        return setting(name, label, help, of=self.method.options)

    def encoding(self) -> Parameter:
        """Return the parameter that chooses how factors enter the model."""
        return shared.encoding()

    def parameters(self) -> list[Parameter]:
        return [
            *shared.factors(),
            *shared.inventory(),
            *shared.dem("It gives the grid, the report's hillshade and the slope checks. It is not a factor itself."),
            *shared.training(self.method.sampling),
            *advanced(self.encoding()),
            *shared.model_outputs(),
            *self.own_parameters(),
        ]

    def execute(self, run: Run) -> None:
        from ...core.workflow.susceptibility import map_method
        from ..adapters import map_outputs

        inputs, outputs, progress = run
        mapping, reporting = progress.split(3, "REPORT" in outputs)
        layers, inventories, settings = inputs.for_training(progress)
        rasters = map_outputs.rasters(outputs, self.own_output_layers(run))
        options = inputs.build(self.method.options, progress)
        result = map_method(self.method, layers, inventories, rasters, settings, options, mapping)
        map_outputs.write_model(result, outputs, reporting.still())
        self.write_own_outputs(result, run)
        map_outputs.write_assessment(result, inputs, outputs, reporting)
