"""What a run found: all that its metrics and its report are made from."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from headscarp.core.evaluation.class_table import ClassRow
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.skill import Skill
from headscarp.core.evaluation.uncertainty import Uncertainty
from headscarp.core.model_file.model import Model
from headscarp.core.raster.picking import Preview
from headscarp.core.sampling.cell_samples import SamplingDesign
from headscarp.core.sampling.study_area import StudyArea
from headscarp.core.workflow.slope_checks import SlopeBaseline


@dataclass(frozen=True)
class Result:
    study_area: StudyArea
    design: SamplingDesign
    validation: str
    model: Model | None  # None for a map that was made elsewhere.
    train: Skill | None
    test: Skill | None
    classes: Sequence[ClassRow]
    scores: Preview
    terrain: SlopeBaseline
    notes: Sequence[str]
    cross_validation: CrossValidation | None = (
        None  # The model's own folds, even where `test` allows for having picked it.
    )
    uncertainty: Uncertainty | None = None

    @property
    def auc(self) -> float | None:
        return self.test.auc if self.test else None

    @property
    def scorer(self) -> Any:
        return self.model and self.model.scorer

    def metrics(self) -> dict[str, Any]:
        return {
            "method": self.model and self.model.method.id,
            "validation": self.validation,
            "factors": [factor.name for factor in self.model.factors] if self.model else [],
            "landslides": {"given": self.study_area.inventory.given, "used": len(self.design.everything.landslides)},
            "non_landslides": len(self.design.everything.stable_samples()),
            "train": self.train and self.train.to_record(),
            "test": self.test and self.test.to_record(),
            "classes": [asdict(row) for row in self.classes],
            **({"uncertainty": self.uncertainty.to_record()} if self.uncertainty else {}),
        }
