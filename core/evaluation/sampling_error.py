"""The one standard error that serves the interval of an AUC, the gain over slope and the comparison of maps.

It is DeLong's, widened for two kinds of dependence: samples that lie in clusters, and folds that train each other's
models.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, logistic, share_below
from ..data.samples import Samples
from .design_effect import RankedFold, design_effect

Z95 = NormalDist().inv_cdf(0.975)
CHANCE_VARIANCE = 1 / 12  # Of a placement, when scores are guesses.
# Folds that train each other's models err together. That doubles the variance where there is nothing to learn, and
# matters less the clearer the signal is. At this z², it adds half. Set on simulated inventories.
SHARED_ERROR = 25


class Estimate(NamedTuple):
    """A mean over folds of an AUC, or of the difference between two, with its standard error."""

    value: float
    error: float
    design_effect: float  # How many of the landslides are worth one independent one.
    shared_error: float  # How many times the folds' shared training raises the variance.

    @classmethod
    def of_auc(cls, samples: Sequence[Samples], scores: Sequence[Floats]) -> "Estimate":
        """Estimate the mean AUC from each fold's samples and their scores."""
        return cls._of_contrast(samples, [scores], np.array([1]))

    @classmethod
    def of_gain(cls, samples: Sequence[Samples], scores: Sequence[Floats], others: Sequence[Floats]) -> "Estimate":
        """Estimate the mean AUC of `scores` minus that of `others`, on the same samples."""
        return cls._of_contrast(samples, [scores, others], np.array([1, -1]))

    @classmethod
    def _of_contrast(cls, samples: Sequence[Samples], maps: Sequence[Sequence[Floats]], signs: Ints) -> "Estimate":
        landslides, stable, ranked = [], [], []
        for own, scores in zip(samples, zip(*maps, strict=True), strict=True):
            label = own.is_landslide
            ranks = np.array([share_below(score, score[~label]) for score in scores])
            ranked.append(RankedFold(own, signs @ ranks, ranks))
            landslides.append(ranked[-1].terms[label])
            stable.append(signs @ np.array([share_below(score[~label], score[label]) for score in scores]))
        value, effect = float(np.mean([fold.mean() for fold in landslides])), design_effect(ranked)
        variance = _variance_of_mean(landslides, effect) + _variance_of_mean(stable, 1)
        shared = 1 + (len(samples) > 1) * SHARED_ERROR / (SHARED_ERROR + (value - signs.sum() / 2) ** 2 / variance)
        return cls(value, float(variance * shared) ** 0.5, effect, float(shared))

    @property
    def inflation(self) -> float:
        """How many times the variance is that of independent landslides."""
        return self.design_effect * self.shared_error

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % interval of a difference."""
        return self.value - Z95 * self.error, self.value + Z95 * self.error

    @property
    def logit_interval(self) -> tuple[float, float]:
        """The 95 % interval of an AUC. It is built on the logit, to stay within 0 to 1."""
        inner = np.clip(self.value, min(self.error, 0.5), max(1 - self.error, 0.5))
        ends = np.log(inner / (1 - inner)) + np.array([-1, 1]) * Z95 * self.error / (inner * (1 - inner))
        low, high = logistic(ends).tolist()
        return min(low, self.value), max(high, self.value)


def _variance_of_mean(folds: Sequence[Floats], design_effect: float) -> float:
    """Return the variance of the mean of the folds' means, for one side.

    Each fold adds one sample's worth of the variance of all folds, so that one with few landslides does not look exact.
    """
    counts = np.maximum(np.array([len(fold) for fold in folds]) / design_effect, 1)
    squares = np.array([fold.var() for fold in folds]) * counts
    pooled = (squares.sum() + CHANCE_VARIANCE) / ((counts - 1).sum() + 1)
    return float(((squares + pooled) / counts**2).sum()) / len(folds) ** 2
