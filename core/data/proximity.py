"""Which samples touch or nearly touch. They have almost the same factor values, so one cannot test the other.

Places are rounded to squares of one cell, or of `LEAST_SIDE` if cells are smaller. Two samples are near if their
squares are at most `REACH` rows and columns apart.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from ..common.arrays import Ints, linked_groups
from .samples import Samples

REACH = 3
LEAST_SIDE = 10  # Metres. Two outlines of one landslide differ by more than a few fine cells.
LEAST_TEST_SHARE = 0.1  # If fewer of an inventory are apart from the training landslides, it is those, redrawn.


def square_side(area: float) -> float:
    """Return the side of a square in metres, for samples of this area."""
    return max(area**0.5, LEAST_SIDE)


def count_near(samples: Samples, others: Samples) -> Ints:
    """Count the others that are near each sample."""
    if not (len(samples) and len(others)):
        return np.zeros(len(samples), np.int64)
    squares, width = _squares(samples + others)
    rows = _within_reach(squares[: len(samples)], np.sort(squares[len(samples) :]), width)
    return reduce(np.add, (stop - start for start, stop in rows))


def near_groups(samples: Samples, owner: Ints) -> Ints:
    """Number the samples' owners from 0, with one number for all that a chain of near samples links."""
    if not len(samples):
        return owner
    squares, width = _squares(samples)
    order = np.argsort(squares, kind="stable")
    squares, owner, links = squares[order], owner[order], []
    for start, stop in _within_reach(squares, squares, width):
        [found] = (start < stop).nonzero()
        for end in (start[found], stop[found] - 1):  # Whatever lies between the two ends is near one of them.
            links.append(np.array([owner[found], owner[end]])[:, owner[found] != owner[end]])
    first, second = np.hstack(links)
    return linked_groups(first, second, owner.max() + 1)


def _squares(samples: Samples) -> tuple[Ints, int]:
    """Number the samples' squares row by row, and return the length of a row too."""
    offsets = samples.place - samples.place.min(axis=1, keepdims=True)
    column, row = (offsets / square_side(float(np.median(samples.area))) + 0.499).astype(np.int64)
    width = int(column.max()) + REACH + 1
    return row * width + column, width


def _within_reach(squares: Ints, ordered: Ints, width: int) -> Iterator[tuple[Ints, Ints]]:
    """For each row in reach, yield the slice of the ordered squares that is near each square."""
    for shift in range(-REACH * width, REACH * width + 1, width):
        yield np.searchsorted(ordered, squares + shift - REACH), np.searchsorted(ordered, squares + shift + REACH + 1)
