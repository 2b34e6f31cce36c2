"""The measures of a model's skill on the training samples or the test samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..common.arrays import Bools, Floats
from ..data.samples import Samples
from ..settings import SLOPING_DEGREES
from .confusion import Confusion
from .roc import Scores, mean_auc, mean_curve
from .sampling_error import Estimate


@dataclass(frozen=True)
class ScoredSamples:
    """Samples with the scores of one model."""

    samples: Samples
    score: Floats
    area_score: Floats  # Of a uniform sample of the ground that they come from.

    def sides(self, score: Floats | None = None, among: Bools | bool = True) -> Scores:
        """Divide the scores, or others given for these samples, into those of landslides and of stable ground.

        Only the samples that `among` selects are kept.
        """
        score = self.score if score is None else score
        is_landslide = self.samples.is_landslide
        return Scores(score[is_landslide & among], score[~is_landslide & among])


@dataclass(frozen=True)
class SlopeCheck:
    """A comparison with slope alone, and the AUC on sloping ground, as flat ground makes any model look good."""

    landslides: int  # That have a slope.
    alone_auc: float
    alone_curve: Floats | None
    gain_interval: tuple[float, float]
    sloping_auc: float | None

    @classmethod
    def from_slopes(cls, folds: Sequence[ScoredSamples], slopes: Sequence[Floats]) -> "SlopeCheck | None":
        """Measure on the samples whose slope is known. Return None if no fold has such samples of both labels."""
        usable = [(fold, slope, ~np.isnan(slope)) for fold, slope in zip(folds, slopes, strict=True)]
        usable = [(fold, slope, known) for fold, slope, known in usable if fold.sides(among=known).complete]
        alone = [fold.sides(slope, known) for fold, slope, known in usable]
        if (auc := mean_auc(alone)) is None:
            return None
        parts = ((fold.samples[known], fold.score[known], slope[known]) for fold, slope, known in usable)
        gain = Estimate.of_gain(*zip(*parts, strict=True)).interval
        sloping = mean_auc([fold.sides(among=slope >= SLOPING_DEGREES) for fold, slope, _ in usable])
        return cls(sum(len(fold.landslides) for fold in alone), auc, mean_curve(alone), gain, sloping)


@dataclass(frozen=True)
class Skill:
    """The scored samples of each fold, and the measures that follow from them."""

    folds: Sequence[ScoredSamples]  # Each holds landslides and stable cells.
    confusion: Confusion
    is_index: bool
    slope: SlopeCheck | None = None

    @property
    def sides(self) -> list[Scores]:
        """The scores of each fold's landslides and stable samples."""
        return [fold.sides() for fold in self.folds]

    @property
    def fold_auc(self) -> list[float]:
        """The AUC of each fold."""
        return [fold.auc() for fold in self.sides]

    @property
    def auc(self) -> float:
        """The mean of the folds' AUCs."""
        return float(np.mean(self.fold_auc))

    @cached_property
    def estimate(self) -> Estimate:
        """The AUC with its standard error."""
        return Estimate.of_auc([fold.samples for fold in self.folds], [fold.score for fold in self.folds])

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % sampling interval of the AUC."""
        return self.estimate.logit_interval

    @property
    def against_area(self) -> list[Scores]:
        """The scores of each fold's landslides and of its whole area, for success- and prediction-rate curves."""
        return [Scores(fold.sides().landslides, fold.area_score) for fold in self.folds]

    @property
    def rmse(self) -> float | None:
        """The root mean squared error against 1 and 0, with both labels weighed equally. An index has none."""
        if self.is_index:
            return None
        landslides, others = (np.concatenate(side).astype(float) for side in zip(*self.sides, strict=True))
        return float(np.sqrt((np.mean((1 - landslides) ** 2) + np.mean(others**2)) / 2))

    def to_record(self) -> dict[str, Any]:
        """Return all the measures as JSON data."""
        return {
            "auc": self.auc,
            "auc_ci": self.interval,
            "design_effect": self.estimate.design_effect,
            "fold_auc": self.fold_auc,
            "rate_auc": mean_auc(self.against_area),
            "slope_only_auc": self.slope and self.slope.alone_auc,
            "gain_over_slope_ci": self.slope and self.slope.gain_interval,
            "sloping_ground_auc": self.slope and self.slope.sloping_auc,
            **self.confusion._asdict(),
            **self.confusion.balanced().measures(),
            "rmse": self.rmse,
            "unweighted": self.confusion.measures(),
        }
