import numpy as np

from headscarp.core.data.landslides import Landslides
from tables import samples


def test_the_most_central_sample_stands_for_a_landslide():
    found = Landslides.from_samples(samples([40, 41, 42, 43, 49, 7, 8], [5, 5, 5, 5, 5, 9, 9]))
    assert found.representatives.id.tolist() == [7, 43]
    assert found.representatives.landslide.tolist() == [1, 2]


def test_the_order_of_the_samples_within_the_inventory_changes_no_number():
    first, second = (Landslides.from_samples(samples([1, 2, 9, 20], n)) for n in ([1, 1, 2, 3], [3, 3, 1, 2]))
    np.testing.assert_array_equal(first.samples.landslide, second.samples.landslide)


def test_landslides_that_share_ground_are_one_group():
    found = Landslides.from_samples(samples([1, 2, 2, 3, 3, 4, 9], [1, 1, 2, 2, 3, 3, 4]))
    assert found.sharing_ground().tolist() == [0, 0, 0, 1]
    assert found.samples.distinct().id.tolist() == [1, 2, 3, 4, 9]
