"""The growth of one tree. Each iteration adds the condition, at any node, that leaves the least Z.

Z is Freund and Mason's criterion: 2√(W₊·W₋) for each side of a split, plus the weight of the rows outside the node.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp, inf, log, sqrt

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.progress import Progress
from .candidate_splits import ONE_EACH, CandidateSplits, Weights
from .tree import Condition, Tree

TIE = 1e-11  # Of the total weight. Gains closer than this differ by rounding alone, and the earlier one wins.
KEPT_RANKS = 20_000_000  # Of all nodes' sorted rows, at up to 24 bytes each. Further nodes find theirs each time.


def grow(cuts: CandidateSplits, weights: Floats, iterations: int, progress: Progress) -> Tree:
    """Grow a tree on the rows of `cuts`. The weights are those of the whole table."""
    growth = _Growth(cuts, np.where(cuts.is_landslide, weights, 1j * weights), progress)
    if growth.nodes[0].is_mixed:
        for _ in progress.each(range(iterations)):
            growth.add(*growth.best())
    return Tree(growth.parents, growth.conditions, np.array([node.value for node in growth.nodes]))


def half_log_odds(weight: complex) -> float:
    """Return ln((W₊ + 1) / (W₋ + 1)) / 2, where W₊ is the real part of the weight and W₋ the imaginary."""
    smoothed = weight + ONE_EACH
    return log(smoothed.real / smoothed.imag) / 2


@dataclass(eq=False)
class _Node:
    number: int
    rows: Ints
    cuts: CandidateSplits  # Its own once it has been searched; until then an ancestor's.
    is_mixed: bool
    value: float = 0
    sides: dict[Condition, list["_Node"]] = field(default_factory=dict)

    def searchable(self) -> Iterator["_Node"]:
        """Yield the nodes that hold both labels, depth first, which is the order that settles ties."""
        if self.is_mixed:
            yield self
            for sides in self.sides.values():
                for side in sides:
                    yield from side.searchable()


class _Growth:
    def __init__(self, cuts: CandidateSplits, weights: Weights, progress: Progress) -> None:
        self.inputs, self.is_landslide, self.weights, self.progress = cuts.inputs, cuts.is_landslide, weights, progress
        self.nodes: list[_Node] = []
        self.parents: list[int] = []
        self.conditions: list[Condition] = []
        self.room = KEPT_RANKS
        self._boost(self._new_node(cuts.order[0], cuts))

    def best(self) -> tuple[_Node, Condition]:
        """Find the split with the least Z, which has the greatest gain: its node's weight less its sides' cost."""
        root = self.nodes[0]
        tie = TIE * abs(self._weight(root) + ONE_EACH)
        most, best = -inf, (root, Condition(0, False, 0.0))  # Weka's condition when there is no candidate.
        for node in root.searchable():
            weight = self._weight(node)
            half = (weight.real + weight.imag) / 2
            if half - sqrt(weight.real + 1) - sqrt(weight.imag + 1) < most:  # Not even a perfect cut would do.
                continue
            self.progress.check()
            cuts = self._cuts(node)
            costs = cuts.costs(self.weights)
            if len(costs) and half - (least := float(costs.min())) > most + tie:
                most, best = half - least, (node, cuts.condition(int((costs <= least + tie).argmax())))
        return best

    def add(self, node: _Node, condition: Condition) -> None:
        if condition not in node.sides:
            yes = condition.evaluate(self.inputs).take(node.rows)
            node.sides[condition] = [self._new_node(node.rows.compress(side), node.cuts) for side in (yes, ~yes)]
            self.parents.append(node.number)
            self.conditions.append(condition)
        for side in node.sides[condition]:
            self._boost(side)

    def _new_node(self, rows: Ints, cuts: CandidateSplits) -> _Node:
        landslides = np.count_nonzero(self.is_landslide.take(rows))
        self.nodes.append(_Node(len(self.nodes), rows, cuts, bool(0 < landslides < len(rows))))
        return self.nodes[-1]

    def _boost(self, node: _Node) -> None:
        weights = self.weights.take(node.rows)
        value = half_log_odds(complex(weights.sum()))
        weights.real *= exp(-value)
        weights.imag *= exp(value)
        self.weights[node.rows] = weights
        node.value += value

    def _weight(self, node: _Node) -> complex:
        return complex(self.weights.take(node.rows).sum())

    def _cuts(self, node: _Node) -> CandidateSplits:
        if node.cuts.order.shape[1] == len(node.rows):
            return node.cuts
        chosen: Bools = np.zeros(len(self.weights), bool)
        chosen[node.rows] = True
        cuts = node.cuts.within(chosen)
        if cuts.order.size <= self.room:
            self.room -= cuts.order.size
            node.cuts = cuts
        return cuts
