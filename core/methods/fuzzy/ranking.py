"""The rankings of NSGA-II and ENORA. Objectives are given by (objective, individual), and both are minimised."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Bools, Floats, Ints

Ranking = Callable[[Floats, int], Ints]  # From the objectives and the population size to levels, from 0.


def nsga2_levels(objectives: Floats, size: int) -> Ints:
    """Return each individual's non-domination level in the whole population (Deb et al. 2002)."""
    return _levels(objectives, np.zeros(objectives.shape[1], int))


def enora_levels(objectives: Floats, size: int) -> Ints:
    """Return each individual's non-domination level within its radial slot (Jiménez et al. 2014)."""
    return _levels(objectives, slots(objectives, size))


def slots(objectives: Floats, count: int) -> Ints:
    """Return each individual's radial slot: which of `count` equal angles its normalised objectives lie in."""
    shifted = objectives - objectives.min(axis=1, keepdims=True)
    first, second = shifted / np.maximum(shifted.max(axis=1, keepdims=True), 1e-300)
    angle = np.where(first > 0, np.arctan2(second, first), np.pi / 2)
    return np.minimum((count * (angle / (np.pi / 2))).astype(int), count - 1)


def crowding(objectives: Floats, levels: Ints) -> Floats:
    """Return the mean gap between each individual's neighbours on its level, as a share of that level's range."""
    sizes = np.bincount(levels)
    last = np.cumsum(sizes) - 1
    first = last - sizes + 1
    distance = np.zeros(len(levels))
    for values in objectives:
        order = np.lexsort((values, levels))
        rising, gaps = values[order], np.zeros(len(levels))
        gaps[1:-1] = rising[2:] - rising[:-2]
        gaps[first] = gaps[last] = np.inf
        spans = rising[last] - rising[first]
        distance[order] += gaps / np.where(spans > 0, spans, 1).repeat(sizes)
    return distance / len(objectives)


def best_first(objectives: Floats, ranking: Ranking, size: int) -> Ints:
    """Order individuals by level, then by crowding distance. Duplicates come last, or they would take over."""
    order = np.lexsort(objectives)
    is_new = _differs(objectives[:, order])
    distinct = objectives[:, order[is_new]]
    levels = ranking(distinct, size)
    return np.concatenate([order[is_new][np.lexsort((-crowding(distinct, levels), levels))], order[~is_new]])


def _levels(objectives: Floats, group: Ints) -> Ints:
    """Peel off the levels in turn. Sorted by one objective, a level is those that set a new low in the other."""
    order = np.lexsort((*objectives[::-1], group))
    is_new = _differs(objectives[:, order])
    second = objectives[1, order[is_new]]
    # Each group starts below all before it, so one running minimum serves every group.
    keys = np.searchsorted(np.sort(second), second) - group[order[is_new]] * len(second)
    peeled, left, level = np.empty(len(keys), int), np.arange(len(keys)), -1
    while len(left):
        peeled[left] = level = level + 1
        rest = keys[left]
        left = left[1:][rest[1:] >= np.minimum.accumulate(rest)[:-1]]
    levels = np.empty(len(order), int)
    levels[order] = peeled[np.cumsum(is_new) - 1]
    return levels


def _differs(points: Floats) -> Bools:
    """Return whether each point differs from the one before it."""
    is_new = np.ones(points.shape[1], bool)
    is_new[1:] = (points[0, 1:] != points[0, :-1]) | (points[1, 1:] != points[1, :-1])
    return is_new
