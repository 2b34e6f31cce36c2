import numpy as np
import pytest
from scipy import ndimage

from builders import SHAPE, field, raster
from headscarp.core.raster.band import Raster
from headscarp.core.raster.inspection.distances import is_distance
from headscarp.core.raster.opening import open_band

TO_LINES = 10 * ndimage.distance_transform_edt(np.abs(field(1, blur=12) - 0.5) > 0.015)
TO_POINTS = 10 * ndimage.distance_transform_edt(np.random.default_rng(0).random(SHAPE) > 0.002)
DISTANCES = TO_LINES, TO_POINTS, TO_POINTS / 1000, TO_POINTS.round(), np.log1p(TO_POINTS), np.minimum(TO_POINTS, 120)
OTHERS = field(1), field(2, blur=20), np.hypot(*np.gradient(field(3))), np.random.default_rng(0).random(SHAPE)


@pytest.mark.parametrize(
    ("values", "expected"), [*((own, True) for own in DISTANCES), *((own, False) for own in OTHERS)]
)
def test_a_distance_is_known_by_its_values(tmp_path, values, expected):
    values = values.astype(np.float32)
    assert is_distance(open_band(Raster(raster(tmp_path / "factor.tif", values))), values.max()) == expected
