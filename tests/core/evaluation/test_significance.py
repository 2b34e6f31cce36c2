from functools import partial

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from headscarp.core.evaluation import sampling_error
from headscarp.core.evaluation.roc import Scores
from headscarp.core.evaluation.sampling_error import Estimate
from headscarp.core.evaluation.significance import SignificanceTests
from tables import labelled


def maps(seed, count=3):
    """Rounded, so that there are ties."""
    random = np.random.default_rng(seed)
    truth = np.append(random.normal(1, 1, 40), random.normal(0, 1, 300))
    scores = [np.round(truth + random.normal(0, 0.5 + number / 2, len(truth)), 1) for number in range(count)]
    return {str(number): [Scores(score[:40], score[40:])] for number, score in enumerate(scores)}


def compared(given):
    folds = [labelled(len(fold.landslides), len(fold.others)) for fold in next(iter(given.values()))]
    scores = {name: [np.concatenate(fold) for fold in own] for name, own in given.items()}
    return SignificanceTests.from_scores(folds, scores), partial(gain_of, folds, scores)


def gain_of(folds, scores, pair):
    return Estimate.of_gain(folds, scores[pair.first], scores[pair.second])


def wins(scores):
    return (np.sign(scores.landslides[:, None] - scores.others) + 1) / 2


def losses(folds):
    return (1 - wins(folds[0])).sum(axis=1)


@pytest.mark.parametrize("seed", range(4))
def test_against_scipy_statsmodels_and_delongs_own_formula(seed, monkeypatch):
    monkeypatch.setattr(sampling_error, "design_effect", lambda _: 1)  # Those take landslides as independent.
    given = maps(seed)
    found, _ = compared(given)
    friedman = stats.friedmanchisquare(*map(losses, given.values()))
    assert (found.chi2, found.p) == pytest.approx((friedman.statistic, friedman.pvalue))
    for pair in found.pairs:
        first, second = given[pair.first], given[pair.second]
        assert pair.wilcoxon_p == pytest.approx(stats.wilcoxon(losses(first), losses(second), method="approx").pvalue)
        both, contrast = np.array([wins(first[0]), wins(second[0])]), np.array([1, -1])
        covariance = np.cov(both.mean(axis=2)) / 40 + np.cov(both.mean(axis=1)) / 300
        assert pair.auc_gain == pytest.approx(contrast @ both.mean(axis=(1, 2)))
        # One sample's worth of the variance of guessing is added to each side.
        assert pair.delong_z == pytest.approx(pair.auc_gain / np.sqrt(contrast @ covariance @ contrast), rel=2e-3)
    for test in ("delong", "wilcoxon"):
        raw, corrected = ([getattr(pair, f"{test}_{key}") for pair in found.pairs] for key in ("p", "p_holm"))
        np.testing.assert_allclose(corrected, multipletests(raw, method="holm")[1])


def test_a_pair_is_tested_with_the_standard_error_of_the_gain_over_slope():
    found, gain = compared({name: folds * 3 for name, folds in maps(0).items()})
    for pair in found.pairs:
        assert pair.delong_z == gain(pair).value / gain(pair).error and gain(pair).shared_error > 1


def test_with_two_maps_friedmans_test_is_the_sign_test():
    given = maps(0, 2)
    signs = np.sign(losses(given["0"]) - losses(given["1"]))
    found, gain = compared(given)
    assert found.chi2 * gain(found.pairs[0]).inflation == pytest.approx(signs.sum() ** 2 / np.count_nonzero(signs))


def test_signs_favour_the_better_map():
    found, _ = compared(maps(1, 6))
    [pair] = (pair for pair in found.pairs if (pair.first, pair.second) == ("0", "5"))
    assert min(pair.auc_gain, pair.delong_z, pair.wilcoxon_z) > 0 and found.mean_ranks["0"] < found.mean_ranks["5"]


def test_equal_maps_are_called_different_about_one_time_in_twenty():
    random, alarms = np.random.default_rng(0), []
    for _ in range(300):
        truths = [np.append(random.normal(1, 1, size), random.normal(0, 1, 100)) for size in (60,)]
        noisy = {name: [truth + random.normal(size=len(truth)) for truth in truths] for name in "ab"}
        folds = {name: [Scores(score[:-100], score[-100:]) for score in scores] for name, scores in noisy.items()}
        alarms.append(compared(folds)[0].verdict("a", "b") != 0)
    assert 0.02 < np.mean(alarms) <= 0.07
