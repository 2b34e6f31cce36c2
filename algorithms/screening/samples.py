"""The algorithm that exports the training samples as points."""

from ...core.settings import TRAINING_DRAWS
from ..base import Algorithm, Group, Run
from ..parameters import shared
from ..parameters.kinds import Parameter, points_output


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

    def execute(self, run: Run) -> None:
        from ...core.mapping.sample_points import training_points
        from ...core.sampling.design import sample

        sampling, writing = run.progress.split(4, 1)
        study_area, design = sample(*run.inputs.for_training(run.progress), TRAINING_DRAWS, sampling)
        run.outputs.write_points("OUTPUT", training_points(design.everything, study_area.stack.grid), writing)
