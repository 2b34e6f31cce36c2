"""ROC curves, the area under them, and its sampling error. Ties count as half."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, share_below

Z95 = NormalDist().inv_cdf(0.975)
CHANCE_VARIANCE = 1 / 12  # Of a placement, when scores are guesses.
# Each fold's landslides train the other folds' models, so the folds err together, the more so the fewer the landslides.
SHARED_ERROR = 15  # With this many, the variance is twice that of independent folds. Set on simulated inventories.
CURVE_STEPS = np.linspace(0, 1, 401)


class Scores(NamedTuple):
    """The scores that one model gives to landslides, and to the cells they are compared with."""

    landslides: Floats
    others: Floats

    @property
    def complete(self) -> bool:
        """Whether there are both landslides and others, as an AUC needs."""
        return bool(len(self.landslides) and len(self.others))

    def auc(self) -> float:
        """Return the area under the ROC curve: P(landslide > other) + P(landslide = other) / 2."""
        return float(share_below(self.landslides, self.others).mean())

    def placements(self) -> "Scores":
        """Return, for each sample, the share of the other side that it is rightly ranked against (DeLong 1988)."""
        return Scores(share_below(self.landslides, self.others), 1 - share_below(self.others, self.landslides))

    def rates(self) -> tuple[Floats, Floats, Floats]:
        """Return falling thresholds, and the shares of others and of landslides that score above each."""
        thresholds = np.append(np.union1d(*self)[::-1], -np.inf)
        landslides, others = (1 - np.searchsorted(np.sort(side), thresholds, "right") / len(side) for side in self)
        return thresholds, others, landslides

    def curve(self) -> Floats:
        """Return the ROC curve: the true positive rate at each false positive rate in `CURVE_STEPS`."""
        return np.interp(CURVE_STEPS, *self.rates()[1:])

    def best_threshold(self) -> float:
        """Return the threshold at which sensitivity + specificity is greatest (Youden's index)."""
        thresholds, others, landslides = self.rates()
        return float(thresholds[np.argmax((landslides - others)[:-1])])


def mean_auc(folds: Sequence[Scores]) -> float | None:
    """Return the mean AUC of the complete folds, if any. Their scores are not pooled, as their scales differ."""
    aucs = [fold.auc() for fold in folds if fold.complete]
    return float(np.mean(aucs)) if aucs else None


def mean_curve(folds: Sequence[Scores]) -> Floats | None:
    """Return the mean ROC curve of the complete folds, or None if there are none."""
    curves = [fold.curve() for fold in folds if fold.complete]
    return np.mean(curves, axis=0) if curves else None


def auc_interval(folds: Sequence[Scores]) -> tuple[float, float]:
    """Return the 95 % sampling interval of the mean fold AUC. It is built on the logit, to stay within 0 to 1."""
    auc = float(np.mean([fold.auc() for fold in folds]))
    error = _standard_error([fold.placements() for fold in folds])
    inner = np.clip(auc, min(error, 0.5), max(1 - error, 0.5))
    ends = np.log(inner / (1 - inner)) + np.array([-1, 1]) * Z95 * error / (inner * (1 - inner))
    low, high = (1 / (1 + np.exp(-ends))).tolist()
    return min(low, auc), max(high, auc)


def gain_interval(folds: Sequence[Scores], others: Sequence[Scores]) -> tuple[float, float]:
    """Return the 95 % interval of one mean fold AUC minus another, on the same samples."""
    pairs = [(ours.placements(), theirs.placements()) for ours, theirs in zip(folds, others, strict=True)]
    gains = [Scores(a.landslides - b.landslides, a.others - b.others) for a, b in pairs]
    gain, error = float(np.mean([fold.landslides.mean() for fold in gains])), _standard_error(gains)
    return gain - Z95 * error, gain + Z95 * error


def _standard_error(placements: Sequence[Scores]) -> float:
    """Return the standard error of the mean fold AUC.

    Each fold adds one sample's worth of the variance of all folds, so that one with few landslides does not look exact.
    """
    variance = 0.0
    for sides in zip(*placements, strict=True):
        counts = np.array([len(side) for side in sides])
        squares = np.array([side.var() for side in sides]) * counts
        pooled = (squares.sum() + CHANCE_VARIANCE) / ((counts - 1).sum() + 1)
        variance += ((squares + pooled) / counts**2).sum()
    if len(placements) > 1:
        variance *= 1 + SHARED_ERROR / sum(len(fold.landslides) for fold in placements)
    return float(np.sqrt(variance)) / len(placements)
