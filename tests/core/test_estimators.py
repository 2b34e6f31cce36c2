import numpy as np
import pytest
import sklearn
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

from headscarp import core

SMALL = {"swarm_size": 30, "colony_size": 20, "population_size": 30, "generations": 30}


def small(name):
    estimator = getattr(core, name)()
    defaults = estimator.get_params()
    changes = {**SMALL, "iterations": min(defaults.get("iterations", 0), 60)}
    return estimator.set_params(**{name: value for name, value in changes.items() if name in defaults})


@parametrize_with_checks([small(name) for name in core.ESTIMATORS])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    if sklearn.__version__.startswith("1.6.") and check.func.__name__.startswith("check_sample_weight_equivalence"):
        # It makes two classes of three by the first label of each table, after shuffling one, so the two tables
        # get different classes. Later versions go by the least label.
        monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_y", lambda _, y: y.min() + (y > y.min()))
    check(estimator)


@pytest.mark.parametrize("name", core.ESTIMATORS)
def test_bad_tables_are_refused_in_words(name):
    x = np.random.default_rng(0).random((20, 2))
    with pytest.raises(ValueError, match="only one class"):
        small(name).fit(x, np.ones(20))
    with pytest.raises(ValueError, match="column indexes from 0 to 1"):
        small(name).set_params(categorical_features=[2]).fit(x, np.arange(20) % 2)


@pytest.mark.parametrize("name", core.ESTIMATORS)
def test_a_class_code_is_no_quantity(name):
    codes = np.arange(300) % 5
    model = small(name).set_params(categorical_features=[0], random_state=0).fit(codes[:, None], codes % 2)
    scores = model.predict_proba(np.arange(5)[:, None])[:, 1]
    assert scores[[1, 3]].min() > scores[[0, 2, 4]].max()


def test_context_columns_that_do_not_exist_are_refused():
    with pytest.raises(ValueError, match="context_features must be column indexes from 0 to 1"):
        core.AdditiveClassifier(context_features=[2]).fit(np.eye(2), [0, 1])
