"""The ways to cut a set of rows in two, and what each costs.

A weight is a complex number here: real for a landslide and imaginary for stable ground. One sum then adds up both
classes, and one pass over the sorted rows gives the cost of every split.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Bools, Floats, Ints
from ..learning.rows import Rows
from .tree import Condition

Weights: TypeAlias = NDArray[np.complex128]

ONE_EACH = 1 + 1j  # Added to the weight of any set, so that a class without rows gives a finite value.


@dataclass(frozen=True)
class CandidateSplits:
    """The possible splits of some rows of a table. The table is sorted once, and subsets inherit its order."""

    inputs: Floats  # Of the whole table, like the next two.
    is_landslide: Bools
    levels: dict[int, Floats]  # The codes to split on, for each nominal input.
    gap: float  # Neighbouring values need to be further apart than this to have a threshold between them.
    order: Ints  # By (input, rank): the rows of the set.

    @classmethod
    def from_rows(cls, rows: Rows, gap: float) -> "CandidateSplits":
        """Sort the rows by each input, and list the codes of the nominal inputs."""
        inputs = np.ascontiguousarray(rows.inputs)
        levels = {input: np.unique(inputs[input]) for input in np.flatnonzero(rows.is_categorical).tolist()}
        offered = {input: codes[:1] if len(codes) == 2 else codes for input, codes in levels.items()}
        # Equal values keep their order, so that sums round alike on every processor.
        return cls(inputs, rows.is_landslide, offered, gap, inputs.argsort(axis=1, kind="stable"))

    def within(self, chosen: Bools) -> "CandidateSplits":
        """Return the splits of those rows that a mask over the whole table selects."""
        kept = self.order.compress(chosen.take(self.order).ravel())
        return replace(self, order=kept.reshape(len(self.order), -1))

    def costs(self, weights: Weights) -> Floats:
        """Return half of what each split's two sides add to Z: the sum over both of √((W₊ + 1)(W₋ + 1))."""
        starts, stops = self._ranges
        sums = np.empty(self.order.size + 1, complex)
        sums[0] = 0
        weights.take(self.order.ravel(), out=sums[1:], mode="wrap")
        sums.cumsum(out=sums)
        side = sums.take(stops)
        side -= sums.take(starts)
        side += ONE_EACH
        costs = np.sqrt(side.real * side.imag)
        np.subtract(sums[self.order.shape[1]] + 2 * ONE_EACH, side, out=side)
        costs += np.sqrt(side.real * side.imag)
        return costs

    def condition(self, cut: int) -> Condition:
        """Return the condition of the split at this position in `costs`."""
        for input, codes in self.levels.items():
            if cut < len(codes):
                return Condition(input, True, float(codes[cut]))
            cut -= len(codes)
        stops = self._ranges[1][sum(map(len, self.levels.values())) :]
        input, rank = divmod(int(stops[cut]), self.order.shape[1])
        below, above = self.inputs[input, self.order[input, rank - 1 : rank + 1]].tolist()
        return Condition(input, False, below / 2 + above / 2)

    @cached_property
    def _ranges(self) -> tuple[Ints, Ints]:
        """The start and stop of each split's yes side in the flattened order. Nominal splits come first."""
        count, size = self.order.shape
        values = self.inputs.take(self.order + self.inputs.shape[1] * np.arange(count)[:, None])
        offered = np.zeros((count, size), bool)  # Just before each rank.
        np.greater(values[:, 1:] - values[:, :-1], self.gap, out=offered[:, 1:])
        # Z is concave along a run of one class, so a threshold with such a row and a threshold on each side never wins.
        classes = self.is_landslide.take(self.order)
        offered[:, 1:-1] &= ~(offered[:, :-2] & offered[:, 2:] & (classes[:, :-2] == classes[:, 1:-1]))
        starts, stops = [], []
        for input, codes in self.levels.items():
            offered[input] = False
            starts.append(input * size + values[input].searchsorted(codes, "left"))
            stops.append(input * size + values[input].searchsorted(codes, "right"))
        thresholds = np.flatnonzero(offered)
        return np.concatenate([*starts, thresholds // size * size]), np.concatenate([*stops, thresholds])
