"""Tests of whether maps differ. All work on ranks, so a rising transformation of a map changes none of them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from ..common.arrays import Floats
from .roc import Scores

LEVEL = 0.05
NEGLIGIBLE = 0.002  # Placements this close differ only where Float32 has rounded two scores into one.


@dataclass(frozen=True)
class Pair:
    """DeLong's and Wilcoxon's tests of two maps. A positive z favours the first, and the p values are two-sided."""

    first: str
    second: str
    auc_gain: float
    delong_z: float
    delong_p: float
    delong_p_holm: float
    wilcoxon_z: float
    wilcoxon_p: float
    wilcoxon_p_holm: float


@dataclass(frozen=True)
class SignificanceTests:
    """Friedman's test of all the maps, and the tests of each pair.

    A landslide's loss on a map is the share of its fold's stable cells that score above it. Friedman's and Wilcoxon's
    tests take landslides alone, as the losses of stable cells would repeat theirs.
    """

    mean_ranks: dict[str, float]  # 1 is the best.
    chi2: float
    p: float
    pairs: Sequence[Pair]

    @classmethod
    def from_scores(cls, maps: Mapping[str, Sequence[Scores]]) -> "SignificanceTests":
        """Run the tests on each map's scores of the same samples, given fold by fold."""
        placed: dict[str, list[Scores]] = {}
        for name, folds in maps.items():
            own = [fold.placements() for fold in folds]
            placed[name] = next((other for other in placed.values() if _alike(own, other)), own)
        losses = {name: 1 - np.concatenate([fold.landslides for fold in folds]) for name, folds in placed.items()}
        ranks = stats.rankdata(list(losses.values()), axis=0)
        names = list(combinations(maps, 2))
        gains, delong = zip(*(_delong(placed[first], placed[second]) for first, second in names), strict=True)
        wilcoxon = [_wilcoxon(losses[second] - losses[first]) for first, second in names]
        columns = zip(names, gains, *_with_p(delong), *_with_p(wilcoxon), strict=True)
        chi2 = _friedman(ranks)
        mean_ranks = dict(zip(maps, ranks.mean(axis=1).tolist(), strict=True))
        pairs = [Pair(*both, *row) for both, *row in columns]
        return cls(mean_ranks, chi2, float(stats.chi2.sf(chi2, len(maps) - 1)), pairs)

    def verdict(self, name: str, other: str) -> int:
        """Return 1 if the AUC of `name` is significantly above that of `other`, −1 if it is below, or else 0."""
        [pair] = (pair for pair in self.pairs if {pair.first, pair.second} == {name, other})
        return int(np.sign(pair.auc_gain)) * (1 if pair.first == name else -1) * (pair.delong_p_holm < LEVEL)

    def to_record(self) -> dict[str, Any]:
        """Return the results as JSON data."""
        friedman = {"chi2": self.chi2, "p": self.p, "mean_ranks": self.mean_ranks}
        return {"friedman": friedman, "pairs": [asdict(pair) for pair in self.pairs]}


def holm(p: Floats) -> Floats:
    """Adjust p values by Holm's method: the running maximum of (n − i + 1) times the i-th smallest, capped at 1."""
    order = np.argsort(p)
    return np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)[np.argsort(order)]


def _alike(folds: Sequence[Scores], others: Sequence[Scores]) -> bool:
    return all(np.abs(a.landslides - b.landslides).max() < NEGLIGIBLE for a, b in zip(folds, others, strict=True))


def _with_p(z: Sequence[float]) -> tuple[Sequence[float], list[float], list[float]]:
    p = 2 * stats.norm.sf(np.abs(z))
    return z, p.tolist(), holm(p).tolist()


def _friedman(ranks: Floats) -> float:
    """Return Friedman's χ², corrected for ties. SciPy's refuses two maps, for which this is the sign test."""
    centred = ranks - ranks.mean()
    spread = (centred**2).sum()
    return float((len(ranks) - 1) * (centred.sum(axis=1) ** 2).sum() / spread) if spread else 0.0


def _wilcoxon(gains: Floats) -> float:
    gains = gains.round(12)  # Equal shares must tie, whatever their rounding.
    return float(stats.wilcoxon(gains, alternative="greater", method="approx").zstatistic) if gains.any() else 0.0


def _delong(folds: Sequence[Scores], others: Sequence[Scores]) -> tuple[float, float]:
    """Return the gain in mean fold AUC and its z, from placements (DeLong, DeLong and Clarke-Pearson 1988)."""
    sides = [[a[side] - b[side] for a, b in zip(folds, others, strict=True)] for side in (0, 1)]
    gain, variance = float(np.mean([part.mean() for part in sides[0]])), 0.0
    for parts in sides:
        pooled = np.concatenate(parts)
        # A lone sample has no spread of its own. It takes that of all folds, or else the widest possible.
        borrowed = pooled.var(ddof=1) if len(pooled) > 1 else 1
        variance += sum((part.var(ddof=1) if len(part) > 1 else borrowed) / len(part) for part in parts)
    return gain, gain * len(folds) / max(float(np.sqrt(variance)), 1e-9)
