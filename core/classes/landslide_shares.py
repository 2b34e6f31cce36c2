"""Class breaks under which set shares of the held-out landslides lie."""

from itertools import combinations

import numpy as np

from ..common.arrays import Floats
from .histogram import Histogram

FEW, ENOUGH = 2, 8  # Independent landslides beyond a break. Up to FEW it comes from a curve; from ENOUGH, by counting.
STEEPNESS = np.geomspace(1e-3, 500, 400)


def holding_shares(histogram: Histogram, scores: Floats, cumulative: Floats, design_effect: float) -> Floats:
    """Return the breaks nearest to these shares. Tied scores stay together, and the top class is never empty.

    By counting alone, single landslides would set the lower breaks, and leave slivers of classes in any order of
    density. So such breaks follow a fitted curve, and no class is left denser than the one above it.
    """
    count, counted = len(scores) / design_effect, _by_counting(scores, cumulative)
    if len(histogram.values) < 2:
        return counted
    below = np.append(0, np.cumsum(histogram.counts) / histogram.counts.sum())
    lower, upper = (below[np.searchsorted(histogram.values, scores, side)] for side in ("left", "right"))
    fitted = _by_curve((count * float(np.mean(lower + upper)) / 2 + 0.5) / (count + 1), cumulative)
    trust = np.clip((count * np.minimum(cumulative, 1 - cumulative) - FEW) / (ENOUGH - FEW), 0, 1)
    observed = below[np.searchsorted(histogram.values, counted, "right")]
    areas = _concave(cumulative, trust * observed + (1 - trust) * fitted)
    moved = histogram.values[np.abs(below[1:-1] - areas[:, None]).argmin(axis=1)]
    return np.sort(np.where(np.isclose(areas, observed), counted, moved))


def _by_counting(scores: Floats, cumulative: Floats) -> Floats:
    values, counts = np.unique(scores, return_counts=True)
    breaks = np.append(np.nextafter(values[0], -np.inf, dtype=np.float32), values[:-1])
    below = (np.cumsum(counts) - counts) / counts.sum()
    return breaks[np.abs(below - cumulative[:, None]).argmin(axis=1)]


def _by_curve(mean_percentile: float, cumulative: Floats) -> Floats:
    """Return the shares of the area below the breaks, if landslide density is exp(k·u) at the map's percentile u.

    k gives the landslides their mean percentile. It is positive, so that a higher class is always the denser.
    """
    k = np.interp(mean_percentile, -1 / np.expm1(-STEEPNESS) - 1 / STEEPNESS, STEEPNESS)
    return np.log1p(cumulative * np.expm1(k)) / k


def _concave(shares: Floats, areas: Floats) -> Floats:
    """Raise the areas below the breaks to their least concave majorant, so that density rises from class to class."""
    x, y = np.array([0, *shares, 1]), np.array([0, *areas, 1])
    for first, last in combinations(range(len(x)), 2):
        between = slice(first + 1, last)
        y[between] = np.maximum(y[between], np.interp(x[between], x[[first, last]], y[[first, last]]))
    return y[1:-1]
