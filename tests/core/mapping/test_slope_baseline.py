from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from builders import field
from headscarp.core.data.factor import Factor, Kind, Role
from headscarp.core.mapping.slope_baseline import slope_row

SLOPE = np.degrees(np.arctan(np.hypot(*np.gradient(300 * field(1), 10)))).ravel()
LAYERS = {
    "real": (Factor("pendiente"), SLOPE),
    "rain": (Factor("slope"), 800 + 400 * field(2).ravel()),
    "bell": (Factor("upslope_area"), 90 * field(3).ravel()),
    "clay": (Factor("clay"), np.random.default_rng(0).uniform(0, 40, SLOPE.size)),
    "ours": (Factor("a", role=Role.SLOPE), field(4).ravel()),
    "classes": (Factor("geology", Kind.CATEGORICAL), SLOPE.round()),
    "metres": (Factor("relief", unit="m"), SLOPE),
    "held": (Factor("held", held_at=3), SLOPE),
}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["rain", "real", "ours"], "ours"),
        (["rain", "real", "bell", "clay"], "real"),
        (["rain", "classes", "metres", "held"], None),
    ],
)
def test_slope_is_found_by_its_role_or_its_values_and_never_by_its_name_or_place(names, expected):
    for order in permutations(names):
        values = np.array([LAYERS[name][1] for name in order])
        factors = [
            replace(LAYERS[name][0], low=row.min(), high=row.max()) for name, row in zip(order, values, strict=True)
        ]
        row = slope_row(factors, values, values[:, SLOPE > 40])
        assert (row if row is None else order[row]) == expected
