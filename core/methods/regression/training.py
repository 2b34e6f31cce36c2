"""scikit-learn does the fitting. Penalties and leaves grow with the root of the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from headscarp.core.common.arrays import Floats
from headscarp.core.common.progress import Progress
from headscarp.core.estimators import Estimator
from headscarp.core.methods.forests.forest import Forest, Tree, levels_of
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.learning.scaling import Scaling
from headscarp.core.methods.regression import AdditiveOptions, BoostingOptions, ForestOptions, LogisticOptions
from headscarp.core.methods.regression.curves import Curves, terms

KNOTS = np.array([-0.5, 0, 0.5])
CONTEXT_PENALTY = 3
REWEIGHTINGS = 2
USUAL_SIZE, LEAST_SIZE = 0.3, 0.03  # Of the weights of one curve.
ROWS_BETWEEN_CHECKS = 200_000  # Summed over trees: how many are grown before the run can be cancelled.


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticClassifier(Estimator, LogisticOptions):
    """Logistic regression with a ridge penalty."""

    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> Curves:
        rows = rows.merged()
        scaling = Scaling.from_rows(
            rows, tail=0
        )  # As the yardstick, it is the textbook's: straight over the whole range.
        return Curves(scaling, KNOTS[:0], _regress(scaling(rows.inputs), scaling.size, rows, self.penalty))


@dataclass(eq=False, repr=False, kw_only=True)
class AdditiveClassifier(Estimator, AdditiveOptions):
    """Logistic regression on bent lines. Curves that come out small are refitted under a heavier penalty.

    The `context_features` start under a heavier one too: they are many, and mostly repeat other columns.
    """

    context_features: Sequence[int] | None = None

    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> Curves:
        rows = rows.merged()
        scaling = Scaling.from_rows(rows)
        columns, features = terms(scaling, KNOTS, rows.inputs), np.arange(scaling.size + 1)
        curve = np.append(features, np.tile(scaling.quantities, len(KNOTS)))
        is_context = np.append(np.isin(scaling.inputs, self.context_features or []), False)
        start = penalties = self.penalty * np.where(is_context, CONTEXT_PENALTY, 1)[curve]
        for _ in progress.each(range(1 + REWEIGHTINGS)):
            weights = _regress(columns, scaling.size, rows, penalties)
            penalties = start * USUAL_SIZE / (np.sqrt(np.bincount(curve, weights**2))[curve] + LEAST_SIZE)
        return Curves(scaling, KNOTS, weights)


def _regress(columns: Floats, ones: int, rows: Rows, penalties: Floats | float) -> Floats:
    """A weight for each term. That of the term numbered `ones` is the intercept."""
    scales = np.broadcast_to(1 / np.sqrt(penalties * np.sqrt(rows.weights.sum())), len(columns))
    model = LogisticRegression(solver="newton-cholesky", tol=1e-5)
    weights = model.fit(columns.T * scales, rows.is_landslide, rows.weights).coef_[0] * scales
    weights[ones] += model.intercept_[0]
    return weights


@dataclass(eq=False, repr=False, kw_only=True)
class ForestClassifier(Estimator, ForestOptions):
    """A random forest (Breiman 2001)."""

    is_boosted: ClassVar[bool] = False

    def _model(self, **shared: Any) -> Any:
        return RandomForestClassifier(**shared)

    def _trees(self, model: Any) -> list[Tree]:
        return [Tree.from_sklearn(member.tree_, member.tree_.value[:, 0, -1]) for member in model.estimators_]

    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> Forest:
        rows = rows.merged()
        scaling = Scaling.from_rows(rows)
        leaf = min(self.leaf_size / np.sqrt(rows.weights.sum()), 0.25)
        seed = int(generator.integers(2**31))
        model = self._model(max_depth=self.max_depth, min_weight_fraction_leaf=leaf, random_state=seed, warm_start=True)
        table = levels_of(scaling, rows.inputs).T.astype(np.float32)
        step = ROWS_BETWEEN_CHECKS // len(rows) + 1
        for count in progress.each([*range(step, self.trees, step), self.trees]):
            model.set_params(n_estimators=count).fit(table, rows.is_landslide, rows.weights)
        return Forest(scaling, self._trees(model), self.is_boosted)


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraForestClassifier(ForestClassifier):
    """Extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

    def _model(self, **shared: Any) -> Any:
        return ExtraTreesClassifier(max_features=1 / 3, **shared)


@dataclass(eq=False, repr=False, kw_only=True)
class BoostingClassifier(BoostingOptions, ForestClassifier):
    """Gradient boosting (Friedman 2001)."""

    is_boosted: ClassVar[bool] = True

    def _model(self, **shared: Any) -> Any:
        return GradientBoostingClassifier(learning_rate=self.learning_rate, max_features="sqrt", init="zero", **shared)

    def _trees(self, model: Any) -> list[Tree]:
        return [
            Tree.from_sklearn(member.tree_, self.learning_rate * member.tree_.value[:, 0, 0])
            for [member] in model.estimators_
        ]
