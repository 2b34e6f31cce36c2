"""All the measures of one side, training or test, over its folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..common.arrays import Bools, Floats
from ..data.samples import Samples
from ..settings import SLOPING_DEGREES
from .confusion import Confusion
from .roc import Scores, auc_interval, gain_interval, mean_auc, mean_curve


@dataclass(frozen=True)
class ScoredSamples:
    """Samples with the scores of one model."""

    samples: Samples
    score: Floats
    area_score: Floats  # Of a uniform sample of the ground that they come from.

    def sides(self, score: Floats | None = None, among: Bools | bool = True) -> Scores:
        score = self.score if score is None else score
        is_landslide = self.samples.is_landslide
        return Scores(score[is_landslide & among], score[~is_landslide & among])


@dataclass(frozen=True)
class SlopeCheck:
    """Flat ground makes any model look good. These show what is left without it."""

    landslides: int  # That have a slope.
    alone_auc: float
    alone_curve: Floats | None
    gain_interval: tuple[float, float]
    sloping_auc: float | None

    @classmethod
    def from_slopes(cls, folds: Sequence[ScoredSamples], slopes: Sequence[Floats]) -> "SlopeCheck | None":
        pairs = [(fold, slope, ~np.isnan(slope)) for fold, slope in zip(folds, slopes, strict=True)]
        pairs = [(fold, slope, known) for fold, slope, known in pairs if fold.sides(among=known).complete]
        alone = [fold.sides(slope, known) for fold, slope, known in pairs]
        if (auc := mean_auc(alone)) is None:
            return None
        gain = gain_interval([fold.sides(among=known) for fold, _, known in pairs], alone)
        sloping = mean_auc([fold.sides(among=slope >= SLOPING_DEGREES) for fold, slope, _ in pairs])
        return cls(sum(len(fold.landslides) for fold in alone), auc, mean_curve(alone), gain, sloping)


@dataclass(frozen=True)
class Skill:
    folds: Sequence[ScoredSamples]  # Each holds landslides and stable cells.
    confusion: Confusion
    is_index: bool
    slope: SlopeCheck | None = None

    @property
    def sides(self) -> list[Scores]:
        return [fold.sides() for fold in self.folds]

    @property
    def fold_auc(self) -> list[float]:
        return [fold.auc() for fold in self.sides]

    @property
    def auc(self) -> float:
        return float(np.mean(self.fold_auc))

    @property
    def interval(self) -> tuple[float, float]:
        return auc_interval(self.sides)

    @property
    def against_area(self) -> list[Scores]:
        """For success- and prediction-rate curves."""
        return [Scores(fold.sides().landslides, fold.area_score) for fold in self.folds]

    @property
    def rmse(self) -> float | None:
        if self.is_index:
            return None
        landslides, others = (np.concatenate(side).astype(float) for side in zip(*self.sides, strict=True))
        return float(np.sqrt((np.mean((1 - landslides) ** 2) + np.mean(others**2)) / 2))

    def to_record(self) -> dict[str, Any]:
        return {
            "auc": self.auc,
            "auc_ci": self.interval,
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
