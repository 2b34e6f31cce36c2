from __future__ import annotations

from typing import TYPE_CHECKING

from headscarp.algorithms.base import Algorithm, Group
from headscarp.algorithms.parameters import shared
from headscarp.algorithms.parameters.kinds import Parameter, points_output
from headscarp.core.common.progress import Progress
from headscarp.core.settings import TRAINING_DRAWS

if TYPE_CHECKING:
    from headscarp.algorithms.adapters.inputs import Inputs
    from headscarp.algorithms.adapters.outputs import Outputs


class Samples(Algorithm):
    """Makes landslide and non-landslide points with each factor's value, to inspect, edit or export.

    <i>landslide</i> is 1 or 0, and <i>landslide_id</i> joins the points of one landslide. <i>fold</i> is the
    test that holds the point out, or 0 for none; the methods use the same folds for the same seed.

    For as many non-landslides as landslides, set their ratio to 1 under the advanced parameters. The result
    can be given to any method as its landslides.
    """

    title = "Training samples"
    toolbox_group = Group.SCREEN
    page = "methods.md#sampling"

    def parameters(self) -> list[Parameter]:
        return [*shared.samples(), points_output("OUTPUT", "Samples", "One point per sampled cell.")]

    def execute(self, inputs: Inputs, outputs: Outputs, progress: Progress) -> None:
        from headscarp.core.mapping.sample_points import training_points
        from headscarp.core.workflow.susceptibility import sample

        sampling, writing = progress.split(4, 1)
        study_area, design = sample(*inputs.for_training(progress), TRAINING_DRAWS, sampling)
        outputs.write_points("OUTPUT", training_points(design.everything, study_area.stack.grid), writing)
