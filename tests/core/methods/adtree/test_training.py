"""The single tree and its four ensembles, against Weka's outputs, a plain search and their formulas."""

import csv

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import roc_auc_score

from builders import DATA, Feedback
from headscarp.core import (
    AdTreeClassifier,
    BaggingAdTreeClassifier,
    DaggingAdTreeClassifier,
    MultiBoostAdTreeClassifier,
    RealAdaBoostAdTreeClassifier,
)
from headscarp.core.common.progress import Progress
from headscarp.core.errors import BadValue, Cancelled
from headscarp.core.methods.adtree import growing
from headscarp.core.methods.adtree import training as estimators

WEKA = DATA / "weka"
RANDOM = {
    "bagging": BaggingAdTreeClassifier,
    "dagging": DaggingAdTreeClassifier,
    "multiboost_ab": MultiBoostAdTreeClassifier,
}
ALL = [AdTreeClassifier, RealAdaBoostAdTreeClassifier, *RANDOM.values()]


def reference(name):
    """The arguments of `fit`, the test inputs, and all test columns by name."""
    train, test = (np.genfromtxt(WEKA / f"{name}_{part}.csv", delimiter=",", names=True) for part in ("train", "test"))
    known, unknown = (np.column_stack([rows[column] for column in rows.dtype.names[:8]]) for rows in (train, test))
    return (known, train["landslide"], train["weight"] if name == "weighted" else None), unknown, test


def scores(model, table):
    return model.predict_proba(table)[:, 1]


def column(*values):
    return np.array(values, float)[:, None]


def simulated(seed, rows=200):
    random = np.random.default_rng(seed)
    table = random.normal(size=(rows, 3))
    return table, table[:, 0] * table[:, 1] + table[:, 2] > random.logistic(size=rows)


@pytest.fixture
def given(monkeypatch):
    """The weights that each tree is grown from, on the side of landslides and of stable ground."""
    seen = []

    def grow(cuts, weights, *others):
        seen.append((weights[cuts.is_landslide], weights[~cuts.is_landslide]))
        return growing.grow(cuts, weights, *others)

    monkeypatch.setattr(estimators, "grow", grow)
    return seen


@pytest.mark.parametrize("name", ["plain", "weighted"])
@pytest.mark.parametrize(
    ("output", "kind", "iterations"),
    [
        ("adtree", AdTreeClassifier, 10),
        ("adtree_30", AdTreeClassifier, 30),
        ("real_adaboost", RealAdaBoostAdTreeClassifier, 10),
    ],
)
def test_every_probability_is_wekas(name, output, kind, iterations):
    training, table, expected = reference(name)
    model = kind(iterations=iterations, categorical_features=[6, 7]).fit(*training)
    np.testing.assert_allclose(scores(model, table), expected[output], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    "weka",
    list(csv.DictReader((WEKA / "ensemble_auc.csv").read_text().splitlines())),
    ids=lambda row: f"{row['table']}-{row['model']}",
)
def test_the_random_ensembles_match_weka_in_distribution(weka):
    training, table, test = reference(weka["table"])
    models = (RANDOM[weka["model"]](categorical_features=[6, 7], random_state=seed) for seed in range(30))
    aucs = [roc_auc_score(test["landslide"], scores(model.fit(*training), table)) for model in models]
    assert abs(np.mean(aucs) - float(weka["auc_mean"])) < 1.5 * float(weka["auc_sd"])
    assert 0.5 < np.std(aucs, ddof=1) / float(weka["auc_sd"]) < 2


def test_a_repeated_test_adds_to_its_values():
    table = column(*range(1, 8))
    model = AdTreeClassifier(iterations=3).fit(table, [0, 0, 1, 0, 1, 1, 1])
    [tree] = model.predictor_.trees
    assert [question.value for question in tree.conditions] == [4.5, 2.5]
    np.testing.assert_allclose(tree.values, [0.1116, -0.6422, 0.9861, -0.4531, 0.3852], atol=1e-4)
    np.testing.assert_allclose(scores(model, table), np.repeat([0.272155, 0.463715, 0.815010], [2, 2, 3]), atol=1e-6)


