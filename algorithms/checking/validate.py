from __future__ import annotations

from typing import TYPE_CHECKING

from headscarp.algorithms.base import Algorithm, Group
from headscarp.algorithms.parameters import shared
from headscarp.algorithms.parameters.kinds import Parameter, advanced, band, raster
from headscarp.core.common.progress import Progress

if TYPE_CHECKING:
    from headscarp.algorithms.adapters.inputs import Inputs
    from headscarp.algorithms.adapters.outputs import Outputs


class Validate(Algorithm):
    """Tests any susceptibility raster against landslides.

    Use landslides that had no part in making the map, such as those of a later storm. A map made by
    Headscarp remembers its training landslides: they are reported as fit to training data, never as a test.

    A DEM adds a hillshade, and shows whether the map beats slope alone.
    """

    title = "Validate a map"
    toolbox_group = Group.CHECK
    gives_auc = True
    page = "report.md#validating-any-map"

    def parameters(self) -> list[Parameter]:
        return [
            raster("INPUT", "Susceptibility map", "Any raster in which higher is more susceptible."),
            *shared.inventory(),
            *shared.dem("It gives the report's hillshade and the slope checks."),
            *advanced(band("BAND", "Band of the map", "INPUT"), shared.landslide_id(), shared.seed(), shared.nodata()),
            *shared.assessment_outputs(),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs, progress: Progress) -> None:
        from headscarp.algorithms.adapters.map_outputs import write_assessment
        from headscarp.core.raster.layers import Layers
        from headscarp.core.sampling.inventory import Inventories
        from headscarp.core.workflow.validate import validate_map

        testing, reporting = progress.split(2, "REPORT" in outputs)
        inventories, layers = inputs.build(Inventories, progress), inputs.build(Layers, progress)
        result = validate_map(inputs.get("INPUT"), inventories, layers, inputs.get("SEED"), inputs.get("BAND"), testing)
        write_assessment(result, inputs, outputs, reporting)
