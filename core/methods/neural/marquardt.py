"""Levenberg–Marquardt (Hagan and Menhaj 1994)."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from ...common.arrays import Floats, logistic
from ..swarms.convergence import Best
from .loss import CACHED_VALUES, Loss
from .network import Shape

FIRST_DAMPING, LEAST_DAMPING, MOST_DAMPING = 1e-2, 1e-9, 1e3


def jacobian(shape: Shape, weights: Floats, features: Floats) -> tuple[Floats, Floats]:
    """Return the scores, and their derivatives by (weight, row)."""
    hidden, log_odds = shape.forward(weights, features)
    scores = logistic(log_odds)
    slope = scores * (1 - scores)
    derivatives = np.empty((shape.size, len(scores)), features.dtype)
    neurons = derivatives[:-1].reshape(shape.neurons, shape.features + 1, -1)
    through = shape.parts(weights)[1][:, None] * (1 - hidden**2) * slope
    np.multiply(through[:, None], features, out=neurons[:, :-1])
    neurons[:, -1], derivatives[-1] = hidden * slope, slope
    return scores, derivatives


def levenberg_marquardt(loss: Loss, weights: Floats) -> Iterator[Best]:
    """Yield the weights after each step w ← w − (JᵀJ + damping·I)⁻¹·Jᵀr, where J and r include the decay.

    Once no step lowers the loss, the last weights are repeated without end.
    """
    [cost], damping = loss(weights[None]), FIRST_DAMPING
    while damping < MOST_DAMPING:
        curvature, gradient = _normal_equations(loss, weights)
        while damping < MOST_DAMPING:
            step = np.linalg.solve(curvature + damping * np.eye(len(weights)), gradient)
            candidate = (weights - step).astype(weights.dtype)
            if (candidate_cost := loss(candidate[None])[0]) < cost:
                weights, cost, damping = candidate, candidate_cost, max(damping / 5, LEAST_DAMPING)
                break
            damping *= 5
        yield Best(weights, cost)
    yield from repeat(Best(weights, cost))


def _normal_equations(loss: Loss, weights: Floats) -> tuple[Floats, Floats]:
    decay = np.append(np.full(len(weights) - 1, loss.decay), 0)
    curvature, gradient = np.diag(decay), decay * (weights - loss.rest)
    width = max(512, 2 * CACHED_VALUES // len(weights))
    for first in range(0, len(loss.signs), width):
        rows = slice(first, first + width)
        scores, derivatives = jacobian(loss.shape, weights, loss.features[:, rows])
        roots = np.sqrt(loss.shares[rows])
        derivatives *= roots
        curvature += derivatives @ derivatives.T
        gradient += derivatives @ (roots * (scores - (loss.signs[rows] > 0)))
    return curvature, gradient
