"""Give flats a way down: towards their outlets and away from higher ground (Barnes et al. 2014)."""

import numpy as np

from ..arrays import Bools, Floats, Ints, distinct
from ..progress import Progress
from .neighbours import STRIP_CELLS, any_neighbour, around, reaching_frame, steps, strips

ABOVE_OUTLETS = 2**22  # More than the steps across any flat, and small enough to be exact in Float32.


def tilt_flats(filled: Floats, progress: Progress) -> Floats:
    """A height to break ties by: 0, except on flats, where every cell then has a lower neighbour."""
    outside = np.isnan(filled)
    # Water ends its run at the edge of the DEM, and at the sea. Across the sea it would draw false rivers.
    ends = any_neighbour(np.greater, outside) | reaching_frame(outside | (filled == 0))
    flat = ~(any_neighbour(np.less, filled) | ends | outside)
    del outside, ends
    beside_outlet = np.zeros_like(flat)
    for strip in strips(filled):
        for height, is_flat in zip(around(filled, strip), around(flat, strip), strict=True):
            beside_outlet.ravel()[strip] |= (height == filled.ravel()[strip]) & ~is_flat
    tilt = np.where(flat, np.float32(ABOVE_OUTLETS), np.float32(0))
    _add_steps(tilt, 2, beside_outlet, flat, progress)
    _add_steps(tilt, -1, any_neighbour(np.greater, filled), flat, progress)
    return tilt


def _add_steps(tilt: Floats, weight: int, start: Bools, flat: Bools, progress: Progress) -> None:
    """Add, to each cell of a flat, its number of steps from the start, times the weight."""
    unseen = (flat & ~start).ravel()
    front: Ints = np.flatnonzero(flat & start)
    count, moves = 0, steps(tilt)[:, None]
    while len(front):
        progress.check()
        count += 1
        reached = []
        for first in range(0, len(front), STRIP_CELLS):
            neighbours = (front[first : first + STRIP_CELLS] + moves).ravel()
            reached.append(distinct(neighbours[unseen.take(neighbours)]))
            unseen[reached[-1]] = False
        front = np.concatenate(reached)
        tilt.ravel()[front] += weight * count
