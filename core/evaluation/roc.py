"""ROC curves, and the area under them. Ties count as half."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, share_below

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
