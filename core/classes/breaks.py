"""Ways to find class breaks in a distribution. A value equal to a break belongs to the lower class."""

import numpy as np

from ..common.arrays import Floats, expand, least_of_each
from .histogram import Histogram


def find_breaks(histogram: Histogram, classification: str, count: int) -> Floats:
    """Return up to `count - 1` rising breaks, or fewer where the values allow no more."""
    cut = {"natural_breaks": natural, "geometric": geometric, "quantile": quantile, "equal": equal}[classification]
    if len(histogram.values) <= (1 if cut is equal else count):
        return histogram.values[:-1]
    return np.unique(cut(histogram, count).astype(np.float32))


def equal(histogram: Histogram, count: int) -> Floats:
    """Return the breaks of `count` classes of equal width."""
    return np.linspace(float(histogram.values[0]), float(histogram.values[-1]), count + 1)[1:-1]


def quantile(histogram: Histogram, count: int) -> Floats:
    """Return the breaks of classes of equal size. If one value exceeds its share, the other classes share the rest."""
    values, counts = histogram
    weights = counts.astype(float)
    for _ in range(count):  # Cap such values at one class's share, which shrinks as they are capped.
        full = counts >= weights.sum() / count
        if full.sum() >= count:
            break
        weights = np.where(full, counts[~full].sum() / (count - full.sum()), counts)
    reached = np.cumsum(weights)[:-1]
    targets = weights.sum() * np.arange(1, count) / count
    return values[np.abs(reached - targets[:, None]).argmin(axis=1)]


def geometric(histogram: Histogram, count: int) -> Floats:
    """Return breaks whose widths grow geometrically, by the ratio with the least sum of squared class counts."""
    low, high = histogram.values[[0, -1]].astype(float)
    last_to_first = np.geomspace(1e-8, 1e8, 4001)
    reached = np.cumsum(last_to_first[:, None] ** np.linspace(0, 1, count), axis=1)
    candidates = (low + (high - low) * reached[:, :-1] / reached[:, -1:]).astype(np.float32)
    sizes = histogram.counts_between(candidates).astype(float)
    return candidates[(sizes**2).sum(axis=1).argmin()]


def natural(histogram: Histogram, count: int) -> Floats:
    """Return the breaks with the least within-class sum of squares, by Fisher's (1958) dynamic programme.

    The best start of the last class never moves left as more values are taken in. So solving the middle prefix first
    bounds the search on both sides, and each class costs n log n in place of n².
    """
    values, counts = histogram
    size = len(values)
    centred = values - np.average(values.astype(float), weights=counts)
    weight, total, squares = (np.append(0, np.cumsum(counts * centred**power)) for power in range(3))
    best = squares - total**2 / np.maximum(weight, 1)  # Of each prefix, in the classes so far.
    starts = []
    for _ in range(count - 1):
        previous, start = best.copy(), np.append(np.zeros(size + 1, int), size - 1)
        for step in 2 ** np.arange(size.bit_length())[::-1]:
            ends = np.arange(step, size + 1, 2 * step)
            latest = np.minimum(start[np.minimum(ends + step, size + 1)], ends - 1)
            which, first = expand(start[ends - step], latest + 1)
            end = ends[which]
            spread = squares[end] - squares[first] - (total[end] - total[first]) ** 2 / (weight[end] - weight[first])
            cost = previous[first] + spread
            cheapest = least_of_each(which, cost)
            start[ends], best[ends] = first[cheapest], cost[cheapest]
        starts.append(start)
    cuts = [size]
    for start in reversed(starts):
        cuts.append(start[cuts[-1]])
    return values[[cut - 1 for cut in cuts[:0:-1] if cut]]
