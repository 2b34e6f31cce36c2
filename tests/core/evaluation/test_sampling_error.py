import numpy as np
import pytest

from builders import field
from headscarp.core.evaluation import sampling_error
from headscarp.core.evaluation.roc import Scores
from headscarp.core.evaluation.sampling_error import Estimate
from tables import labelled, samples


def test_single_landslides_that_are_ranked_first_prove_little():
    low, high = Estimate.of_auc([labelled(1, 1)] * 2, [np.array([2.0, 1]), np.array([20.0, 10])]).logit_interval
    assert low < 0.7 and high == 1


@pytest.mark.parametrize("landslides", [(41,), (4, 8, 20, 3, 6), (60,) * 5])
def test_intervals_cover_the_truth_about_95_times_in_100(landslides, monkeypatch):
    monkeypatch.setattr(sampling_error, "SHARED_ERROR", 0)  # These folds train no model.
    random, truth = np.random.default_rng(0), 0.7602  # Φ(1 / √2), for a shift of one standard deviation.
    folds, covered = [labelled(count, 300, count) for count in landslides], []
    for _ in range(400):
        scores, guesses = ([random.normal(shift * fold.is_landslide) for fold in folds] for shift in (1, 0))
        low, high = Estimate.of_auc(folds, scores).logit_interval
        least, most = Estimate.of_gain(folds, scores, guesses).interval
        covered.append((low < truth < high, least < truth - 0.5 < most))
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.035)


SIDE = 200
SCORES = field(0, (SIDE, SIDE)).ravel()


def cells_as_samples(landslides, others):
    cells = np.append(landslides, others)
    numbers = np.arange(1, len(cells) + 1) * (np.arange(len(cells)) < len(landslides))
    return samples(cells, numbers, 10.0 * np.array(np.divmod(cells, SIDE)), SCORES[None, cells])


@pytest.mark.parametrize(("count", "copies", "spread"), [(300, 1, 0), (30, 8, 3), (20, 16, 1), (80, 3, 0.7)])
def test_scattered_clustered_and_duplicated_landslides_are_covered_alike(count, copies, spread):
    random, chance = np.random.default_rng(0), np.exp(6 * SCORES.astype(float))

    def inventory(count):
        centres = np.divmod(random.choice(SIDE**2, count, p=chance / chance.sum()).repeat(copies), SIDE)
        return np.ravel_multi_index(random.normal(centres, spread).round().astype(int), (SIDE, SIDE), "clip")

    truth, covered = Scores(SCORES[inventory(20_000)], SCORES).auc(), []
    for _ in range(200):
        table = cells_as_samples(inventory(count), random.choice(SIDE**2, 1500, replace=False))
        low, high = Estimate.of_auc([table], table.values).logit_interval
        covered.append(low < truth < high)
    assert 0.9 <= np.mean(covered) <= 0.99


def test_so_are_stable_points_that_come_several_to_a_site():
    random, chance, covered = np.random.default_rng(0), np.exp(6 * SCORES.astype(float)), []
    truth = Scores(random.choice(SCORES, 50_000, p=chance / chance.sum()), SCORES).auc()
    for _ in range(200):
        sites = random.choice(SIDE**2 - 2 * SIDE, (40, 1)) + np.array([0, 1, 2, SIDE, SIDE + 1])
        table = cells_as_samples(random.choice(SIDE**2, 200, p=chance / chance.sum()), sites.ravel())
        low, high = Estimate.of_auc([table], table.values).logit_interval
        covered.append(low < truth < high)
    assert 0.9 <= np.mean(covered) <= 0.99
