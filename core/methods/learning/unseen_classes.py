"""Neutral evidence for a class that training never saw: the mean score over the classes that it did see.

A tree would otherwise treat it like the classes that it never splits on.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, finite_numbers, weighted_quantiles
from ...data.factor import Factor, Kind
from ...data.factor_classes import FactorClasses
from ...settings import MAX_CODES
from .encoders import Input, Transform
from .rows import Rows

STAND_INS = 32  # However many classes and factors there are, a cell is scored at most so often.


class Seen(NamedTuple):
    """The codes of one input that occurred in training, with their shares."""

    codes: Floats
    shares: Floats  # Of the training weight.

    def lacks(self, values: Floats) -> Bools:
        """Return whether each value is a code that training never saw."""
        return FactorClasses(Factor("", Kind.CATEGORICAL, codes=tuple(self.codes.tolist()))).lacks(values)

    def stand_ins(self, input: int) -> Floats:
        """Return codes in proportion to their shares. Each input has its own order, so that they pair up evenly."""
        order = np.random.default_rng(input).permutation(STAND_INS)
        return weighted_quantiles(self.codes, self.shares, (order + 0.5) / STAND_INS)


@dataclass(frozen=True)
class SeenClasses:
    """The codes that training saw, for each categorical input."""

    by_input: Mapping[int, Seen] = field(default_factory=dict)

    @classmethod
    def from_rows(cls, rows: Rows) -> "SeenClasses":
        """Collect the codes of each categorical input, with their shares of the weight."""
        found = {}
        for input in np.flatnonzero(rows.is_categorical).tolist():
            codes, which = np.unique(rows.inputs[input], return_inverse=True)
            found[input] = Seen(codes, np.bincount(which, rows.weights) / rows.weights.sum())
        return cls(found)

    def predict(self, predict: Callable[[Floats], Floats], inputs: Floats) -> Floats:
        """Score with `predict`, and give a row with an unseen code the mean score over its stand-ins."""
        scores, numbers = predict(inputs), np.array(list(self.by_input), int)
        unseen = np.array([seen.lacks(inputs[input]) for input, seen in self.by_input.items()])
        waiting = np.flatnonzero(unseen.any(axis=0)) if unseen.any() else numbers[:0]
        while len(waiting):  # Cells that lack the same inputs, in turn.
            lacking = unseen[:, waiting[0]]
            alike = (unseen[:, waiting] == lacking[:, None]).all(axis=0)
            scores[waiting[alike]] = self._mean(predict, inputs.take(waiting[alike], axis=1), numbers[lacking].tolist())
            waiting = waiting[~alike]
        return scores

    def _mean(self, predict: Callable[[Floats], Floats], inputs: Floats, lacking: list[int]) -> Floats:
        stand_ins = np.column_stack([self.by_input[input].stand_ins(input) for input in lacking])
        total = np.zeros(inputs.shape[1])
        for codes, count in zip(*np.unique(stand_ins, axis=0, return_counts=True), strict=True):
            inputs[lacking] = codes[:, None]
            total += predict(inputs).astype(float) * count
        return total / STAND_INS

    def to_record(self) -> list[dict[str, Any]]:
        """Return each input's codes and shares as JSON data."""
        return [{"codes": seen.codes.tolist(), "shares": seen.shares.tolist()} for seen in self.by_input.values()]

    @classmethod
    def from_record(cls, record: list[dict[str, Any]] | None, inputs: Sequence[Input]) -> "SeenClasses":
        """Rebuild the seen classes. Without a record, a factor's classes have equal shares."""
        coded = {number: given.factor.codes for number, given in enumerate(inputs) if given.transform is Transform.CODE}
        entries = record or [{"codes": list(codes), "shares": [1] * len(codes)} for codes in coded.values()]
        found = [Seen(finite_numbers(e["codes"], rising=True), finite_numbers(e["shares"])) for e in entries]
        if not all(0 < len(codes) == len(shares) <= MAX_CODES and shares.min() > 0 for codes, shares in found):
            raise ValueError("the classes do not match their shares")
        return cls(dict(zip(coded, found, strict=True)))
