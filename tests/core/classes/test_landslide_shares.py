import numpy as np
import pytest

from headscarp.core.classes.histogram import Histogram
from headscarp.core.classes.landslide_shares import holding_shares

SCORES = np.linspace(0, 1, 5000, dtype=np.float32)
SHARES = np.array([0.02, 0.05, 0.13, 0.25, 0.55])


def classes(seed, count, steepness, copies=1):
    chance = np.exp(steepness * SCORES.astype(float))
    found = np.random.default_rng(seed).choice(SCORES, count, p=chance / chance.sum()).repeat(copies)
    breaks = holding_shares(Histogram.from_values(SCORES), found, np.cumsum(SHARES)[:-1], copies)
    return [np.bincount(np.searchsorted(breaks, own), minlength=5) / len(own) for own in (SCORES, found)]


@pytest.mark.parametrize("copies", [1, 20])
def test_two_dozen_landslides_leave_no_sliver_and_no_low_class_denser_than_the_top(copies):
    for seed in range(200):
        areas, shares = classes(seed, 24, 6, copies)
        density = shares / areas
        assert areas[:2].min() > 0.05 and density[:2].max() < density[-1]
        assert (np.diff(SHARES / areas) > -0.05 * (SHARES / areas)[1:]).all()


def test_many_landslides_are_counted():
    np.testing.assert_allclose(classes(0, 1000, 4)[1], SHARES, atol=0.002)
