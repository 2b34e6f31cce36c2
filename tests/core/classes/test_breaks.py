from itertools import combinations

import numpy as np
import pytest

from builders import raster
from headscarp.core.classes.breaks import find_breaks
from headscarp.core.classes.factor_breaks import parse_factor_breaks
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.progress import Progress
from headscarp.core.common.typed_numbers import parse_breaks
from headscarp.core.data.factor import Factor
from headscarp.core.errors import HeadscarpError
from headscarp.core.mapping.class_raster import raster_histogram
from headscarp.core.raster.band import Raster
from headscarp.core.raster.opening import open_band
from headscarp.core.raster.stack import Stack


def spread(values, breaks):
    classes = np.searchsorted(breaks, values)
    return sum(values[classes == c].astype(float).var() * (classes == c).sum() for c in np.unique(classes))


def sizes(values, classification, count=5):
    values = np.asarray(values, np.float32)
    return np.bincount(
        np.searchsorted(find_breaks(Histogram.from_values(values), classification, count), values)
    ).tolist()


@pytest.mark.parametrize("seed", range(40))
def test_natural_breaks_equal_the_brute_force_optimum(seed):
    random = np.random.default_rng(seed)
    values = random.choice(random.lognormal(size=random.integers(6, 18)), 60).astype(np.float32)
    count = int(random.integers(2, 6))
    best = min(spread(values, breaks) for breaks in combinations(np.unique(values)[:-1], count - 1))
    assert spread(values, find_breaks(Histogram.from_values(values), "natural_breaks", count)) == pytest.approx(best)


def test_quantiles_are_equal_and_share_what_a_common_value_leaves():
    assert sizes(np.arange(100), "quantile") == [20] * 5
    assert sizes([0] * 600 + list(range(1, 401)), "quantile") == [600, 100, 100, 100, 100]
    assert sizes([999] * 600 + list(range(1, 401)), "quantile") == [100, 100, 100, 100, 600]


def test_geometric_widths_keep_one_ratio_and_even_out_a_skewed_map():
    values = np.geomspace(1, 1024, 5000).astype(np.float32)
    breaks = find_breaks(Histogram.from_values(values), "geometric", 5)
    np.testing.assert_allclose(breaks, [4, 16, 64, 256], rtol=0.02)


def test_equal_widths():
    assert find_breaks(Histogram.from_values(np.float32([0, 1, 10])), "equal", 5).tolist() == [2, 4, 6, 8]


def test_a_far_outlier_leaves_a_rasters_quantiles_right(tmp_path):
    values = np.random.default_rng(0).random((500, 600), np.float32)
    values[7, 8] = 1e9
    band = open_band(Raster(raster(tmp_path / "a.tif", values)))
    histogram = raster_histogram(Stack([band], band.grid), Progress())
    assert histogram.counts.sum() == values.size
    np.testing.assert_allclose(find_breaks(histogram, "quantile", 4), np.quantile(values, [0.25, 0.5, 0.75]), atol=5e-4)


@pytest.mark.parametrize("text", ["10, 20, 30", "10,20,30", " 10 20  30 ", "[10; 20; 30]", "1e1, 20.0, +30,"])
def test_typed_breaks(text):
    assert parse_breaks(text, "BREAKS").tolist() == [10, 20, 30]


@pytest.mark.parametrize("text", ["0,5 1,5", "0,5", "1,000, 2,000", "1,000", "10°, 20°", "20, 10", "nan", "", "1e99"])
def test_ambiguous_or_wrong_breaks_are_refused(text):
    with pytest.raises(HeadscarpError, match="BREAKS"):
        parse_breaks(text, "BREAKS")


def test_factor_breaks_by_name():
    found = parse_factor_breaks("SLOPE: 10, 20;\n a:b : −1;", [Factor("slope"), Factor("a:b")])
    assert {name: breaks.tolist() for name, breaks in found.items()} == {"slope": [10, 20], "a:b": [-1]}
    with pytest.raises(HeadscarpError, match=r"'slop'.*are: slope"):
        parse_factor_breaks("slop: 10", [Factor("slope")])
