"""The distribution of every cell of a raster, in a few thousand numbers."""

from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints

BINS = 8192  # This many of equal width, and as many again where the values crowd.


class Histogram(NamedTuple):
    """A distribution, as rising values and the number of cells at each."""

    values: Floats  # Rising: the highest value of each bin, so a break at one splits no bin.
    counts: Ints

    @classmethod
    def from_values(cls, values: Floats) -> "Histogram":
        """Count each distinct value, or count in bins if there are more than 2 × `BINS` of them."""
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) <= 2 * BINS:
            return cls(distinct, counts)
        return without_empty(*count_in_bins(values, bin_edges(values, distinct[0], distinct[-1])))

    def reaching(self, low: float, high: float) -> "Histogram":
        """Return a sample's histogram, extended to the extremes that the sample may have missed."""
        values, first = np.unique(np.append(self.values, np.array([low, high], np.float32)), return_index=True)
        return Histogram(values, np.append(self.counts, [1, 1])[first])

    def counts_between(self, breaks: Floats) -> Ints:
        """Count the cells in each class. Several sets of breaks may be given, one in each row."""
        below = np.append(0, np.cumsum(self.counts))[np.searchsorted(self.values, breaks, "right")]
        return np.diff(below, prepend=0, append=self.counts.sum())


def bin_edges(typical: Floats, low: float, high: float) -> Floats:
    """Return the upper edges of bins: evenly spaced ones, and more where the `typical` values crowd."""
    crowded = np.unique(typical)
    even = np.linspace(float(low), float(high), BINS).astype(np.float32)
    return np.union1d(even, crowded[:: len(crowded) // BINS + 1])


def count_in_bins(values: Floats, edges: Floats) -> tuple[Floats, Ints]:
    """Return the highest value in each bin, and the number of values in it."""
    ordered = np.sort(values)
    reached = np.searchsorted(ordered, edges, "right")
    counts = np.diff(reached, prepend=0)
    highest = np.full(len(edges), -np.inf, np.float32)
    highest[counts > 0] = ordered[reached[counts > 0] - 1]
    return highest, counts


def without_empty(highest: Floats, counts: Ints) -> Histogram:
    """Return the histogram of the bins that hold any value."""
    return Histogram(highest[counts > 0], counts[counts > 0])
