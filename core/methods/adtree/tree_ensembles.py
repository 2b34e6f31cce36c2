"""Three ways to make one score of several trees. A single tree is an average of one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...common.arrays import Floats, finite_numbers, logistic
from .bits import packed, patterns
from .condition_batch import ConditionBatch
from .options import MAX_MEMBERS
from .tree import Tree

TABLE_CONDITIONS = 12  # Trees up to this size are scored from a table with an entry for every pattern of answers.
CHUNK, BATCH = 8192, 10  # So many rows and trees have answers that stay in the processor's cache.


@dataclass(frozen=True)
class TreeEnsemble(ABC):
    """A predictor whose score follows from the weighted sum of its trees' contributions."""

    trees: Sequence[Tree]
    member_weights: Sequence[float]

    @abstractmethod
    def contribution(self, margin: Floats) -> Floats:
        """Return what a tree with this margin adds to the sum, before it is weighted."""

    def score(self, total: Floats) -> Floats:
        """Turn the weighted sum into a score from 0 to 1. By default, divide it by the total weight."""
        return np.minimum(total / sum(self.member_weights), 1)

    def predict(self, inputs: Floats) -> Floats:
        """Return scores from 0 to 1 for inputs by (input, row)."""
        total = np.zeros(inputs.shape[1])
        for start in range(0, len(total), CHUNK):
            part = total[start : start + CHUNK]
            for term in self._terms(inputs[:, start : start + CHUNK]):
                part += term
        return self.score(total)

    def _terms(self, inputs: Floats) -> Iterator[Floats]:
        for members, batch in self._batches:
            answers = batch.evaluate(inputs)
            if self._tables:
                for table, numbers in zip(self._tables[members], packed(answers), strict=True):
                    yield table.take(numbers, mode="wrap")  # The fastest mode; no number is out of range.
            else:
                trees, weights = self.trees[members], self.member_weights[members]
                for tree, weight, own in zip(trees, weights, answers.swapaxes(0, 1), strict=True):
                    yield weight * self.contribution(tree.margin(own[: len(tree.conditions)]))

    @cached_property
    def _batches(self) -> list[tuple[slice, ConditionBatch]]:
        batches = (slice(start, start + BATCH) for start in range(0, len(self.trees), BATCH))
        return [(members, ConditionBatch(self.trees[members])) for members in batches]

    @cached_property
    def _tables(self) -> list[Floats]:
        if any(len(tree.conditions) > TABLE_CONDITIONS for tree in self.trees):
            return []
        margins = (tree.margin(patterns(len(tree.conditions))) for tree in self.trees)
        return [weight * self.contribution(margin) for weight, margin in zip(self.member_weights, margins, strict=True)]

    def to_record(self) -> dict[str, Any]:
        """Return the trees as JSON data. Each one's weight is stored under the key "say"."""
        members = zip(self.trees, self.member_weights, strict=True)
        return {"trees": [{"say": weight, **tree.to_record()} for tree, weight in members]}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "TreeEnsemble":
        """Rebuild the ensemble, or raise `ValueError` if its trees are missing or impossible."""
        trees, member_weights = _read_members(record, inputs)
        if not trees:
            raise ValueError("it has no tree")
        return cls(trees, member_weights)


class Average(TreeEnsemble):
    """An ensemble whose score is the mean of the trees' probabilities."""

    def contribution(self, margin: Floats) -> Floats:
        return logistic(margin)


class Vote(TreeEnsemble):
    """An ensemble whose score is the weighted share of votes for a landslide. A lone tree gives its probability."""

    def contribution(self, margin: Floats) -> Floats:
        return (margin > 0).astype(float) if len(self.trees) > 1 else logistic(margin)


@dataclass(frozen=True)
class Sum(TreeEnsemble):
    """An ensemble whose score is the probability from a sum of half log odds. It may have no tree."""

    start: float
    weight: float  # Of the training rows. One more row of each class draws a tree's probability towards a half.

    def contribution(self, margin: Floats) -> Floats:
        return np.log((self.weight * logistic(margin) + 1) / (self.weight * logistic(-margin) + 1)) / 2

    def score(self, total: Floats) -> Floats:
        return logistic(2 * (self.start + total))

    def to_record(self) -> dict[str, Any]:
        return {"start": self.start, "weight": self.weight, **super().to_record()}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Sum":
        start, weight = finite_numbers([record["start"], record["weight"]]).tolist()
        if weight <= 0:
            raise ValueError("its training rows have no weight")
        return cls(*_read_members(record, inputs), start, weight)


def _read_members(record: dict[str, Any], inputs: int) -> tuple[list[Tree], list[float]]:
    members = record["trees"]
    if not isinstance(members, list) or len(members) > MAX_MEMBERS:
        raise ValueError(f"a list of at most {MAX_MEMBERS} trees is expected")
    member_weights = finite_numbers([member["say"] for member in members])
    if (member_weights <= 0).any():
        raise ValueError("a tree has no say")
    return [Tree.from_record(member, inputs) for member in members], member_weights.tolist()
