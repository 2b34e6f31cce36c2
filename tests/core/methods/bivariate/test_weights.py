import numpy as np
import pytest
from scipy.stats.contingency import odds_ratio

from headscarp.core.data.training import ClassCounts
from headscarp.core.methods.bivariate.weights import FrequencyRatio, StatisticalIndex, WeightsOfEvidence

METHODS = FrequencyRatio, StatisticalIndex, WeightsOfEvidence


def statistics(method, cells, found, landslides=None):
    return method.statistics(ClassCounts(np.array(cells), np.array(found), np.array(landslides or found, float)))


def test_the_contrast_is_the_log_odds_ratio():
    result = statistics(WeightsOfEvidence, [1000, 4000], [30, 20])
    assert result["weight"][0] == pytest.approx(np.log(odds_ratio([[30, 20], [970, 3980]], kind="sample").statistic))
    assert result["w_plus"][0] == pytest.approx(np.log((30 / 50) / (970 / 4950)))
    assert result["w_minus"][0] == pytest.approx(np.log((20 / 50) / (3980 / 4950)))


def test_the_contrasts_error_rests_on_landslides_and_not_on_their_cells():
    result = statistics(WeightsOfEvidence, [10_000, 40_000], [300, 200], landslides=[3, 2])
    error = np.sqrt(1 / 3 + 1 / 2 + 1 / 9700 + 1 / 39_800)
    assert result["studentised_contrast"][0] == pytest.approx(result["weight"][0] / error)


def test_an_empty_class_is_significant_only_where_many_landslides_were_due():
    result = statistics(WeightsOfEvidence, [2000, 50_000, 48_000], [0, 0, 5000], landslides=[0, 0, 50])
    one_due, many_due, _ = result["studentised_contrast"]
    assert many_due < -2 < one_due < 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [1, 2, 50, 100_000])
def test_an_empty_class_weighs_less_than_chance_and_than_one_landslide(method, size):
    empty, one = (statistics(method, [size, 100_000], [found, 40 - found])["weight"][0] for found in (0, 1))
    assert np.isfinite(empty) and empty < min(method.neutral, one)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(30))
def test_any_counts_give_finite_weights_on_the_right_side_of_chance(method, seed):
    random = np.random.default_rng(seed)
    cells = np.append(random.choice([0, 1, 3, 500], random.integers(0, 4)), 7)
    found = np.append(random.binomial(cells[:-1], random.choice([0, 0.1, 1], len(cells) - 1)), random.choice([1, 7]))
    result = statistics(method, cells, found.tolist())
    assert np.isfinite(list(result.values())).all()
    excess = found * cells.sum() - cells * found.sum()
    np.testing.assert_array_equal(np.sign(np.round(result["weight"] - method.neutral, 12)), np.sign(excess))
