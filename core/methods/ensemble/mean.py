"""The plain mean of unlike methods. It learns no weights: with few landslides, they would only add noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from headscarp.core.common.arrays import Floats, finite_numbers
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor
from headscarp.core.data.training import TrainingSet
from headscarp.core.methods.ensemble import SINGLE_METHODS
from headscarp.core.methods.method import ConfiguredMethod, Method
from headscarp.core.methods.scorer import Scorer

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

    @staticmethod
    def plans(configured: ConfiguredMethod) -> list[ConfiguredMethod]:
        """Each member has its own defaults."""
        return [
            method.configured(configured.settings)
            for id, method in SINGLE_METHODS.items()
            if id in configured.options.methods
        ]

    @classmethod
    def fit(cls, training: TrainingSet, configured: ConfiguredMethod, progress: Progress) -> "Ensemble":
        plans = cls.plans(configured)
        steps = zip(plans, progress.split(*[1] * len(plans)), strict=True)
        return cls.from_members([(member.method, member.fit(training, step)) for member, step in steps], training)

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
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor], method: Method) -> "Ensemble":
        if not 0 < len(record["members"]) <= len(SINGLE_METHODS):
            raise ValueError("the number of members is impossible")
        return cls([_read_member(entry, factors) for entry in record["members"]])


def _read_member(record: dict[str, Any], factors: Sequence[Factor]) -> Member:
    method, percentiles = SINGLE_METHODS[record["method"]], finite_numbers(record["percentiles"], rising=True)
    scorer = method.load().from_record(record["scorer"], factors, method)
    if len(percentiles) != len(SHARES) * scorer.is_index:
        raise ValueError("a member's scale is not whole")
    return Member(method, scorer, percentiles)
