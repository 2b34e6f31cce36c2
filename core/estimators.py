"""What all our scikit-learn estimators share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from headscarp.core.common.arrays import Bools, Floats
from headscarp.core.common.progress import Progress
from headscarp.core.errors import BadValue
from headscarp.core.methods.learning.blas import one_blas_thread
from headscarp.core.methods.learning.predictor import Predictor
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.settings import Checked


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(ClassifierMixin, BaseEstimator, Checked, ABC):
    """A classifier of two classes. A subclass also inherits its method's options, which become its arguments."""

    categorical_features: Sequence[int] | None = None
    random_state: int | np.random.RandomState | None = None

    def __post_init__(self) -> None:
        """scikit-learn wants arguments checked in `fit`."""

    @abstractmethod
    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> Predictor:
        """Both classes have weight. It may set further attributes that end in an underscore."""

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None, progress: Progress | None = None
    ) -> "Estimator":
        self.check()
        table, labels = validate_data(self, X, y, dtype=np.float64)
        if type_of_target(labels, input_name="y", raise_unknown=True) != "binary":
            raise BadValue(f"Only binary classification is supported. Unknown label type: {type_of_target(labels)}.")
        self.classes_, side = np.unique(labels, return_inverse=True)
        rows = Rows(table.T, side == 1, _weights(sample_weight, labels), self._categorical())
        if not np.bincount(side, rows.weights, 2).all():
            raise BadValue("The rows hold only one class. Give both landslides and stable ground.")
        with one_blas_thread():
            self.predictor_ = self._learn(rows, np.random.default_rng(self._seed()), progress or Progress())
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        score = self.predictor_.predict(validate_data(self, X, dtype=np.float64, reset=False).T).astype(float)
        return np.column_stack([1 - score, score])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        side = self.predict_proba(X).argmax(axis=1)
        return self.classes_[side]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _categorical(self) -> Bools:
        columns = [] if self.categorical_features is None else list(self.categorical_features)
        if not all(np.issubdtype(type(column), np.integer) and 0 <= column < self.n_features_in_ for column in columns):
            raise BadValue(f"categorical_features must be column indexes from 0 to {self.n_features_in_ - 1}.")
        return np.isin(np.arange(self.n_features_in_), columns)

    def _seed(self) -> int | None:
        """Never from NumPy's global generator, which other plugins share."""
        state = self.random_state
        return int(state.randint(2**31)) if isinstance(state, np.random.RandomState) else state


def _weights(given: ArrayLike | None, labels: NDArray[Any]) -> Floats:
    if given is None:
        return np.ones(len(labels))
    weights = check_array(given, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, copy=True)
    check_consistent_length(weights, labels)
    if weights.ndim != 1 or not weights.any():
        raise BadValue("sample_weight needs one weight for each row, and they cannot all be zero.")
    return weights
