"""The methods that learn from rows, as scikit-learn estimators. Each wraps its method's options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

try:
    from sklearn.utils.validation import validate_data
except ImportError as error:
    raise ImportError("Headscarp's scikit-learn classes need scikit-learn 1.6 or later. The rest needs 1.4.") from error

from .common.arrays import Bools, Floats
from .common.progress import Progress
from .errors import BadValue
from .methods.adtree.options import BaggingOptions, DaggingOptions, MultiBoostOptions, RealAdaBoostOptions, TreeOptions
from .methods.forests.options import BoostingOptions, ExtraTreesOptions, ForestOptions
from .methods.fuzzy.options import EnoraOptions, Nsga2Options
from .methods.fuzzy.rules import Point, RuleBase
from .methods.learning.options import LearnerOptions
from .methods.learning.pipeline import learn
from .methods.learning.rows import Rows
from .methods.neural.network import Network
from .methods.neural.options import AbcAnnOptions, AnnOptions, PsoAnnOptions
from .methods.regression.options import AdditiveOptions, LogisticOptions


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(ClassifierMixin, BaseEstimator, LearnerOptions):
    """A classifier of two classes. A subclass also inherits its method's options, which become its arguments."""

    categorical_features: Sequence[int] | None = None
    random_state: int | np.random.RandomState | None = None

    def __init_subclass__(cls, **arguments: Any) -> None:
        """Give each estimator an `__init__` that only stores the fields of both its parents."""
        dataclass(eq=False, repr=False, kw_only=True)(cls)
        super().__init_subclass__(**arguments)

    def __post_init__(self) -> None:
        """Check nothing, since scikit-learn wants arguments to be checked in `fit`."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, progress: Progress | None = None
    ) -> "Estimator":
        """Learn from the rows of `X`, and return the estimator. The greater label in `y` means a landslide."""
        self.check()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        if type_of_target(labels, input_name="y", raise_unknown=True) != "binary":
            raise BadValue(f"Only binary classification is supported. Unknown label type: {type_of_target(labels)}.")
        self.classes_, side = np.unique(labels, return_inverse=True)
        rows = Rows(table.T, side == 1, _weights(sample_weight, labels), self._columns("categorical_features"))
        if not np.bincount(side, rows.weights, 2).all():
            raise BadValue("The rows hold only one class. Give both landslides and stable ground.")
        rows = replace(rows, context=np.flatnonzero(self._columns("context_features")).tolist())
        self.predictor_ = learn(self, rows, self._seed(), progress or Progress())
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability of each class by (row, class), in the order of `classes_`."""
        check_is_fitted(self)
        score = self.predictor_.predict(validate_data(self, X, dtype=np.float64, reset=False).T).astype(float)
        return np.column_stack([1 - score, score])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the more probable label of each row."""
        side = self.predict_proba(X).argmax(axis=1)
        return self.classes_[side]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _columns(self, argument: str) -> Bools:
        columns = [] if (given := getattr(self, argument, None)) is None else list(given)
        if not all(np.issubdtype(type(column), np.integer) and 0 <= column < self.n_features_in_ for column in columns):
            raise BadValue(f"{argument} must be column indexes from 0 to {self.n_features_in_ - 1}.")
        return np.isin(np.arange(self.n_features_in_), columns)

    def _seed(self) -> int | None:
        """Return a seed, without drawing from NumPy's global generator, which other plugins share."""
        state = self.random_state
        return int(state.randint(2**31)) if isinstance(state, np.random.RandomState) else state


class SearchEstimator(Estimator):
    """An estimator whose search keeps a record of its progress."""

    @property
    def loss_curve_(self) -> Sequence[float]:
        """The least training error after each iteration: the mean squared error of a network, or the RMSE of rules."""
        return cast("Network | RuleBase", self.predictor_).loss_curve

    @property
    def n_iter_(self) -> int:
        """The number of iterations that were run."""
        return len(self.loss_curve_)


class FuzzyEstimator(SearchEstimator):
    """An estimator whose `predictor_` is a rule base, chosen from a Pareto front."""

    @property
    def front_(self) -> Sequence[Point]:
        """The Pareto front, by rising number of rules."""
        return cast(RuleBase, self.predictor_).front


class AnnClassifier(SearchEstimator, AnnOptions):
    """A neural network that is trained by Levenberg–Marquardt."""

    @property
    def sweep_(self) -> Mapping[int, tuple[float, float]]:
        """With `hidden_neurons=0`, each size's errors on the training rows and on the held-back ones."""
        return cast(Network, self.predictor_).sweep


class PsoAnnClassifier(SearchEstimator, PsoAnnOptions):
    """A neural network that is trained by a particle swarm."""


class AbcAnnClassifier(SearchEstimator, AbcAnnOptions):
    """A neural network that is trained by an artificial bee colony."""


class Nsga2FuzzyClassifier(FuzzyEstimator, Nsga2Options):
    """Fuzzy rules that are evolved by NSGA-II."""


class EnoraFuzzyClassifier(FuzzyEstimator, EnoraOptions):
    """Fuzzy rules that are evolved by ENORA."""


class AdTreeClassifier(Estimator, TreeOptions):
    """One alternating decision tree. By default it computes what Weka does."""

    as_weka: bool = True


class BaggingAdTreeClassifier(Estimator, BaggingOptions):
    """The mean of trees on bootstrap samples. By default it computes what Weka does."""

    as_weka: bool = True


class DaggingAdTreeClassifier(Estimator, DaggingOptions):
    """The mean of trees on disjoint folds. By default it computes what Weka does."""

    as_weka: bool = True


class MultiBoostAdTreeClassifier(Estimator, MultiBoostOptions):
    """The vote of trees that are boosted by MultiBoostAB. By default it computes what Weka does."""

    as_weka: bool = True


class RealAdaBoostAdTreeClassifier(Estimator, RealAdaBoostOptions):
    """The sum of trees that are boosted by RealAdaBoost. By default it computes what Weka does."""

    as_weka: bool = True


class LogisticClassifier(Estimator, LogisticOptions):
    """Logistic regression with a ridge penalty."""


class AdditiveClassifier(Estimator, AdditiveOptions):
    """Logistic regression on curves. The columns in `context_features` start under a heavier penalty."""

    context_features: Sequence[int] | None = None


class ForestClassifier(Estimator, ForestOptions):
    """A random forest."""


class ExtraForestClassifier(Estimator, ExtraTreesOptions):
    """Extremely randomised trees."""


class BoostingClassifier(Estimator, BoostingOptions):
    """Gradient boosting."""


def _weights(given: ArrayLike | None, labels: NDArray[Any]) -> Floats:
    if given is None:
        return np.ones(len(labels))
    weights = check_array(given, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, copy=True)
    check_consistent_length(weights, labels)
    if weights.ndim != 1 or not weights.any():
        raise BadValue("sample_weight needs one weight for each row, and they cannot all be zero.")
    return weights
