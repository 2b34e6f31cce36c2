"""Give flats a way down: towards their outlets and away from higher ground (Barnes et al. 2014)."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Bools, Floats, Ints, distinct
from ..common.progress import Progress
from .neighbours import STRIP_CELLS, any_neighbour, around, reaching_frame, steps, strips

ABOVE_OUTLETS = 2**22  # More than the way across any flat, and small enough to be exact in Float32.
STEP_LENGTHS = np.tile(np.array([5, 7], np.float32), 4)  # Counting a diagonal as 1 would leave seams along it.
AWAY_STEP = 2  # Less than any step, so the pull of the outlet always wins.


def tilt_flats(filled: Floats, progress: Progress) -> Floats:
    """Return a height that breaks ties, so that every cell of a flat has a lower neighbour. It is 0 elsewhere."""
    outside = np.isnan(filled)
    # Water ends its run at the edge of the DEM, and at the sea. Across the sea it would draw false rivers.
    ends = any_neighbour(np.greater, outside) | reaching_frame(outside | (filled == 0))
    flat = ~(any_neighbour(np.less, filled) | ends | outside)
    del outside, ends
    beside_outlet = np.zeros_like(flat)
    for strip in strips(filled):
        for height, is_flat in zip(around(filled, strip), around(flat, strip), strict=True):
            beside_outlet.ravel()[strip] |= (height == filled.ravel()[strip]) & ~is_flat
    tilt = np.where(flat, np.float32(np.inf), np.float32(0))
    tilt[flat & beside_outlet] = ABOVE_OUTLETS
    for sources, direction, targets in _spread(beside_outlet, flat, progress):
        np.minimum.at(tilt.ravel(), targets, tilt.take(sources) + STEP_LENGTHS[direction])
    away = np.zeros(tilt.size, np.int32)
    for sources, _, targets in _spread(any_neighbour(np.greater, filled), flat, progress):
        away[targets] = away.take(sources) + AWAY_STEP
    np.subtract(tilt.ravel(), away, out=tilt.ravel(), casting="unsafe")
    return tilt


def _spread(start: Bools, flat: Bools, progress: Progress) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield the sources, directions and targets of the steps into unreached cells of the flats, ring by ring."""
    unseen, moves = (flat & ~start).ravel(), steps(flat)
    front: Ints = np.flatnonzero(flat & start)
    while len(front):
        progress.check()
        reached = []
        for first in range(0, len(front), STRIP_CELLS // 8):
            cells = front[first : first + STRIP_CELLS // 8]
            direction, source = np.nonzero(unseen.take(cells + moves[:, None]))
            targets = cells[source] + moves[direction]
            yield cells[source], direction, targets
            reached.append(distinct(targets))
        front = distinct(np.concatenate(reached))
        unseen[front] = False
