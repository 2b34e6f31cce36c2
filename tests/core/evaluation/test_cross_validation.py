import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.method_comparison import MethodComparison
from headscarp.core.methods import METHODS
from headscarp.core.settings import Settings
from tables import design


def cross_validated(method, table):
    return CrossValidation.run(METHODS[method].configured(Settings()).fit, table, Progress())


@pytest.mark.parametrize("method", ["frequencyratio", "adtree", "logisticregression"])
def test_each_region_is_scored_by_the_model_that_never_saw_it(method):
    table, expected = design(), []
    for fold in table.split.folds:
        scorer = METHODS[method].configured(Settings()).fit(table.everything.without(fold), Progress())
        test = table.test[table.test.fold == fold]
        expected.append(roc_auc_score(test.is_landslide, scorer.score(test.values)))
    assert cross_validated(method, table).test.fold_auc == pytest.approx(expected)
    assert np.mean(expected) > 0.8


def test_a_forest_learns_noise_and_the_test_is_not_fooled():
    found = cross_validated("randomforest", design(strength=0))
    assert found.train.auc > 0.8 and found.test.auc == pytest.approx(0.5, abs=0.05)


def compared(*ids):
    comparison = MethodComparison.from_ids(ids, Settings())
    comparison.run(design(), Progress())
    return comparison


def test_a_combination_is_recommended_with_the_test_that_it_has_alone():
    best, test = compared("additive", "adtree", "ensemble").recommend()
    assert best == "ensemble" and test.fold_auc == cross_validated("ensemble", design()).test.fold_auc


def test_otherwise_the_best_method_is():
    comparison = compared("frequencyratio", "logisticregression")
    best, test = comparison.recommend()
    assert best == "logisticregression" and test.auc <= comparison.cross_validations[best].test.auc
