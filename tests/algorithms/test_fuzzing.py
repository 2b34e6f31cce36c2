"""The two parsers of our own: any input gives a valid result or a clear error."""

import json
import random
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from kit import Kit

from builders import DATA
from headscarp.core.classes.factor_breaks import parse_factor_breaks
from headscarp.core.data.factor import Factor, Kind
from headscarp.core.errors import HeadscarpError
from headscarp.core.methods import METHODS
from headscarp.core.model_file.model import Model
from headscarp.core.raster.band import ABSURD
from runs import refused

SAVED = DATA / "models"
NUMBERS = 0, -1, 1, 2, 63, 0.5, 1e-320, 1e-30, 1e30, -1e30, 1e308, 10**9, 10**400, float("nan")
OTHERS = None, True, "", "1", "\ud800", "../other.json", "os.system", [], {}, [[]], [0] * 3000, {"0": 0}, "x" * 5000
ROUNDS = 150


def damaged(node, chance, depth=0):
    """A copy with one change, somewhere along a random path."""
    if isinstance(node, dict | list) and node and chance.random() > 0.05 * depth:
        copy, key = node.copy(), chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        key = "scorer" if "scorer" in node and chance.random() < 0.6 else key
        if chance.random() < 0.04:
            del copy[key]
        else:
            copy[key] = damaged(node[key], chance, depth + 1)
        return copy
    if isinstance(node, list) and chance.random() < 0.6:
        number = chance.choice(NUMBERS)
        return chance.choice([node[::-1], node * 2, [number] * len(node)])
    return chance.choice(NUMBERS if isinstance(node, int | float) and chance.random() < 0.8 else OTHERS)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # Absurd numbers overflow on their way to the error.
@pytest.mark.parametrize("method", METHODS)
def test_a_damaged_model_gives_scores_or_an_error(tmp_path, method):
    chance, record = random.Random(method), json.loads((SAVED / f"{method}-1.json").read_text("utf-8"))
    values, outcomes = np.float32([[0, 20, 45, 90], [0, 800, 1000, 5000], [0, 1, 3, 9]]), set()
    for _ in range(ROUNDS // (5 if method == "ensemble" else 1)):
        (tmp_path / "model.json").write_text(json.dumps(damaged(record, chance)))
        try:
            model = Model.load(tmp_path / "model.json")
            scores = model.scorer.score(values[np.arange(len(model.factors)) % 3])
        except HeadscarpError as error:
            assert len(str(error)) < 500
            outcomes.add("refused")
        else:
            assert (np.abs(scores) < ABSURD if model.scorer.is_index else (scores >= 0) & (scores <= 1)).all()
            outcomes.add("scored")
    assert outcomes == {"refused", "scored"}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_study_gives_a_map_or_an_error_and_opens_no_other_file(tmp_path):
    kit, chance, opened, maps = Kit(tmp_path), random.Random(0), [], 0
    record = json.loads(Path(kit.clean("study")["MODEL"]).read_text("utf-8"))
    sys.addaudithook(lambda event, given: event == "open" and "other.json" in str(given[0]) and opened.append(given))
    for number in range(ROUNDS):
        part = ("derivation", "derivation", "factors", "cell_area", "trained_on", "breaks")[number % 6]
        (tmp_path / "model.json").write_text(json.dumps({**record, part: damaged(record[part], chance)}))
        try:
            scores = kit.call("applystudy", MODEL=tmp_path / "model.json").map
        except Exception as error:
            assert type(error).__name__ == "QgsProcessingException" and "Traceback" not in str(error)
        else:
            maps += 1
            assert np.isfinite(scores).any()
    assert 0 < maps < ROUNDS and not opened and not list(tmp_path.rglob("other*"))


def test_a_file_of_empty_lists_is_refused_before_it_is_parsed(tmp_path):
    (tmp_path / "model.json").write_text("[" + "[]," * 3_000_000 + "[]]")
    tracemalloc.start()
    with pytest.raises(HeadscarpError, match="too many parts"):
        Model.load(tmp_path / "model.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 120e6


def test_any_factor_breaks_give_rising_numbers_or_an_error():
    chance, factors, parsed = random.Random(0), [Factor("slope"), Factor("rock", Kind.CATEGORICAL)], 0
    pieces = [*"0123456789" * 2, *[", "] * 8, *",.;:\n\t -−+e[)°%\0\u00a0٣²", "slope:", "rock:", "nan", "9" * 99, "e99"]
    for _ in range(20_000):
        text = "slope:" * (chance.random() < 0.9) + "".join(chance.choices(pieces, k=chance.randrange(12)))
        try:
            found = parse_factor_breaks(text * chance.choice([1] * 50 + [500]), factors)
        except HeadscarpError as error:
            assert "FACTOR_BREAKS" in str(error) and len(str(error)) < 400
        else:
            parsed += len(found)
            assert all(np.isfinite(own).all() and (np.diff(own) > 0).all() for own in found.values())
    assert parsed > 1000


@pytest.mark.parametrize("text", ["slope:10,20,30;rain:900,1000", " SLOPE : 10 20 30\nRain: [900.0, 1e3];"])
def test_factor_breaks_as_people_type_them(area, text):
    area.run(FACTOR_BREAKS=text).assert_equals(area.run(FACTOR_BREAKS="slope: 10, 20, 30; rain: 900, 1000"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("slope: 2,5", "two ways"),
        ("rain: 1,100", "two ways"),
        ("rain: 1 100", "two ways"),
        ("rain: 1.000, 1.100", "one class.*values from 800 to 1200"),
        ("slope: 10; 20", "'20' names no factor"),
        ("slope = 10, 20", "names no factor"),
        ("slope: 10-20, 20-30", "'10-20' is not a number"),
        ("slope: 10, 20, rain: 900", "continuous factors are: slope, rain"),
    ],
)
def test_doubtful_factor_breaks_are_refused_with_the_cause(area, text, words):
    with refused(words):
        area.run(FACTOR_BREAKS=text)


def test_one_giant_tree_among_stumps_takes_little_memory(tmp_path):
    record = json.loads((SAVED / "randomforest-1.json").read_text("utf-8"))
    giant = {"tests": [5] * (2**12 - 1) + [-1] * 2**12, "values": [0.5] * 2**12}
    record["scorer"]["predictor"]["trees"] = [giant, *[{"tests": [-1], "values": [0.5]}] * 400]
    (tmp_path / "model.json").write_text(json.dumps(record))
    scorer = Model.load(tmp_path / "model.json").scorer
    tracemalloc.start()
    scores = scorer.score(np.ones((3, 8192), np.float32))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (scores == 0.5).all() and peak < 100e6
