"""The two classifiers on simulated tables."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from builders import Feedback
from headscarp.core import EnoraFuzzyClassifier, Nsga2FuzzyClassifier
from headscarp.core.common.progress import Progress
from headscarp.core.errors import Cancelled, HeadscarpError
from headscarp.core.methods.fuzzy.fitness import Fitness
from headscarp.core.methods.fuzzy.options import FuzzyOptions
from headscarp.core.methods.fuzzy.ranking import enora_levels, nsga2_levels
from headscarp.core.methods.fuzzy.search import Search
from headscarp.core.methods.fuzzy.sets import similarity
from headscarp.core.methods.learning.rows import Rows

both = pytest.mark.parametrize("classifier", [Nsga2FuzzyClassifier, EnoraFuzzyClassifier])


def table(rows=600, factors=6, seed=0):
    """Landslides favour a high first factor and a low second one."""
    random = np.random.default_rng(seed)
    x = random.random((rows, factors))
    return x, random.logistic(size=rows) < 8 * (x[:, 0] - x[:, 1])


def auc(model, x, y):
    return roc_auc_score(y, model.predict_proba(x)[:, 1])


@both
@pytest.mark.parametrize("rows", [1500, 4000])  # The larger table has its children screened.
def test_planted_rules_are_recovered(classifier, rows):
    random = np.random.default_rng(1)
    x = random.random((rows, 8))
    low, high = np.exp(-(x.T**2) / 0.18), np.exp(-((1 - x.T) ** 2) / 0.18)
    against, for_it = np.maximum(low[0], high[1] * high[2]), high[0] * low[1]
    model = classifier(random_state=0).fit(x, random.random(rows) < for_it / (for_it + against))
    planted = {(((0, 1), (1, 0)), True), (((0, 0),), False), (((1, 1), (2, 1)), False)}
    assert set(model.predictor_.rules) == planted
    assert np.abs(model.predict_proba(x)[:, 1] - for_it / (for_it + against)).mean() < 0.04


@pytest.mark.parametrize("ranking", [nsga2_levels, enora_levels])
@pytest.mark.parametrize(("sets", "limit"), [(2, 0.4), (3, 0.15), (5, 0.6)])
def test_every_survivor_keeps_the_limits_and_has_the_error_of_its_own_rule_base(ranking, sets, limit):
    x, y = table(700)
    rows = Rows(x.T**3, y, np.random.default_rng(0).random(700), np.zeros(6, bool))
    options = FuzzyOptions(40, 80, 0, max_terms=3, term_cost=0, sets_per_factor=sets, max_similarity=limit)
    generations = []

    class Watcher(Feedback):
        def setProgress(self, percent):
            generations.append(search and search.population)

    search = None
    search = Search(rows, options, ranking, np.random.default_rng(0), Progress(Watcher()))
    search.run()
    last = search.population
    survivors = sum(filter(None, generations), last)
    assert len(survivors) == 40 * 81
    assert limit * 0.95 < similarity(survivors.centres, survivors.widths).max() <= limit
    assert (np.diff(survivors.centres) >= 0).all()
    assert survivors.lengths().max() == 3

    places = np.array([axis.place(values) for axis, values in zip(search.axes, rows.inputs, strict=True)])
    errors = Fitness(Rows(places, y, rows.weights, rows.is_categorical)).squared_errors(last, Progress())
    misses = [last.rule_base(number, search.axes).predict(rows.inputs) - y for number in range(40)]
    np.testing.assert_allclose(errors.sum(axis=1), np.average(np.square(misses), 1, rows.weights), atol=1e-5)


@both
def test_rule_count_picks_a_point_of_the_front(classifier):
    x, _ = table(factors=3)
    y = (x[:, 0] > 0.5) ^ (x[:, 1] > 0.5)  # This needs four rules.
    options = {"generations": 150, "patience": 0, "term_cost": 0, "random_state": 0}
    model = classifier(**options).fit(x, y)
    counts, errors = zip(*((len(point.rule_base.rules), point.rmse) for point in model.front_), strict=True)
    assert len(counts) > 1 and (np.diff(counts) > 0).all() and (np.diff(errors) < 0).all()
    assert len(model.loss_curve_) == 150 and (np.diff(model.loss_curve_) <= 0).all()
    assert model.loss_curve_[-1] == errors[-1]
    for wanted, point in (2, 0), (counts[1], 1), (10, -1):
        picked = classifier(**options, rule_count=wanted).fit(x, y)
        assert len(picked.predictor_.rules) == counts[point]
        assert np.mean((picked.predict_proba(x)[:, 1] - y) ** 2) ** 0.5 == pytest.approx(errors[point], abs=1e-5)


@both
def test_noise_gives_no_skill_and_patience_ends_the_search(classifier):
    x, y = table(6000)
    y = np.random.default_rng(1).permutation(y)
    model = classifier(random_state=0).fit(x[:1000], y[:1000])
    assert auc(model, x[1000:], y[1000:]) == pytest.approx(0.5, abs=0.03)
    assert len(model.loss_curve_) < 1000


@both
def test_fifty_factors_with_a_two_valued_a_constant_and_a_wild_one(classifier):
    x, y = table(3000, 50)
    x[:, 1], x[:, 2], x[0, 0] = x[:, 1] > 0.5, 7, 1e30
    model = classifier(random_state=0).fit(x[:1000], y[:1000])
    named = {term.input for term in model.predictor_.terms}
    assert {0, 1} <= named and 2 not in named
    assert auc(model, x[1000:], y[1000:]) > 0.87
    far = np.zeros((2, 50))
    far[:, :2] = [(1e300, -1e300), (-1e300, 1e300)]
    prone, safe = model.predict_proba(far)[:, 1]
    assert 0 <= safe < 0.2 and 0.8 < prone <= 1


def test_only_constant_factors_give_the_share_of_landslides():
    model = Nsga2FuzzyClassifier(random_state=0).fit(np.ones((400, 2)), np.arange(400) % 4 == 0)
    np.testing.assert_allclose(model.predict_proba([[1, 1], [9, -9]])[:, 1], 0.25, atol=0.03)


def test_class_codes_are_not_quantities():
    random = np.random.default_rng(0)
    codes = random.integers(1, 10, (1000, 1))
    y = random.random(1000) < np.where(codes[:, 0] % 2, 0.9, 0.1)
    model = Nsga2FuzzyClassifier(categorical_features=[0], random_state=0).fit(codes, y)
    *known, strange = model.predict_proba(np.arange(1, 11)[:, None])[:, 1]
    assert max(known[1::2]) < 0.2 < strange < 0.8 < min(known[::2])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_similarity": 0}, "Raise it to at least 0.01"),
        ({"max_similarity": 1e-6, "sets_per_factor": 5}, "lower SETS_PER_FACTOR"),
        ({"rule_count": 11}, r"MAX_RULES \(10\)"),
        ({"rule_count": 1}, "one for each outcome"),
        ({"max_rules": 1}, "MAX_RULES is 1"),
    ],
)
def test_settings_that_cannot_be_met_are_refused(options, words):
    with pytest.raises(HeadscarpError, match=words):
        EnoraFuzzyClassifier(**options).fit(*table())


def test_the_smallest_settings_work():
    model = EnoraFuzzyClassifier(population_size=4, generations=1, max_rules=2, max_terms=1, random_state=0)
    assert [len(rule.terms) for rule in model.fit(*table()).predictor_.rules] == [1, 1]


def test_the_seed_alone_decides_and_the_global_generator_is_left_alone():
    before = np.random.get_state()  # noqa: NPY002
    first, again, other = (Nsga2FuzzyClassifier(generations=20, random_state=s).fit(*table()) for s in (1, 1, 2))
    assert first.predictor_.to_record() == again.predictor_.to_record() != other.predictor_.to_record()
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


def test_cancelling_stops_the_search():
    log = Feedback(cancel_at=1)
    with pytest.raises(Cancelled):
        EnoraFuzzyClassifier(patience=0).fit(*table(), progress=Progress(log))
    assert max(log.percents) < 2
