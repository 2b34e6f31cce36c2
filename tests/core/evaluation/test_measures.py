import numpy as np
import pytest
from sklearn import metrics

from headscarp.core.evaluation.confusion import Confusion
from headscarp.core.evaluation.roc import Scores, mean_auc


def test_the_da_lat_matrix_gives_its_published_measures():
    published = {"ppv": 0.7727, "npv": 0.8182, "sensitivity": 0.8095, "specificity": 0.7826, "accuracy": 0.7955}
    measures = Confusion(tp=17, fp=5, tn=18, fn=4).measures()
    assert round(measures.pop("kappa"), 3) == 0.591
    assert {name: round(value, 4) for name, value in measures.items()} == published


@pytest.mark.parametrize("seed", range(10))
def test_measures_agree_with_scikit_learn_on_tied_scores(seed):
    random = np.random.default_rng(seed)
    scores = Scores(random.integers(2, 9, 30).astype(float), random.integers(0, 7, 200).astype(float))
    truth, score = np.repeat([1, 0], [30, 200]), np.concatenate(scores)
    assert scores.auc() == pytest.approx(metrics.roc_auc_score(truth, score))

    threshold = scores.best_threshold()
    found = Confusion.at_thresholds([scores], [threshold]).balanced().measures()
    false_rate, true_rate, _ = metrics.roc_curve(truth, score)
    assert found["sensitivity"] + found["specificity"] - 1 == pytest.approx((true_rate - false_rate).max())
    calls, weight = score > threshold, np.where(truth, 1 / 30, 1 / 200)
    assert found["ppv"] == pytest.approx(metrics.precision_score(truth, calls, sample_weight=weight))
    assert found["kappa"] == pytest.approx(metrics.cohen_kappa_score(truth, calls, sample_weight=weight))


def test_an_undefined_measure_is_none():
    assert Confusion(0, 0, 5, 5).balanced().measures()["ppv"] is None


def test_folds_are_averaged_and_never_pooled():
    folds = [Scores(np.array([2.0]), np.array([1.0])), Scores(np.array([20.0]), np.array([10.0]))]
    assert mean_auc(folds) == 1