def plain_margins(table, labels, weights, nominal, iterations):
    """The definition, with every question tried at every node."""
    signs, margins = np.where(labels, 1, -1), np.zeros(len(labels))

    def totals(rows):
        current = weights * np.exp(-signs * margins)
        return current[rows & labels].sum() + 1, current[rows & ~labels].sum() + 1

    def candidates(rows, children):
        if labels[rows].all() or not labels[rows].any():
            return
        for number in sorted(range(table.shape[1]), key=lambda number: number not in nominal):
            values = table[:, number]
            levels, seen = np.unique(values), np.unique(values[rows])
            marks = levels[: 1 if len(levels) == 2 else None] if number in nominal else (seen[1:] + seen[:-1]) / 2
            for mark in marks:
                yes = values == mark if number in nominal else values < mark
                sides = rows & yes, rows & ~yes
                z = sum(2 * np.sqrt(np.prod(totals(side))) for side in sides) + sum(totals(~rows))
                yield round(z, 8), children, (number, mark), sides
        for sides in children.values():
            for side in sides:
                yield from candidates(*side)

    root = np.ones(len(labels), bool), {}
    margins += np.log(np.divide(*totals(root[0]))) / 2
    for _ in range(iterations):
        _, children, question, sides = min(candidates(*root), key=lambda candidate: candidate[0])
        children.setdefault(question, [(side, {}) for side in sides])
        for side in sides:
            margins[side] += np.log(np.divide(*totals(side))) / 2
    return margins


@pytest.mark.parametrize("seed", range(12))
def test_the_shortcuts_find_what_a_plain_search_finds(seed, monkeypatch):
    monkeypatch.setattr(growing, "KEPT_RANKS", 300 if seed % 3 else 0)
    random = np.random.default_rng(seed)
    table = random.integers(0, [8, 4, 1000, 2, 30], (45, 5)).astype(float)
    labels = (table[:, 0] > 3) ^ (table[:, 1] == 2) ^ (random.random(45) < 0.15)
    weights = random.gamma(2, 2, 45) if seed % 2 else np.ones(45)
    model = AdTreeClassifier(iterations=8, categorical_features=[1, 3]).fit(table, labels, weights)
    np.testing.assert_allclose(scores(model, table), expit(plain_margins(table, labels, weights, [1, 3], 8)))


def test_ties_go_to_a_nominal_input_then_the_first_input_then_the_lowest_threshold():
    def first_question(table, labels, **options):
        return AdTreeClassifier(iterations=1, **options).fit(table, labels).predictor_.trees[0].conditions[0]

    assert first_question(column(1, 2, 3, 4).repeat(3, axis=1), [0, 1, 1, 0]) == (0, False, 1.5)
    assert first_question(column(5, 5, 7, 7).repeat(3, axis=1), [0, 0, 1, 1], categorical_features=[2]) == (2, True, 5)


def test_values_within_a_millionth_are_one_to_weka_alone():
    table, labels = 1e-7 * column(1, 2, 3, 4), [0, 0, 1, 1]
    model = AdTreeClassifier().fit(table, labels)
    assert model.predictor_.trees[0].conditions == [(0, False, 0)]
    assert scores(model, table).tolist() == [0.5] * 4
    assert AdTreeClassifier(as_weka=False).fit(table, labels).predict(table).tolist() == labels


@pytest.mark.parametrize("kind", ALL)
def test_a_separable_table_is_separated(kind):
    table = column(*range(100), *range(200, 300))
    labels = table[:, 0] > 150
    model = kind(iterations=40, random_state=0).fit(table, labels)
    assert (model.predict(table) == labels).all()
    assert ((scores(model, table) > 0) & (scores(model, table) < 1)).all()


