"""The artificial bee colony (Karaboga 2005). The bees of one phase move at once."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from ...common.arrays import Floats, Ints, least_of_each
from .convergence import Best


class FoodSources(Protocol):
    """The candidate solutions of a colony. A move changes one coordinate, so its cost may be cheap to find."""

    @property
    def positions(self) -> Floats:
        """The coordinates of the sources, by (source, coordinate)."""

    @property
    def costs(self) -> Floats:
        """The cost of each source."""

    def try_moves(self, source: Ints, coordinate: Ints, value: Floats) -> Floats:
        """Return the cost after each move, if it alone were made."""

    def keep(self, moves: Ints) -> None:
        """Apply these of the moves just tried, at most one for each source."""

    def scout(self, source: int, generator: np.random.Generator) -> None:
        """Put a random source in the place of this one."""


def bee_colony(sources: FoodSources, abandon_limit: int, generator: np.random.Generator) -> Iterator[Best]:
    """Yield the best source so far after each cycle, without end.

    A move is x ← x + φ·(x − another source's x) in one coordinate, with φ uniform from −1 to 1. An `abandon_limit` of 0
    means Karaboga's: the number of sources times the number of coordinates.
    """
    count, size = sources.positions.shape
    failures, best = np.zeros(count, int), Best(sources.positions[0], np.inf)

    def visit(source: Ints) -> None:
        coordinate: Ints = generator.integers(0, size, source.shape)
        other = (source + generator.integers(1, count, count)) % count
        here, there = sources.positions[source, coordinate], sources.positions[other, coordinate]
        costs = sources.try_moves(source, coordinate, here + generator.uniform(-1, 1, count) * (here - there))
        moves = least_of_each(source, costs)
        moves = moves[costs[moves] < sources.costs[source[moves]]]
        sources.keep(moves)
        failures[:] += np.bincount(source, minlength=count)
        failures[source[moves]] = 0

    while True:
        visit(np.arange(count))  # The employed bees,
        fitness = np.cumsum(1 / (1 + sources.costs))
        visit(np.searchsorted(fitness, generator.uniform(0, fitness[-1], count)))  # and the onlookers.
        if sources.costs[best_source := sources.costs.argmin()] < best.cost:
            best = Best(sources.positions[best_source].copy(), float(sources.costs[best_source]))
        if failures[most_failed := int(failures.argmax())] > (abandon_limit or count * size):
            sources.scout(most_failed, generator)
            failures[most_failed] = 0
        yield best
