"""Statistics of the cells round each cell.

Arrays come with a margin and leave without it. Each cell's sum is made in one fixed order, so no value
depends on where a window starts.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ..common.arrays import Floats

Box = tuple[int, int]  # How many rows and columns it reaches from its middle.


def sums_in_boxes(values: Floats, boxes: Sequence[Box], margin: int) -> Iterator[Floats]:
    """Yield the sums of all cells within so many rows and columns, for each box."""
    rows = [values]  # Sums of runs of 1, 2, 4 and so on, which all boxes share.
    for down, across in boxes:
        columns = _runs(rows, 2 * down + 1)[margin - down : len(values) - margin - down]
        yield _runs([_trimmed(columns, 0, margin - across).T], 2 * across + 1).T


def extremes_in_boxes(extreme: np.ufunc, values: Floats, boxes: Sequence[Box], margin: int) -> Iterator[Floats]:
    """Yield the highest or lowest value within so many rows and columns. Each box is grown from the one before."""
    reached = [0, 0]
    for box in boxes:
        for axis, wanted in enumerate(box):
            while shift := min(wanted - reached[axis], 2 * reached[axis] + 1):
                lines = values.swapaxes(0, axis)
                ends = extreme(lines[: -2 * shift], lines[2 * shift :])
                grown = ends if shift <= reached[axis] else extreme(ends, lines[shift:-shift], out=ends)
                values, reached[axis] = grown.swapaxes(0, axis), reached[axis] + shift
        yield _trimmed(values, margin - reached[0], margin - reached[1])


def extreme_in_box(extreme: np.ufunc, values: Floats, down: int, across: int, margin: int) -> Floats:
    """Return the highest or lowest value within this many rows and columns."""
    return next(extremes_in_boxes(extreme, values, [(down, across)], margin))


def in_disc(extreme: np.ufunc, values: Floats, reach: Sequence[int], margin: int) -> Floats:
    """Return the highest or lowest value round each cell, within `reach[d]` columns at d rows away."""
    height = len(values) - 2 * margin
    result = _trimmed(values, margin, margin).copy()
    spans, spanned = values, 0
    for away in reversed(range(len(reach))):  # From the rim inwards, so that each span grows from the last.
        for _ in range(reach[away] - spanned):
            spans = extreme(extreme(spans[:, :-2], spans[:, 2:]), spans[:, 1:-1])
        spanned = reach[away]
        for top in {margin - away, margin + away}:
            extreme(result, _trimmed(spans[top : top + height], 0, margin - spanned), out=result)
    return result


def disc_reach(radius: float, cell_metres: tuple[float, float]) -> list[int]:
    """Return how many columns lie within the radius, for each number of rows away from a cell."""
    width, height = cell_metres
    radius *= 1.001  # Cells on the rim stay in when their size is off by rounding or by a projection's scale.
    down = np.arange(int(radius / height) + 1) * height
    return (np.sqrt(radius**2 - down**2) / width).astype(int).tolist()


class DiscSum:
    """Sums of whole numbers within a radius, by Fourier transform. Rounding makes them exact."""

    SHARES = 16  # A cell on the rim counts in sixteenths.

    def __init__(self, radius: float, cell_metres: tuple[float, float], margin: int) -> None:
        x, y = (np.arange(-margin, margin + 1) * size for size in cell_metres)
        inside = np.clip((radius - np.hypot(x, y[:, None])) / np.mean(cell_metres) + 0.5, 0, 1)
        self._kernel = np.round(inside * self.SHARES)
        self._spectrum = lru_cache(4)(lambda shape: np.fft.rfft2(self._kernel, shape))
        self.margin = margin
        self.cells = float(self._kernel.sum()) / self.SHARES

    def __call__(self, values: Floats) -> Floats:
        shape = tuple(map(_fast_length, values.shape))
        sums = np.fft.irfft2(np.fft.rfft2(values.astype(float, copy=False), shape) * self._spectrum(shape), shape)
        sums = sums[2 * self.margin : values.shape[0], 2 * self.margin : values.shape[1]]
        return np.abs(np.round(sums)) / self.SHARES


def _fast_length(length: int) -> int:
    """Round a length up to one with only small prime factors, for which the Fourier transform is fast."""
    return min(odd << ((length - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15, 25, 27))


def _trimmed(values: Floats, rows: int, columns: int) -> Floats:
    return values[rows : values.shape[0] - rows, columns : values.shape[1] - columns]


def _runs(doubled: list[Floats], length: int) -> Floats:
    """Add up every run of this odd number of rows. `doubled` holds the runs of 1, 2, 4 and so on, and is extended."""
    count = len(doubled[0]) - length + 1
    total, covered = doubled[0][:count], 1
    for bit in range(1, length.bit_length()):
        half = 2 ** (bit - 1)
        if bit == len(doubled):
            doubled.append(doubled[-1][:-half] + doubled[-1][half:])
        if length >> bit & 1:
            total = np.add(total, doubled[bit][covered : covered + count], out=total if covered > 1 else None)
            covered += 2 * half
    return total
