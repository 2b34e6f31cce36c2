"""The saved numbers give what scikit-learn's own models give."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from headscarp.core import AdditiveClassifier, LogisticClassifier
from headscarp.core.methods.forests.forest import LEVELS, Forest, Tree, levels_of
from headscarp.core.methods.forests.training import exported
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.learning.scaling import Scaling
from headscarp.core.methods.regression import training as estimators


def table(rows=1500, seed=0):
    random = np.random.default_rng(seed)
    x = np.column_stack([random.normal(size=(rows, 4)), random.integers(0, 4, rows)])
    return x, random.logistic(size=rows) < x[:, 0] - 2 * np.abs(x[:, 1]) + (x[:, 4] == 2) + 1


@pytest.mark.parametrize("depth", [1, 5, 8, 9, 14])
@pytest.mark.parametrize("kind", [RandomForestClassifier, ExtraTreesClassifier, GradientBoostingClassifier])
def test_a_forest_scores_as_scikit_learns(kind, depth):
    (x, y), (fresh, _) = table(), table(1001, seed=1)
    scaling = Scaling.from_rows(Rows(x.T, y, np.ones(len(y)), np.arange(5) == 4))
    boosted = kind is GradientBoostingClassifier
    theirs = kind(n_estimators=25, max_depth=depth, random_state=0, **({"init": "zero"} if boosted else {}))
    theirs.fit(levels_of(scaling, x.T).T, y)
    ours = Forest.from_record(
        exported(np.ravel(theirs.estimators_), scaling, getattr(theirs, "learning_rate", 0)).to_record(), 5
    )
    expected = theirs.predict_proba(levels_of(scaling, fresh.T).T)[:, 1]
    np.testing.assert_allclose(ours.predict(fresh.T), expected, atol=1e-5)


def test_trees_of_one_leaf_mix_with_deeper_ones():
    scaling = Scaling.from_record([{"low": 0, "high": 1}], 1)
    forest = Forest(scaling, [Tree([-1], [0.5]), Tree([LEVELS // 2, -1, -1], [0, 1])], False)
    assert forest.predict(np.array([[0.1, 0.9]])).tolist() == [0.25, 0.75]
    assert Forest(scaling, forest.trees[:1], False).predict(np.array([[0.1]])).tolist() == [0.5]


def test_logistic_regression_is_scikit_learns():
    x, y = table()
    ours = LogisticClassifier(categorical_features=[4], penalty=0.1).fit(x, y)
    features = ours.predictor_.scaling(x.T)[:-1].T
    theirs = LogisticRegression(C=1 / (0.1 * len(y) ** 0.5), tol=1e-9, max_iter=1000).fit(features, y)
    np.testing.assert_allclose(ours.predict_proba(x), theirs.predict_proba(features), atol=1e-4)


def test_the_additive_model_follows_a_hump_and_flattens_useless_factors(monkeypatch):
    (x, y), (fresh, truth) = table(), table(seed=1)
    curved, straight = (kind(categorical_features=[4]).fit(x, y) for kind in (AdditiveClassifier, LogisticClassifier))
    aucs = [roc_auc_score(truth, model.predict_proba(fresh)[:, 1]) for model in (curved, straight)]
    assert aucs[0] > aucs[1] + 0.08
    monkeypatch.setattr(estimators, "REWEIGHTINGS", 0)
    once, useless_mirrored = AdditiveClassifier(categorical_features=[4]).fit(x, y), fresh * [1, 1, -1, -1, 1]
    changes = [np.abs(m.predict_proba(useless_mirrored) - m.predict_proba(fresh)).mean() for m in (curved, once)]
    assert changes[0] < changes[1]
