"""Inference, the sets, the record and the words."""

import json
from functools import reduce
from operator import getitem

import numpy as np
import pytest
from skfuzzy import gaussmf

from headscarp.core.data.factor import Factor, Kind
from headscarp.core.data.factor_classes import FactorClasses
from headscarp.core.methods.bivariate.weights import FrequencyRatio
from headscarp.core.methods.fuzzy.axes import Axis
from headscarp.core.methods.fuzzy.conditions import Conditions
from headscarp.core.methods.fuzzy.rule_text import RuleText
from headscarp.core.methods.fuzzy.rules import Rule, RuleBase, Term
from headscarp.core.methods.fuzzy.sets import similarity
from headscarp.core.methods.learning.encoders import RatioEncoder, RawEncoder

ROCKS = {1.0: "granite", 2.0: "shale", 3.0: "marl", 4.0: "limestone", 5.0: "gneiss"}
FACTORS = [Factor("slope"), Factor("rock", Kind.CATEGORICAL, ROCKS, codes=(*ROCKS,)), Factor("aspect", Kind.CIRCULAR)]
BASE = RuleBase(
    [Axis(0, 50), Axis(-1, 1, (*ROCKS,), (-1, 1, 0.8, -0.6, -0.7)), Axis(-1, 1), Axis(-1, 1)],
    np.array([[0.3, 0.9], [0.2, 1], [0, 1], [0, 1]]),
    np.array([[0.1, 0.2], [0.65, 0.2], [0.2, 0.2], [0.2, 0.2]]),
    [
        Rule((Term(0, 1), Term(1, 1)), True),
        Rule((Term(3, 0),), True),
        Rule((Term(0, 0),), False),
        Rule((Term(1, 0), Term(2, 1)), False),
    ],
)


def inputs(count=500):
    random = np.random.default_rng(0)
    return np.array([random.uniform(0, 50, count), random.integers(1, 6, count), *random.uniform(-1, 1, (2, count))])


def test_inference_agrees_with_scikit_fuzzy():
    slope, rock, east, north = given = inputs()
    evidence = np.array([-1, 1, 0.8, -0.6, -0.7])[rock.astype(int) - 1]
    strengths = np.array(
        [
            gaussmf(slope, 45, 10) * gaussmf(evidence, 1, 0.4),
            gaussmf(north, -1, 0.4),
            gaussmf(slope, 15, 5),
            gaussmf(evidence, -0.6, 1.3) * gaussmf(east, 1, 0.4),
        ]
    )
    high, low = strengths[:2].max(axis=0), strengths[2:].max(axis=0)
    np.testing.assert_allclose(BASE.predict(given), high / (low + high), atol=1e-5)
    np.testing.assert_array_equal(BASE.deciding(given), strengths.argmax(axis=0))


def test_a_score_does_not_depend_on_its_window():
    given = inputs().astype(np.float32)
    parts = [BASE.predict(part) for part in np.split(given, [1, 8, 75], axis=1)]
    np.testing.assert_array_equal(np.concatenate(parts), BASE.predict(given))


def test_far_values_count_as_the_end_of_the_range_and_a_strange_class_is_neutral():
    far, ends = (np.array([[-size, size], [2, 2], [0, 0], [0, 0]], np.float32) for size in (3e38, 50))
    np.testing.assert_array_equal(BASE.predict(far), BASE.predict(ends))
    np.testing.assert_array_equal(BASE.axes[1].place(np.array([0, 2.5, 99])), 0.5)


@pytest.mark.parametrize("count", [2, 4])
def test_similarity_agrees_with_summing_scikit_fuzzys_curves(count):
    random, x = np.random.default_rng(count), (np.arange(4000) + 0.5) / 4000
    centres, widths = np.sort(random.random((60, count))), 0.03 * 33 ** random.random((60, count))
    centres[:20], widths[10:30] = np.sort(centres[:20].round()), widths[10:30, :1]  # Equal centres, widths or both.
    expected = []
    for sets in np.stack([centres, widths], axis=-1):
        curves = [gaussmf(x, *each) for each in sets]
        expected.append(max(np.minimum(a, b).sum() / a.sum() for a in curves for b in curves if a is not b))
    np.testing.assert_allclose(similarity(centres, widths), expected, atol=1e-4)


def test_rules_read_in_the_factors_units_and_class_names():
    wording = RuleText(Conditions(BASE, RawEncoder(FACTORS)), np.empty((3, 0), np.float32))
    assert list(map(str, wording.sentences)) == [
        "IF slope is high (above 33) AND rock is shale or marl THEN susceptibility is high",
        "IF aspect is south-east, south or south-west THEN susceptibility is high",
        "IF slope is low (9 to 21) THEN susceptibility is low",
        "IF rock is not shale AND aspect is north-east, east or south-east THEN susceptibility is low",
    ]


def test_rules_on_ratios_name_the_classes_and_long_lists_are_cut():
    unnamed = Factor("soil", Kind.CATEGORICAL, codes=tuple(range(20)))
    ratios = [np.array([2, 0, 1.8, 2, 1.9]), np.linspace(0, 2, 20)]
    encoder = RatioEncoder(FrequencyRatio([FactorClasses(FACTORS[0], (5, 10, 20, 30)), FactorClasses(unnamed)], ratios))
    wording = Conditions(RuleBase([Axis(0, 2)] * 2, np.array([[0, 1]] * 2), np.full((2, 2), 0.35), []), encoder)
    assert wording.of(Term(0, 1), 6).words == "up to 5 or above 10"
    assert wording.of(Term(0, 0), 6).words == "5 to 10"
    assert wording.of(Term(1, 1), 6).words == "class 19, 18, 17, 16, 15 or 3 others"


def test_the_record_gives_the_same_scores():
    again = RuleBase.from_record(json.loads(json.dumps(BASE.to_record())), 4)
    np.testing.assert_array_equal(again.predict(inputs()), BASE.predict(inputs()))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (["inputs"], []),
        (["inputs", 0], None),
        (["inputs", 0, "widths"], [0, 0.2]),
        (["inputs", 0, "centres"], [0.5, 1e9]),
        (["inputs", 0, "centres"], [0.1, 0.2, 0.3]),
        (["inputs", 0, "range"], [1, 0]),
        (["inputs", 0, "range"], [0, float("nan")]),
        (["inputs", 1, "evidence"], [1]),
        (["rules"], [{"if": [[0, 0]], "then": "low"}]),
        (["rules"], [{"if": [[0, 0]], "then": then} for then in ("low", "high")] * 100),
        (["rules", 0, "then"], "maybe"),
        *((["rules", 0, "if"], terms) for terms in ([], [[4, 0]], [[0, -1]], [[0.0, 1]], [[0]], [[0, 0]] * 5, "ab")),
    ],
)
def test_a_damaged_record_is_refused(place, value):
    record = BASE.to_record()
    reduce(getitem, place[:-1], record)[place[-1]] = value
    with pytest.raises((ValueError, TypeError, KeyError)):
        RuleBase.from_record(record, 4)
