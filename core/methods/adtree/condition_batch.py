"""The evaluation of many trees' conditions at once."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ...common.arrays import Bools, Floats
from .tree import Condition, Tree


class ConditionBatch:
    """The conditions of several trees. One that they share is evaluated only once."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        conditions = sorted({condition for tree in trees for condition in tree.conditions})
        places = {condition: place for place, condition in enumerate(conditions)}
        self._size = len(conditions) + 1  # The last is always false. It fills up the smaller trees.
        self._places = np.full((max(len(tree.conditions) for tree in trees), len(trees)), self._size - 1)
        for column, tree in zip(self._places.T, trees, strict=True):
            column[: len(tree.conditions)] = [places[condition] for condition in tree.conditions]
        self._groups = [_Group(list(group)) for _, group in groupby(conditions, lambda condition: condition[:2])]

    def evaluate(self, inputs: Floats) -> Bools:
        """Return whether each condition holds, by (a tree's condition, tree, row)."""
        answers, start = np.empty((self._size, inputs.shape[1]), bool), 0
        for group in self._groups:
            values = np.ascontiguousarray(inputs[group.input])
            marks = group.single if values.dtype == np.float32 else group.double
            group.compare(values, marks, out=answers[start : start + len(marks)])
            start += len(marks)
        answers[-1] = False
        return answers.take(self._places, axis=0)


class _Group:
    """The conditions of one kind on one input."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self.input, is_nominal, _ = conditions[0]
        self.compare = np.equal if is_nominal else np.less
        self.double = np.array([[condition.value] for condition in conditions])
        # Float32 inputs must give the same results, so a threshold is rounded up, and an inexact code matches nothing.
        with np.errstate(over="ignore"):
            nearest = self.double.astype(np.float32)
            above = np.where(nearest < self.double, np.nextafter(nearest, np.float32(np.inf)), nearest)
        self.single = np.where(nearest == self.double, nearest, np.float32(np.nan)) if is_nominal else above
