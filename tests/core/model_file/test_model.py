import json
from dataclasses import replace

import pytest

from builders import DATA
from headscarp.core.data.factor import Role
from headscarp.core.model_file.fingerprint import Fingerprint
from headscarp.core.model_file.model import Model


def test_format_1_gets_the_roles_that_its_names_stood_for(tmp_path):
    record = json.loads((DATA / "models/logisticregression-1.json").read_text("utf-8"))
    record["factors"][1]["name"] = "mean_slope_90m"
    (tmp_path / "old.json").write_text(json.dumps(record))
    assert [factor.role for factor in Model.load(tmp_path / "old.json").factors[:2]] == [Role.ORDINARY, Role.CONTEXT]


def test_a_fingerprint_that_was_cut_short_is_refused():
    with pytest.raises(ValueError, match="no cells"):
        Fingerprint.from_text("0 30 0 0 0 -30 ")


def test_a_factors_meaning_is_saved_whatever_its_name(tmp_path):
    model = Model.load(DATA / "models/logisticregression-1.json")
    first, second, *others = model.factors
    factors = [replace(first, role=Role.SLOPE, unit="°", title="Hang"), replace(second, name="mean_slope_9m"), *others]
    replace(model, factors=factors).save(tmp_path / "new.json")
    assert Model.load(tmp_path / "new.json").factors == factors
