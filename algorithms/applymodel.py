from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import QgsProcessingParameterFile

from ..core.progress import Progress
from . import parameters as shared
from .base import Algorithm, Group
from .fields import Parameter, explained

if TYPE_CHECKING:
    from .inputs import Inputs
    from .outputs import Outputs


class ApplyModel(Algorithm):
    """Maps susceptibility with a saved model, on the same factors, changed ones or another area.

    Layers are matched to the model's factors by name, never by position. If yours are named otherwise, type
    the model's names for them in <i>Factor names</i>. The model knows each factor's kind.

    Weights and class breaks stay those of training, so the two maps can be compared. Skill in another area
    is unknown until you test the map there.
    """

    title = "Apply a saved model"
    toolbox_group = Group.CHECK

    def parameters(self) -> list[Parameter]:
        model = QgsProcessingParameterFile("MODEL", "Model", fileFilter="JSON files (*.json)")
        return [
            explained(model, "The Model output of any method."),
            *shared.factors(),
            *shared.dem("It gives the grid. Give it if you did in training."),
            *shared.grid(),
            *shared.map_outputs(),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs, progress: Progress) -> None:
        from pathlib import Path

        from ..core.classes.zones import class_names
        from ..core.raster.layers import Layers
        from ..core.workflow.applying import apply_model
        from ..core.workflow.model import Model
        from . import styles

        model = Model.load(Path(inputs.get("MODEL")))
        scores = apply_model(model, inputs.build(Layers, progress), outputs["OUTPUT"], outputs.get("CLASSES"), progress)
        outputs.style("OUTPUT", styles.ramp(*scores.usual_range()))
        outputs.style("CLASSES", styles.classes(class_names(len(model.breaks) + 1)))
