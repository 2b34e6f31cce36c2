"""Fitted trees: their scores, their records, their words, and the classes of their maps."""

import json

import numpy as np
import pytest
from scipy.special import expit

from headscarp.core.classes.class_breaks import ClassBreaks
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor, Kind
from headscarp.core.data.factor_classes import FactorClasses
from headscarp.core.methods.adtree.condition_text import worded
from headscarp.core.methods.adtree.report import contributions
from headscarp.core.methods.adtree.tree import Condition, Tree
from headscarp.core.methods.adtree.tree_ensembles import CHUNK, Average, Sum, Vote
from headscarp.core.methods.bivariate.weights import FrequencyRatio
from headscarp.core.methods.learning.encoders import RatioEncoder, RawEncoder
from headscarp.core.settings import Settings


def stump(question, yes=-1.0, no=1.0):
    return Tree([0], [question], np.array([0, yes, no]))


def random_tree(size, random):
    parents = [int(random.integers(2 * number + 1)) for number in range(size)]
    conditions = [Condition(int(random.integers(3)), random.random() < 0.3, float(random.integers(5))) for _ in parents]
    return Tree(parents, conditions, random.normal(size=2 * size + 1))


def walk(tree, cell, node=0):
    total = tree.values[node]
    for number, (parent, (input, is_nominal, value)) in enumerate(zip(tree.parents, tree.conditions, strict=True)):
        if parent == node:
            yes = cell[input] == value if is_nominal else cell[input] < value
            total += walk(tree, cell, 2 * number + (1 if yes else 2))
    return total


@pytest.mark.parametrize("sizes", [(0, 0), (1, 8), (9, 0, 12), (13, 2), (40, 0), (3,) * 11, (14, 1) * 6])
def test_look_ups_give_what_a_walk_down_the_trees_gives(sizes):
    random = np.random.default_rng(sizes)
    trees, member_weights = [random_tree(size, random) for size in sizes], random.random(len(sizes)).tolist()
    cells = random.integers(5, size=(3, 100)).astype(np.float32)
    margins = np.array([[walk(tree, cell) for cell in cells.T] for tree in trees])
    drawn_in = (50 * expit(margins) + 1) / 52
    for committee, expected in (
        (Average(trees, member_weights), np.average(expit(margins), 0, member_weights)),
        (Vote(trees, member_weights), np.average(margins > 0, 0, member_weights)),
        (Sum(trees, member_weights, 0.2, 50), expit(0.4 + member_weights @ np.log(drawn_in / (1 - drawn_in)))),
    ):
        found = committee.predict(cells)
        np.testing.assert_allclose(found, expected)
        saved = type(committee).from_record(json.loads(json.dumps(committee.to_record())), 3)
        repeats = CHUNK // 100 + 2
        np.testing.assert_array_equal(saved.predict(np.tile(cells, repeats)), np.tile(found, repeats))


@pytest.mark.parametrize("is_nominal", [False, True])
@pytest.mark.parametrize("value", [0.1, 0.7, -0.1, 2.5, 0, 1 + 2**-24, 1 + 3 * 2**-24, 1e-50, 2**24 + 1])
def test_float32_cells_around_a_threshold_get_the_exact_answer(value, is_nominal):
    nearest = np.float32(value)
    cells = np.array([[np.nextafter(nearest, np.float32(-np.inf)), nearest, np.nextafter(nearest, np.float32(np.inf))]])
    yes = [cell == value if is_nominal else cell < value for cell in cells[0].tolist()]
    committee = Average([stump(Condition(0, is_nominal, float(value)))], [1.0])
    for kind in (np.float32, np.float64):
        assert (committee.predict(cells.astype(kind)) < 0.5).tolist() == yes


