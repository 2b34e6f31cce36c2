"""The plain mean of unlike methods. It learns no weights: with few landslides, they would only add noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...common.arrays import Floats, finite_numbers
from ...data.factor import Factor
from ...data.training import TrainingSet
from ..families import SINGLE_METHODS
from ..method import Method
from ..scorer import Scorer

SHARES = np.linspace(0, 1, 101)


class Member(NamedTuple):
    method: Method
    scorer: Scorer
    percentiles: Floats  # Of an index on stable ground, which put it on a scale of 0 to 1. Others have none.

    def score(self, values: Floats) -> Floats:
        scores = self.scorer.score(values)
        return np.interp(scores, self.percentiles, SHARES) if self.scorer.is_index else scores


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[Member]

    is_index: ClassVar[bool] = False

    @property
    def counts_cells(self) -> bool:
        return any(member.scorer.counts_cells for member in self.members)

    @classmethod
    def from_members(cls, fitted: Sequence[tuple[Method, Scorer]], training: TrainingSet) -> "Ensemble":
        def percentiles(scorer: Scorer) -> Floats:
            return (
                np.quantile(scorer.score(training.stable_samples().values), SHARES) if scorer.is_index else SHARES[:0]
            )

        return cls([Member(method, scorer, percentiles(scorer)) for method, scorer in fitted])

    def score(self, values: Floats) -> Floats:
        total = np.zeros(values.shape[1], np.float32)
        for member in self.members:
            total += member.score(values)
        return total / len(self.members)

    def to_record(self) -> dict[str, Any]:
        return {
            "members": [
                {"method": method.id, "scorer": scorer.to_record(), "percentiles": percentiles.tolist()}
                for method, scorer, percentiles in self.members
            ]
        }

    @classmethod
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor]) -> "Ensemble":
        if not 0 < len(record["members"]) <= len(SINGLE_METHODS):
            raise ValueError("the number of members is impossible")
        return cls([_read_member(entry, factors) for entry in record["members"]])


def _read_member(record: dict[str, Any], factors: Sequence[Factor]) -> Member:
    method, percentiles = SINGLE_METHODS[record["method"]], finite_numbers(record["percentiles"], rising=True)
    scorer = method.options.read(record["scorer"], factors)
    if len(percentiles) != len(SHARES) * scorer.is_index:
        raise ValueError("a member's scale is not whole")
    return Member(method, scorer, percentiles)
