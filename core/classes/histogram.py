"""The distribution of every cell of a raster, in a few thousand numbers."""

from typing import NamedTuple

import numpy as np

from headscarp.core.common.arrays import Floats, Ints
from headscarp.core.common.progress import Progress
from headscarp.core.raster.stack import Block, Stack

BINS = 8192  # This many of equal width, and as many again where the values crowd.


class Histogram(NamedTuple):
    values: Floats  # Rising: the highest value of each bin, so a break at one splits no bin.
    counts: Ints

    @classmethod
    def from_values(cls, values: Floats) -> "Histogram":
        """Exact while the values are few; beyond that, binned."""
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) <= 2 * BINS:
            return cls(distinct, counts)
        return _without_empty(*_bin(values, _edges(values, distinct[0], distinct[-1])))

    @classmethod
    def of_raster(cls, stack: Stack, progress: Progress) -> "Histogram":
        finding, counting = progress.split(1, 1)
        grid = stack.grid
        stride = (grid.width * grid.height // (8 * BINS)) | 1

        def look(block: Block) -> tuple[Floats, list[float]]:
            [values] = block.values
            regular = values[block.valid & (grid.cells(block.window) % stride == 0)]
            return regular, [np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)]

        regular, extremes = (
            np.concatenate(part) for part in zip(*dict(stack.map(look, finding)).values(), strict=True)
        )
        if np.isnan(extremes).all():
            raise stack.empty()
        edges = _edges(regular, np.nanmin(extremes), np.nanmax(extremes))
        highest, counts = np.full(len(edges), -np.inf, np.float32), np.zeros(len(edges), np.int64)
        for _, (tops, more) in stack.map(lambda block: _bin(block.values[0][block.valid], edges), counting):
            highest, counts = np.maximum(highest, tops), counts + more
        return _without_empty(highest, counts)

    def reaching(self, low: float, high: float) -> "Histogram":
        """A sample's histogram, stretched to the extremes that the sample may have missed."""
        values, first = np.unique(np.append(self.values, np.array([low, high], np.float32)), return_index=True)
        return Histogram(values, np.append(self.counts, [1, 1])[first])

    def counts_between(self, breaks: Floats) -> Ints:
        below = np.append(0, np.cumsum(self.counts))[np.searchsorted(self.values, breaks, "right")]
        return np.diff(below, prepend=0, append=self.counts.sum())


def _edges(typical: Floats, low: float, high: float) -> Floats:
    crowded = np.unique(typical)
    even = np.linspace(float(low), float(high), BINS).astype(np.float32)
    return np.union1d(even, crowded[:: len(crowded) // BINS + 1])


def _bin(values: Floats, edges: Floats) -> tuple[Floats, Ints]:
    """The highest value in each bin, and the count."""
    ordered = np.sort(values)
    reached = np.searchsorted(ordered, edges, "right")
    counts = np.diff(reached, prepend=0)
    highest = np.full(len(edges), -np.inf, np.float32)
    highest[counts > 0] = ordered[reached[counts > 0] - 1]
    return highest, counts


def _without_empty(highest: Floats, counts: Ints) -> Histogram:
    return Histogram(highest[counts > 0], counts[counts > 0])