def test_long_boosting_of_a_separable_table_stays_finite():
    table, labels = column(1, 2, 3, 4), [0, 0, 1, 1]
    model = RealAdaBoostAdTreeClassifier(members=300, iterations=2).fit(table, labels, [1e9] * 4)
    assert scores(model, table).tolist() == labels


@pytest.mark.parametrize("kind", ALL)
def test_an_unseen_category_is_none_of_the_known_ones(kind):
    codes = column(*[1, 2, 3, 4] * 50)
    model = kind(categorical_features=[0], random_state=0).fit(codes, codes[:, 0] == 4)
    *unseen, known = scores(model, column(-3, 3.9, 99, 4))
    assert len(set(unseen)) == 1
    assert unseen[0] < 0.5 < known


def test_bags_are_drawn_by_weight_and_their_probabilities_averaged(given):
    table, labels = simulated(0)
    weights = np.where(labels, 4.5, 0.5)
    model = BaggingAdTreeClassifier(random_state=0).fit(table, labels, weights)
    assert [landslides.sum() + stable.sum() for landslides, stable in given] == [200] * 10
    share = np.mean([landslides.sum() for landslides, _ in given]) / 200
    assert share == pytest.approx(weights[labels].sum() / weights.sum(), abs=0.02)
    members = [expit(tree.margin(tree.answers(table.T))) for tree in model.predictor_.trees]
    np.testing.assert_allclose(scores(model, table), np.mean(members, axis=0))


def test_a_bag_is_a_table_of_its_own(given):
    table = column(*range(40))
    labels = table[:, 0] % 7 > 3
    model = BaggingAdTreeClassifier(members=1, random_state=0).fit(table, labels)
    [(landslides, stable)] = given
    bag = np.vstack([table[labels].repeat(landslides.astype(int), 0), table[~labels].repeat(stable.astype(int), 0)])
    alone = AdTreeClassifier().fit(bag, np.arange(40) < landslides.sum())
    np.testing.assert_allclose(scores(model, table), scores(alone, table))


def test_weights_that_measure_evidence_size_the_bags_and_outlast_the_redraws(given):
    table, labels = simulated(0, 1050)[0], np.arange(1050) < 50
    weights = np.where(labels, 1, 0.05)
    BaggingAdTreeClassifier(members=1, as_weka=False).fit(table, labels, weights)
    assert sum(side.sum() for side in given[0]) == 100
    for as_weka, share in ((False, 0.5), (True, 0.05)):
        model = MultiBoostAdTreeClassifier(members=2, subcommittees=2, as_weka=as_weka, random_state=0)
        model.fit(table, labels, weights)
        assert given[-1][0].sum() / 100 == pytest.approx(share, rel=0.3)


def test_folds_are_disjoint_stratified_and_even(given):
    DaggingAdTreeClassifier(members=4, random_state=0).fit(column(*range(23)), np.arange(23) < 10)
    landslides, stable = map(np.array, zip(*given, strict=True))
    assert (np.hstack([landslides, stable]).sum(axis=0) == 1).all()
    assert sorted(landslides.sum(axis=1)) == [2, 2, 3, 3]
    assert (landslides.sum(axis=1) + stable.sum(axis=1)).tolist() == [6, 6, 6, 5]


def test_a_fold_with_one_class_gives_a_root_alone():
    table = column(1, 2, 3, 4)
    model = DaggingAdTreeClassifier(members=4).fit(table, [1, 0, 0, 0])
    root = np.log(2) / 2
    np.testing.assert_allclose(scores(model, table), (expit(root) + 3 * expit(-root)) / 4)


def test_one_subcommittee_is_scikit_learns_adaboost():
    table, labels = simulated(1)

    class Member(AdTreeClassifier):
        def fit(self, X, y, sample_weight):
            return super().fit(X, y, sample_weight * len(y))  # scikit-learn's weights add up to 1.

    theirs = AdaBoostClassifier(Member(iterations=3), n_estimators=6).fit(table, labels)
    ours = MultiBoostAdTreeClassifier(iterations=3, members=6, subcommittees=1).fit(table, labels)
    np.testing.assert_allclose(ours.predictor_.member_weights, theirs.estimator_weights_)
    np.testing.assert_allclose(scores(ours, table), 0.5 + theirs.decision_function(table) / 4, atol=1e-12)


