"""Survey bias: how likely a landslide was to be recorded, from the factors that describe where people looked.

Ground is kept at random with that chance. What is kept is as accessible as the landslides are, so a model can no longer
tell the two apart by access, and a test does not reward it for that (Phillips et al. 2009).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Bools, Floats, Ints, scramble, weighted_quantiles
from ..common.text import folded
from .factor import Factor, Kind
from .factor_classes import FactorClasses
from .samples import Samples

STRATA = 10  # Of a quantity,
PER_STRATUM = 10  # or fewer, so that they hold this many landslides in the mean.
PRIOR = 0.5  # Landslides that are added to the found and the expected, so that a tiny stratum stays near neutral.
RAKINGS = 4  # Rounds over several factors, since roads and paths may lie on the same ground.


def usual_value(factor: Factor, values: Floats) -> float:
    """Return the median of a quantity's values, or the commonest of another factor's."""
    if factor.kind is not Kind.CATEGORICAL:
        return float(np.sort(values)[(len(values) - 1) // 2])
    codes, counts = np.unique(values, return_counts=True)
    return float(codes[counts.argmax()])


def held_constant(factors: Sequence[Factor], names: Sequence[str], landslides: Samples) -> list[Factor]:
    """Return the factors, with the named ones held at the value that is usual where landslides were recorded."""
    held = set(map(folded, names))
    return [
        replace(factor, held_at=usual_value(factor, values)) if folded(factor.name) in held else factor
        for factor, values in zip(factors, landslides.values, strict=True)
    ]


@dataclass(frozen=True)
class SurveyEffort:
    """The chance that ground is kept: a product of one rate for each held factor. With none, all ground is kept."""

    strata: dict[int, FactorClasses]  # By the row of the factor.
    rates: dict[int, Floats]
    seed: int

    @classmethod
    def estimate(cls, factors: Sequence[Factor], landslides: Samples, ground: Samples, seed: int) -> "SurveyEffort":
        """Find the rates under which the ground is spread over each held factor as the landslides are."""
        held = [row for row, factor in enumerate(factors) if factor.held_at is not None and len(ground)]
        strata = {row: _strata(factors[row], landslides.values[row], ground.values[row]) for row in held}
        effort = cls(strata, {row: np.ones(own.size + 1) for row, own in strata.items()}, seed)
        for row in held * (RAKINGS if len(held) > 1 else 1):
            own, rates = strata[row], effort.rates[row]
            found = np.bincount(own.index(landslides.values[row]), minlength=len(rates))
            kept = np.bincount(own.index(ground.values[row]), effort._chance(ground.values), len(rates))
            rates *= (found + PRIOR) / (kept / kept.sum() * len(landslides) + PRIOR)
        if held:
            effort.rates[held[0]] /= effort._chance(ground.values).max()
        return effort

    def keeps(self, ids: Ints, values: Floats | Mapping[int, Floats]) -> Bools | bool:
        """Return which pieces of ground are kept. `values` has those of each held factor under its row."""
        return scramble(ids, salt=2**33 + self.seed) / 2**64 < self._chance(values) if self.rates else True

    def thinned(self, samples: Samples) -> Samples:
        """Return the samples that are kept."""
        return samples[np.asarray(self.keeps(samples.id, samples.values))] if self.rates else samples

    def _chance(self, values: Floats | Mapping[int, Floats]) -> Floats:
        return np.prod([self.rates[row][own.index(values[row])] for row, own in self.strata.items()], axis=0)


def _strata(factor: Factor, landslides: Floats, ground: Floats) -> FactorClasses:
    """Cut a quantity finely wherever the landslides or the ground crowd."""
    if factor.kind is not Kind.CONTINUOUS:
        return FactorClasses(factor)
    count = min(max(len(landslides) // PER_STRATUM, 3), STRATA)
    weights = np.repeat([1 / len(landslides), 1 / len(ground)], [len(landslides), len(ground)])
    breaks = weighted_quantiles(np.append(landslides, ground), weights, np.arange(1, count) / count)
    return FactorClasses(factor, tuple(np.unique(breaks).tolist()))
