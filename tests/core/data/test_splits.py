import numpy as np
import pytest
from scipy.spatial import KDTree

from headscarp.core.data.landslides import Landslides
from headscarp.core.data.splits import RandomSplit, SpatialSplit, split_landslides
from headscarp.core.errors import HeadscarpError
from headscarp.core.settings import Settings
from tables import samples


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("spread", [1, 1000])
def test_a_place_is_in_the_region_of_the_nearest_centre(seed, spread):
    generator = np.random.default_rng(seed)
    split = SpatialSplit.around(1000 * generator.random((200, 2)), 5, seed)
    places = 500 + spread * generator.random((300, 2))
    np.testing.assert_array_equal(split.folds_at(np.arange(300), *places.T), KDTree(split.centres).query(places)[1] + 1)


def test_a_random_fold_has_its_share_and_depends_on_the_id_alone():
    ids, nowhere = np.arange(20_000), np.zeros(20_000)
    held = RandomSplit(0.3, 1).folds_at(ids, nowhere, nowhere)
    assert held.mean() == pytest.approx(0.3, abs=0.01)
    np.testing.assert_array_equal(RandomSplit(0.3, 1).folds_at(ids[::-1], ids, ids), held[::-1])


@pytest.mark.parametrize("validation", ["spatial", "random"])
@pytest.mark.parametrize("seed", range(5))
def test_landslides_that_overlap_are_never_parted(validation, seed):
    ids = (10 * np.arange(30)[:, None] + [0, 1, 1, 2]).ravel()
    pairs = Landslides.from_samples(samples(ids, np.repeat(np.arange(1, 61), 2)))
    folds = split_landslides(pairs, Settings(validation=validation, seed=seed), "")[1].samples.fold.reshape(30, 4)
    assert (folds == folds[:, :1]).all() and len(np.unique(folds)) > 1


def test_too_few_landslides_are_refused():
    with pytest.raises(HeadscarpError, match=r"has 9 separate ones.* at least 10"):
        split_landslides(Landslides.from_samples(samples(range(9), np.arange(1, 10))), Settings(), "the table")
