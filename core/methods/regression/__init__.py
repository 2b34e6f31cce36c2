"""The usual statistical and machine-learning methods."""

from dataclasses import dataclass

from headscarp.core.methods.method import Method
from headscarp.core.settings import Checked, number

MAX_TREES = 2000
MAX_DEPTH = 14


@dataclass(eq=False)
class LogisticOptions(Checked):
    penalty: float = number(0.01, 0.0001, 1e6)


@dataclass(eq=False)
class AdditiveOptions(Checked):
    penalty: float = number(0.2, 0.0001, 1e6)


@dataclass(eq=False)
class ForestOptions(Checked):
    trees: int = number(100, 1, MAX_TREES)
    max_depth: int = number(12, 1, MAX_DEPTH)
    leaf_size: float = number(0.05, 0, 100)


@dataclass(eq=False)
class BoostingOptions(ForestOptions):
    max_depth: int = number(3, 1, MAX_DEPTH)
    leaf_size: float = number(0.3, 0, 100)
    learning_rate: float = number(0.05, 0.001, 1)


def _curves(id: str, title: str, estimator: str, options: type[Checked]) -> Method:
    return Method(id, title, f"regression.training.{estimator}", "regression.curves.Curves", options, fit_seconds=0.1)


def _trees(id: str, title: str, estimator: str, options: type[Checked], nanoseconds: float) -> Method:
    classes = f"regression.training.{estimator}", "forests.forest.Forest"
    return Method(id, title, *classes, options, is_trees=True, fit_seconds=0.7, cell_nanoseconds=nanoseconds)


FAMILY = [
    _curves("logisticregression", "Logistic regression", "LogisticClassifier", LogisticOptions),
    _curves("additive", "Additive model", "AdditiveClassifier", AdditiveOptions),
    _trees("randomforest", "Random forest", "ForestClassifier", ForestOptions, 1100),
    _trees("extratrees", "Extra trees", "ExtraForestClassifier", ForestOptions, 1100),
    _trees("gradientboosting", "Gradient boosting", "BoostingClassifier", BoostingOptions, 250),
]
