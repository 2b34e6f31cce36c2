"""The family's parameters and defaults, and its entries in the catalogue. Nothing heavy is imported."""

from dataclasses import dataclass
from functools import partial

from ...settings import number
from ..learning.options import LearnerOptions
from ..learning.predictor import Learn, Predictor
from ..method import Method

MAX_TREES = 2000
MAX_DEPTH = 14


@dataclass(eq=False)
class ForestOptions(LearnerOptions):
    """The score is the mean of trees that each learn from a bootstrap sample."""

    trees: int = number(100, 1, MAX_TREES)
    max_depth: int = number(12, 1, MAX_DEPTH)
    leaf_size: float = number(0.05, 0, 100)
    is_trees = True

    def learner(self) -> Learn:
        from .training import random_forest

        return partial(random_forest, self)

    @staticmethod
    def predictor_type() -> type[Predictor]:
        from .forest import Forest

        return Forest


@dataclass(eq=False)
class ExtraTreesOptions(ForestOptions):
    """The score is the mean of trees whose thresholds are drawn at random."""

    trees: int = number(60, 1, MAX_TREES)
    max_depth: int = number(6, 1, MAX_DEPTH)

    def learner(self) -> Learn:
        from .training import extra_trees

        return partial(extra_trees, self)


@dataclass(eq=False)
class BoostingOptions(ForestOptions):
    """Each small tree corrects the log odds of those before it."""

    max_depth: int = number(3, 1, MAX_DEPTH)
    leaf_size: float = number(0.3, 0, 100)
    learning_rate: float = number(0.05, 0.001, 1)

    scores_low = True

    def learner(self) -> Learn:
        from .training import gradient_boosting

        return partial(gradient_boosting, self)


SOURCES = {
    "randomforest": "Breiman (2001). Random forests. Machine Learning 45, 5–32.",
    "extratrees": "Geurts, Ernst and Wehenkel (2006). Extremely randomized trees. Machine Learning 63, 3–42.",
    "gradientboosting": "Friedman (2001). Greedy function approximation: a gradient boosting machine. Annals of "
    "Statistics 29, 1189–1232.",
}
_method = partial(Method, packages=("scikit-learn",), fit_seconds=0.7, cell_nanoseconds=1100)
_boosting = partial(_method, cell_nanoseconds=250)
FAMILY = [
    _method("randomforest", "Random forest", ForestOptions, SOURCES["randomforest"], takes_context=False),
    _method("extratrees", "Extra trees", ExtraTreesOptions, SOURCES["extratrees"], cell_nanoseconds=400),
    _boosting("gradientboosting", "Gradient boosting", BoostingOptions, SOURCES["gradientboosting"]),
]
