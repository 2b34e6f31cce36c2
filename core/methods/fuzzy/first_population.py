"""The first population: half from fuzzy c-means clusters of each class, half at random."""

import numpy as np
from skfuzzy.cluster import cmeans

from ...common.arrays import Floats
from ..learning.rows import Rows
from .population import Population
from .variation import Variation

CLUSTERED_ROWS = 300
FUZZINESS = 1.5  # With the usual 2, clusters of many factors all fall on the mean.


def first_population(rows: Rows, size: int, max_rules: int, variation: Variation) -> Population:
    """Make the first rule bases.

    Each rule describes one point of its outcome, by the inputs on which that point is least like the other outcome.
    """
    generator, usable = variation.generator, variation.usable
    centres, widths = variation.limits.even_sets()
    is_high = np.tile(np.arange(max_rules) % 2 == 1, (size, 1))
    samples = [_sample(rows[rows.is_landslide == side], generator) for side in (False, True)]
    spread = np.hstack(samples).std(axis=1) + 1e-6
    points, contrast = np.empty((2, size, max_rules, len(centres)))
    for side, sample in enumerate(samples):
        shape = points[:, side::2].shape[:2]
        clusters = _clusters(sample, (max_rules + 1) // 2, generator)
        points[:, side::2] = clusters[generator.integers(len(clusters), size=shape)]
        points[size // 2 :, side::2] = generator.random((size - size // 2, shape[1], len(centres)))
        contrast[:, side::2] = (points[:, side::2] - samples[1 - side].mean(axis=1)) / spread

    # From 2 rules to the most, each of 1 term to the most.
    lengths = generator.integers(1, min(variation.max_terms, len(usable)) + 1, (size, max_rules))
    lengths[np.arange(max_rules) >= 2 + np.arange(size)[:, None] % (max_rules - 1)] = 0
    relevance = np.abs(contrast[..., usable]) * generator.uniform(0.5, 1, (size, max_rules, len(usable)))
    is_named = np.argsort(np.argsort(-relevance)) < lengths[..., None]
    pushed = points + 2 * contrast * spread  # Away from the other outcome, which may share the point's nearest set.
    nearest = (pushed[..., None] > (centres[:, 1:] + centres[:, :-1]) / 2).sum(axis=-1)
    terms = np.zeros(points.shape, np.int8)
    terms[..., usable] = is_named * (1 + nearest[..., usable])
    centres, widths = np.tile(centres, (size, 1, 1)), np.tile(widths, (size, 1, 1))
    return Population(centres, widths, terms, is_high, variation.operators(size))


def _sample(rows: Rows, generator: np.random.Generator) -> Floats:
    """Draw rows in proportion to their weights, since c-means takes no weights."""
    return rows.inputs[:, generator.choice(len(rows), CLUSTERED_ROWS, p=rows.weights / rows.weights.sum())]


def _clusters(sample: Floats, count: int, generator: np.random.Generator) -> Floats:
    # Without `init`, scikit-fuzzy draws from NumPy's global generator.
    return cmeans(sample, count, FUZZINESS, error=0.01, maxiter=15, init=generator.random((count, sample.shape[1])))[0]
