import numpy as np
import pytest
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from headscarp.core.methods.fuzzy.ranking import best_first, crowding, enora_levels, nsga2_levels, slots


def pymoo_levels(objectives):
    return NonDominatedSorting().do(objectives.T.astype(float), return_rank=True)[1]


@pytest.mark.parametrize("seed", range(5))
def test_levels_agree_with_pymoo_whatever_the_ties(seed):
    random = np.random.default_rng(seed)
    errors, rules = random.random(200), random.integers(2, 11, 200)
    for objectives in map(np.array, ([errors, rules], [errors.round(1), rules], random.random((2, 200)))):
        np.testing.assert_array_equal(nsga2_levels(objectives, 100), pymoo_levels(objectives))
        slot, levels = slots(objectives, 12), enora_levels(objectives, 12)
        for number in set(slot):
            np.testing.assert_array_equal(levels[slot == number], pymoo_levels(objectives[:, slot == number]))


@pytest.mark.parametrize("seed", range(5))
def test_crowding_agrees_with_pymoo(seed):
    random = np.random.default_rng(seed)
    objectives = np.array([random.random(200), random.integers(2, 11, 200) if seed % 2 else random.random(200)])
    levels = nsga2_levels(objectives, 100)
    distance = crowding(objectives, levels)
    # pymoo leaves a level of one point to its caller.
    for members in (levels == level for level in np.flatnonzero(np.bincount(levels) > 1)):
        np.testing.assert_allclose(distance[members], calc_crowding_distance(objectives.T[members]))
    assert np.isfinite(distance).sum() > 50


def test_enora_on_a_worked_example():
    """Three slots of 30°. The error scales as (e − 0.2) / 0.4, and the rules as (r − 2) / 8."""
    example = [  # Error, rules, slot, level by ENORA, level by NSGA-II.
        (0.2, 10, 2, 0, 0),  # (0, 1): 90°, which is kept in the last slot.
        (0.3, 6, 2, 0, 0),  # (0.25, 0.5): 63.4°.
        (0.4, 10, 2, 1, 2),  # (0.5, 1): 63.4°, and beaten by both above.
        (0.4, 5, 1, 0, 1),  # (0.5, 0.375): 36.9°. Only a point of another slot beats it.
        (0.6, 8, 1, 1, 2),  # (1, 0.75): 36.9°.
        (0.4, 3, 0, 0, 0),  # (0.5, 0.125): 14.0°.
        (0.6, 2, 0, 0, 0),  # (1, 0): 0°.
    ]
    *objectives, slot, enora, nsga2 = np.array(example).T
    objectives = np.array(objectives)
    np.testing.assert_array_equal(slots(objectives, 3), slot)
    np.testing.assert_array_equal(enora_levels(objectives, 3), enora)
    np.testing.assert_array_equal(nsga2_levels(objectives, 3), nsga2)
    assert slots(np.array([[0.2, 0.4], [2, 3]]), 4).tolist() == [3, 2]  # The origin counts as 90°.


def test_survival_is_by_level_then_crowding_and_copies_come_last():
    objectives = np.array([(0.5, 4), (0.1, 10), (0.39, 4), (0.4, 3), (0.1, 10), (0.5, 2)]).T
    assert best_first(objectives, nsga2_levels, 3).tolist() == [5, 1, 2, 3, 0, 4]
