"""The base class of these methods' options."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from ...common.progress import Progress
from ...data.factor import Factor
from ..method import ConfiguredMethod, MethodOptions
from ..scorer import Scorer
from .predictor import Learn, Predictor

if TYPE_CHECKING:
    from ...data.training import TrainingSet


class LearnerOptions(MethodOptions):
    """The options of a method that learns a `Predictor` from `Rows`. A subclass says which function does that."""

    is_trees: ClassVar[bool] = False  # Whether it splits on single classes, and so cannot score an unseen one.
    scores_low: ClassVar[bool] = False  # Whether it fits few landslides so closely that new ones score low.

    def learner(self) -> Learn:
        """Import and return the function that learns with these options."""
        raise NotImplementedError

    @staticmethod
    def predictor_type() -> type[Predictor]:
        """Import and return the class of what is learned, which needs no training library."""
        raise NotImplementedError

    def fit_scorer(self, training: TrainingSet, configured: ConfiguredMethod, progress: Progress) -> Scorer:
        from .pipeline import FittedPipeline

        return FittedPipeline.fit(training, self, configured.settings, progress)

    @classmethod
    def read(cls, record: dict[str, Any], factors: Sequence[Factor]) -> Scorer:
        from .pipeline import FittedPipeline

        return FittedPipeline.from_record(record, factors, cls)
