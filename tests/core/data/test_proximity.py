import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from headscarp.core.data.proximity import count_near, near_groups
from tables import samples


@pytest.mark.parametrize("seed", range(10))
def test_against_all_distances(seed):
    random = np.random.default_rng(seed)
    places = 10.0 * random.integers(0, (30 + 10 * seed, 60), (200, 2)) + 12_345.5
    table, is_near = samples(range(200), place=places.T), cdist(places, places, "chebyshev") <= 30
    np.testing.assert_array_equal(count_near(table[:50], table[50:]), is_near[:50, 50:].sum(axis=1))
    np.testing.assert_array_equal(near_groups(table, np.arange(200)), connected_components(is_near)[1])