def test_each_subcommittee_starts_from_fresh_weights(given):
    MultiBoostAdTreeClassifier(iterations=2, random_state=0).fit(*simulated(2))
    weights = [np.concatenate(sides) for sides in given]
    np.testing.assert_allclose(np.sum(weights, axis=1), 200)
    factors = [len(np.unique(np.round(weights[member] / weights[member - 1], 9))) for member in range(1, 10)]
    assert factors == [2, 2, 200] * 3


@pytest.mark.parametrize("labels", [[0, 0, 0, 0, 1, 1, 1, 1], [0, 1] * 4], ids=["perfect", "useless"])
def test_multiboost_ends_with_a_first_tree_that_is(labels):
    table = column(1, 1, 1, 1, 2, 2, 2, 2)
    boosted, alone = (kind().fit(table, labels) for kind in (MultiBoostAdTreeClassifier, AdTreeClassifier))
    assert len(boosted.predictor_.trees) == 1
    np.testing.assert_allclose(scores(boosted, table), scores(alone, table))


def test_shrinkage_scales_a_trees_evidence_but_not_the_start():
    table, labels = simulated(3)
    start = np.log((labels.sum() + 1) / ((~labels).sum() + 1)) / 2
    weights = np.exp(np.where(labels, -start, start))
    drawn_in = (200 * scores(AdTreeClassifier().fit(table, labels, weights / weights.mean()), table) + 1) / 202
    model = RealAdaBoostAdTreeClassifier(members=1, shrinkage=0.3).fit(table, labels)
    np.testing.assert_allclose(scores(model, table), expit(2 * start + 0.3 * np.log(drawn_in / (1 - drawn_in))))


def test_realadaboost_discards_a_tree_that_harms_most_rows():
    table, labels = column(1, 2, *[1, 2] * 10), [1, 0, *[0, 1] * 10]
    weights = [20.5, 20.5, *[0.1] * 20]
    model = RealAdaBoostAdTreeClassifier().fit(table, labels, weights)
    assert not model.predictor_.trees
    np.testing.assert_allclose(scores(model, table), 0.5)
    assert RealAdaBoostAdTreeClassifier(as_weka=False).fit(table, labels, weights).predictor_.trees


@pytest.mark.parametrize(
    ("model", "weight", "words"),
    [
        (DaggingAdTreeClassifier(), 1, "MEMBERS is 10, but there are only 4 training rows"),
        (MultiBoostAdTreeClassifier(members=2), 1, "SUBCOMMITTEES is 3, but MEMBERS is 2"),
        (AdTreeClassifier(iterations=0), 1, "ITERATIONS is 0"),
        (RealAdaBoostAdTreeClassifier(shrinkage=0), 1, "SHRINKAGE is 0"),
        (BaggingAdTreeClassifier(), 1e20, "Scale them"),
    ],
)
def test_impossible_settings_are_refused(model, weight, words):
    with pytest.raises(BadValue, match=words):
        model.fit(column(1, 2, 3, 4), [0, 0, 1, 1], [weight] * 4)


@pytest.mark.parametrize("kind", RANDOM.values())
def test_the_seed_alone_decides_a_random_ensemble(kind):
    table, labels = simulated(4)
    first, backwards, other = (
        scores(kind(random_state=seed).fit(table[::step], labels[::step]), table)
        for seed, step in ((0, 1), (0, -1), (1, 1))
    )
    np.testing.assert_array_equal(first, backwards)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("kind", ALL)
def test_cancelling_stops_within_a_tree(kind):
    log = Feedback(cancel_at=12)
    with pytest.raises(Cancelled):
        kind(iterations=50).fit(*simulated(5), progress=Progress(log))
    assert log.percents[-1] < 15
