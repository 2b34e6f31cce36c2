"""Water running over a DEM."""

import numpy as np

from ..arrays import Floats, Ints


def accumulate(receiver: Ints) -> Floats:
    """How many cells drain through each cell, itself included. A negative receiver ends a path."""
    total = np.ones(len(receiver))
    donors = np.bincount(receiver[receiver >= 0], minlength=len(receiver))
    finished = np.flatnonzero(donors == 0)
    while len(finished := finished[receiver[finished] >= 0]):
        below = receiver[finished]
        np.add.at(total, below, total[finished])
        np.subtract.at(donors, below, 1)
        finished = np.unique(below[donors[below] == 0])
    return total
