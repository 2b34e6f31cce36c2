"""A fitted alternating decision tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, finite_numbers
from .bits import packed, patterns
from .options import MAX_TESTS

BYTES = patterns(8)


class Condition(NamedTuple):
    """A test of whether an input is below a value or, if it is nominal, equal to it."""

    input: int
    is_nominal: bool
    value: float

    def evaluate(self, inputs: Floats) -> Bools:
        """Return whether the condition holds for each row of inputs by (input, row)."""
        values = inputs[self.input].astype(float, copy=False)
        return values == self.value if self.is_nominal else values < self.value


@dataclass(frozen=True)
class Tree:
    """An alternating decision tree, whose margin is the sum of the values of the nodes that a row reaches.

    Node 0 is the root. Condition k is tested at node `parents[k]`: yes leads to node 2k + 1, and no to 2k + 2.
    """

    parents: Sequence[int]
    conditions: Sequence[Condition]
    values: Floats  # Per node.

    def answers(self, inputs: Floats) -> Bools:
        """Evaluate every condition, by (condition, row), whether or not the row reaches it."""
        answers = [condition.evaluate(inputs) for condition in self.conditions]
        return np.array(answers, bool).reshape(len(answers), inputs.shape[1])

    def reached(self, answers: Bools) -> Bools:
        """Return whether each row reaches each node, by (node, row)."""
        reached = np.ones((len(self.values), answers.shape[1]), bool)
        for parent, answer, yes, no in zip(self.parents, answers, reached[1::2], reached[2::2], strict=True):
            np.logical_and(reached[parent], answer, out=yes)
            np.logical_xor(reached[parent], yes, out=no)
        return reached

    def margin(self, answers: Bools) -> Floats:
        """Return the sum of the values that each row reaches, looked up for eight nodes at a time."""
        reached, margin = self.reached(answers), np.zeros(answers.shape[1])
        for start in range(0, len(reached), 8):
            values = self.values[start : start + 8, None]
            margin += (values * BYTES[: len(values)]).sum(axis=0).take(packed(reached[start : start + 8]))
        return margin

    def to_record(self) -> dict[str, Any]:
        """Return the root's value and the tests as JSON data."""
        sides = self.values[1:].reshape(-1, 2).tolist()
        tests = [
            {"node": parent, "input": input, "equals" if is_nominal else "below": value, "yes": yes, "no": no}
            for parent, (input, is_nominal, value), (yes, no) in zip(self.parents, self.conditions, sides, strict=True)
        ]
        return {"root": float(self.values[0]), "tests": tests}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Tree":
        """Rebuild a tree, and check that its tests name only nodes and inputs that exist."""
        tests = record["tests"]
        if not isinstance(tests, list) or len(tests) > MAX_TESTS:
            raise ValueError(f"a tree is a list of at most {MAX_TESTS} tests")
        parents, conditions, values = [], [], [record["root"]]
        for test in tests:
            is_nominal = "equals" in test
            [value] = finite_numbers([test["equals" if is_nominal else "below"]]).tolist()
            parents.append(_index(test["node"], len(values)))
            conditions.append(Condition(_index(test["input"], inputs), is_nominal, value))
            values += test["yes"], test["no"]
        return cls(parents, conditions, finite_numbers(values))


def _index(number: object, count: int) -> int:
    if type(number) is not int or not 0 <= number < count:
        raise ValueError("a test names a node or an input that does not exist")
    return number
