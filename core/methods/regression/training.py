"""The fitting of regressions by scikit-learn. Penalties grow with the square root of the total weight."""

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression

from ...common.arrays import Floats
from ...common.progress import Progress
from ..learning.rows import Rows
from ..learning.scaling import Scaling
from .curves import Curves, terms
from .options import AdditiveOptions, LogisticOptions

KNOTS = np.array([-0.5, 0, 0.5])
CONTEXT_PENALTY = 3
REWEIGHTINGS = 2
USUAL_SIZE, LEAST_SIZE = 0.3, 0.03  # Of the weights of one curve.


def logistic_regression(options: LogisticOptions, rows: Rows, generator: Generator, progress: Progress) -> Curves:
    """Fit ln(p / (1 − p)) = b + Σ w·x, with a ridge penalty on the weights w."""
    rows = rows.merged()
    scaling = Scaling.from_rows(rows, is_linear=True)  # As in the textbook, a line is straight over the whole range.
    return Curves(scaling, KNOTS[:0], _regress(scaling(rows.inputs), scaling.size, rows, options.penalty))


def additive_model(options: AdditiveOptions, rows: Rows, generator: Generator, progress: Progress) -> Curves:
    """Fit ln(p / (1 − p)) = b + Σ f(x), where each f is a line that bends at three knots.

    Curves that come out small are refitted under a heavier penalty. Context inputs start under a heavier one too,
    since they are many and mostly repeat other inputs.
    """
    rows = rows.merged()
    scaling = Scaling.from_rows(rows)
    columns, features = terms(scaling, KNOTS, rows.inputs), np.arange(scaling.size + 1)
    curve = np.append(features, np.tile(scaling.quantities, len(KNOTS)))
    is_context = np.append(np.isin(scaling.inputs, rows.context), False)
    start = penalties = options.penalty * np.where(is_context, CONTEXT_PENALTY, 1)[curve]
    for _ in progress.each(range(1 + REWEIGHTINGS)):
        weights = _regress(columns, scaling.size, rows, penalties)
        penalties = start * USUAL_SIZE / (np.sqrt(np.bincount(curve, weights**2))[curve] + LEAST_SIZE)
    return Curves(scaling, KNOTS, weights)


def _regress(columns: Floats, ones: int, rows: Rows, penalties: Floats | float) -> Floats:
    """Return a weight for each term. That of the term numbered `ones` is the intercept."""
    scales = np.broadcast_to(1 / np.sqrt(penalties * np.sqrt(rows.weights.sum())), len(columns))
    model = LogisticRegression(solver="newton-cholesky", tol=1e-5)
    weights = model.fit(columns.T * scales, rows.is_landslide, rows.weights).coef_[0] * scales
    weights[ones] += model.intercept_[0]
    return weights