TEST = {"node": 0, "input": 1, "below": 2.5, "yes": 1, "no": -1}
TREE = {"say": 1, "root": 0, "tests": [TEST]}
DAMAGED_TESTS = [{"node": 1}, {"node": -1}, {"node": 0.0}, {"input": 2}, {"below": "2"}, {"yes": float("nan")}]
DAMAGED_TREES = [{"say": 0}, {"root": None}, {"tests": [TEST] * 201}, {"tests": "ab"}, {"tests": [[]]}, {"tests": [{}]}]


@pytest.mark.parametrize(
    "damage",
    [
        *({"trees": [{**TREE, "tests": [{**TEST, **change}]}]} for change in DAMAGED_TESTS),
        *({"trees": [{**TREE, **change}]} for change in DAMAGED_TREES),
        *({"trees": trees} for trees in ([TREE] * 501, {}, [1])),
        {"weight": -1},
        {"start": float("inf")},
    ],
)
def test_a_damaged_record_is_refused(damage):
    sound = {"start": 0, "weight": 10, "trees": [TREE]}
    assert Sum.from_record(sound, 2).to_record() == sound
    with pytest.raises((ValueError, TypeError, KeyError)):
        Sum.from_record({**sound, **damage}, 2)


def test_only_a_sum_can_have_no_tree():
    assert Sum.from_record({"start": 0, "weight": 1, "trees": []}, 1).predict(np.ones((1, 2))).tolist() == [0.5, 0.5]
    with pytest.raises(ValueError, match="no tree"):
        Average.from_record({"trees": []}, 1)


SLOPE, ASPECT = Factor("slope"), Factor("aspect", Kind.CIRCULAR)
ROCK = Factor("rock", Kind.CATEGORICAL, {2: "Shale"}, codes=(1, 2))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (Condition(0, False, 23.456789), ("slope < 23.457", "slope ≥ 23.457")),
        (Condition(1, True, 2), ("rock is Shale", "rock is not Shale")),
        (Condition(1, True, 1), ("rock is 1", "rock is not 1")),
        (Condition(2, False, 0.5), ("aspect 150° to 30°, or flat", "aspect 30° to 150°")),
        (Condition(2, False, -0.5), ("aspect 210° to 330°", "aspect 330° to 210°, or flat")),
        (Condition(3, False, -0.5), ("aspect 120° to 240°", "aspect 240° to 120°, or flat")),
    ],
)
def test_questions_are_worded_in_the_factors_terms(question, words):
    assert worded(question, RawEncoder([SLOPE, ROCK, ASPECT]), [Condition(0, False, 23.461)]) == words


def test_a_question_on_a_ratio_lists_the_classes():
    encoder = RatioEncoder(FrequencyRatio([FactorClasses(SLOPE, (10, 20))], [np.array([0.2, 3, 0.9])]))
    assert worded(Condition(0, False, 1), encoder, []) == ("slope: <= 10; > 20", "slope: > 10 to 20")


def test_a_contribution_is_the_spread_of_what_a_factor_adds():
    encoder, cells = RawEncoder([ROCK, ASPECT, SLOPE]), np.array([[1, 2], [-1, 1], [0, 0], [5, 9]], np.float32)
    trees = [stump(Condition(3, False, 7), 10, 13), stump(Condition(1, False, 0)), stump(Condition(2, False, 0.5))]
    found = contributions(Vote(trees, [2, 1, 1]), encoder, cells, np.ones(2), Progress())
    assert found == [("slope", 0.75, 1, 1), ("aspect", 0.25, 2, 2), ("rock", 0, 0, 0)]


@pytest.mark.parametrize("classification", ["natural_breaks", "quantile", "geometric"])
def test_a_map_of_few_scores_fills_every_class(classification):
    random, zoning = np.random.default_rng(0), ClassBreaks(Settings(classification=classification), has_test=False)
    for size in random.integers(5, 15, 100):
        counts = 1 + (1e4 * random.dirichlet([0.5] * size)).astype(int)
        histogram = Histogram(np.sort(random.random(size, np.float32)), counts)
        sizes = histogram.counts_between(zoning.breaks(histogram))
        assert np.count_nonzero(sizes) == len(sizes) == 5
