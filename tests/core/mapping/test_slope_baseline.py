import pytest

from headscarp.core.data.factor import Factor, Kind, Role
from headscarp.core.mapping.slope_baseline import slope_row

RAIN, LIKE_SLOPE = Factor("slope", low=800, high=1200), Factor("pendiente", low=0.1, high=62)


@pytest.mark.parametrize(
    ("factors", "row"),
    [
        ([RAIN, LIKE_SLOPE, Factor("a", role=Role.SLOPE, high=5)], 2),
        ([RAIN, LIKE_SLOPE], 1),
        ([RAIN], None),
        ([LIKE_SLOPE, Factor("clay", high=40)], None),
        ([Factor("geology", Kind.CATEGORICAL, high=30), Factor("relief", unit="m", high=80)], None),
    ],
)
def test_slope_is_found_by_its_role_or_its_values_and_never_by_its_name(factors, row):
    assert slope_row(factors) == row
