"""Steps that let a plane stay a plane when a quantity moves to other cells."""

import numpy as np

from ..common.arrays import Bools, Floats


def block_means(values: Floats, down: int, across: int) -> tuple[Floats, Bools]:
    """Return the mean of the known values in each block of so many cells, and which blocks have no gap."""
    known = ~np.isnan(values)
    if (down, across) == (1, 1):
        return values, known

    def sums(cells: np.ndarray, kind: type) -> Floats:
        rows: Floats = cells.reshape(-1, down, cells.shape[1]).sum(axis=1, dtype=kind)
        return np.add.reduceat(rows, np.arange(0, rows.shape[1], across), axis=1)

    is_whole = known.all()
    totals = sums(values if is_whole else np.where(known, values, 0), float)
    counts = np.full(totals.shape, down * across) if is_whole else sums(known, np.int32)
    return (totals / np.where(counts, counts, np.nan)).astype(np.float32), counts == down * across


def carried_on(heights: Floats, sound: Bools) -> Floats:
    """Extend the ground as a plane into the cells beside the sound ones, so that resampling flattens no edge."""
    plane = np.where(sound, heights, np.float32(np.nan))
    for lines in (plane, plane.T, plane, plane.T):
        guesses = np.full((2, *lines.shape), np.nan, np.float32)
        guesses[0, 2:], guesses[1, :-2] = 2 * lines[1:-1] - lines[:-2], 2 * lines[1:-1] - lines[2:]
        ahead, behind = guesses
        np.copyto(lines, (np.fmin(ahead, behind) + np.fmax(ahead, behind)) / 2, where=np.isnan(lines))
    return np.where(np.isnan(plane), heights, plane)
