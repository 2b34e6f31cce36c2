"""The stopping rule for a search, which yields its best solution so far without end."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ...common.arrays import Floats
from ...common.progress import Progress

GAIN = 0.001  # The share by which a cost must fall to count as progress.


class Best(NamedTuple):
    """The best position that a search has found so far, and its cost."""

    position: Floats
    cost: float


def until_converged(search: Iterable[Best], iterations: int, patience: int, progress: Progress) -> Iterator[Best]:
    """Yield up to `iterations` results, and stop after `patience` of them without progress, unless that is 0."""
    mark, marked_at = float("inf"), 0
    for done, best in enumerate(islice(search, iterations), 1):
        yield best
        progress.update(done / iterations)
        if best.cost + GAIN * abs(best.cost) < mark:
            mark, marked_at = best.cost, done
        elif done - marked_at == patience:
            return
