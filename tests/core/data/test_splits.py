import numpy as np
import pytest
from scipy.spatial import KDTree

from headscarp.core.data.landslides import Landslides
from headscarp.core.data.splits import RandomSplit, SpatialSplit, split_landslides, stable_folds
from headscarp.core.data.splits import testable as may_test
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
@pytest.mark.parametrize("second", [1, 2, 4])
def test_landslides_that_overlap_or_nearly_touch_are_never_parted(validation, seed, second):
    ids = (10 * np.arange(30)[:, None] + [0, 1, second, second + 1]).ravel()
    pairs = Landslides.from_samples(samples(ids, np.repeat(np.arange(1, 61), 2)))
    folds = split_landslides(pairs, Settings(validation=validation, seed=seed), 1e8, "")[1].samples.fold.reshape(30, 4)
    assert (folds == folds[:, :1]).all() and len(np.unique(folds)) > 1


def test_too_few_landslides_are_refused():
    with pytest.raises(HeadscarpError, match=r"has 9 separate ones.* at least 10"):
        split_landslides(
            Landslides.from_samples(samples(range(0, 90, 10), np.arange(1, 10))), Settings(), 1e8, "the table"
        )


def scattered(cells, side=100):
    return samples(cells, np.arange(1, len(cells) + 1), 10.0 * np.array(np.divmod(cells, side)))


@pytest.mark.parametrize("validation", ["spatial", "random"])
@pytest.mark.parametrize("count", [100, 2500])
def test_no_test_landslide_is_near_a_training_one_however_dense_they_are(validation, count):
    found = Landslides.from_samples(scattered(np.random.default_rng(0).choice(10_000, count, replace=False)))
    split, found = split_landslides(found, Settings(validation=validation), 1e6, "")
    points, tested = found.representatives, may_test(found, split)
    for fold in split.folds:
        training = KDTree(points.place.T[points.fold != fold])
        assert training.query(points.place.T[tested & (points.fold == fold)], p=np.inf)[0].min() > 30
    assert tested.sum() > 0.5 * np.count_nonzero(points.fold)


def test_stable_points_of_one_site_stay_together_and_dense_ones_are_split_evenly():
    sites = scattered((np.arange(0, 10_000, 1010)[:, None] + [0, 1, 100, 101]).ravel())
    folds = stable_folds(sites, RandomSplit(0.3, 0), 1e6).reshape(10, 4)
    assert (folds == folds[:, :1]).all() and folds.sum() == 12
    by_row = stable_folds(scattered(np.arange(10_000)), RandomSplit(0.3, 0), 1e6).reshape(100, 100).mean(axis=1)
    assert by_row.min() > 0.15 and by_row.max() < 0.45
