"""The splits that decide what each test holds out. Folds count from 1, and fold 0 is never held out."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ..common.arrays import Floats, Ints, scramble
from ..errors import HeadscarpError
from ..settings import Settings
from .landslides import Landslides, mean_of_each
from .samples import Samples

CLUSTERED_POINTS = 5000  # More would only slow k-means down.


@dataclass(frozen=True)
class RandomSplit:
    """One test of a share of the samples, wherever they lie. A share of 0 holds nothing out."""

    share: float
    seed: int
    holds_out_ground = False

    @property
    def folds(self) -> range:
        """The numbers of the folds: only 1, or none if nothing is held out."""
        return range(1, 1 + (self.share > 0))

    def folds_at(self, ids: Ints, x: Floats, y: Floats) -> Ints:
        """Find the fold of each piece of ground, from a hash of its id."""
        return (scramble(ids, salt=2 * self.seed + 2) < int(self.share * 2**64)).view(np.uint8)

    def group_folds(self, group: Ints, samples: Samples) -> Ints:
        """Find the fold of each sample, where those of one group stay together."""
        count = group.max(initial=-1) + 1
        held = np.clip(round(self.share * count), 1, count - 1) if self.share else 0
        return (np.random.default_rng(self.seed).permutation(count) < held).astype(int)[group]


@dataclass(frozen=True)
class SpatialSplit:
    """One test per region. A place belongs to the nearest centre (Brenning 2012)."""

    centres: Floats  # In the metres of the samples' places.
    holds_out_ground = True

    @classmethod
    def around(cls, points: Floats, count: int, seed: int) -> "SpatialSplit":
        """Make up to `count` regions by k-means clustering of the points."""
        from scipy.cluster.vq import kmeans

        generator = np.random.default_rng(seed)
        centres, _ = kmeans(generator.permutation(points)[:CLUSTERED_POINTS], count, iter=5, seed=generator)
        return cls(centres[np.lexsort(centres.T)])

    @property
    def folds(self) -> range:
        """The numbers of the regions, from 1."""
        return range(1, 1 + len(self.centres))

    def folds_at(self, ids: Ints, x: Floats, y: Floats) -> Ints:
        """Find the region of each piece of ground, from its place."""
        if ids.size:  # Regions are convex, so one that holds the four corners holds all that lies between.
            corners = self._nearest(np.array([x.min(), x.max()]), np.array([[y.min()], [y.max()]]))
            if corners.min() == corners.max():
                return np.full(ids.shape, corners.max())
        return self._nearest(x, y)

    def group_folds(self, group: Ints, samples: Samples) -> Ints:
        """Find the region of each sample, which is that of the centre of its group."""
        return self._nearest(*_group_centres(group, samples).T)[group]

    def _nearest(self, x: Floats, y: Floats) -> Ints:
        fold, least = np.zeros(np.broadcast(x, y).shape, np.uint8), np.array(np.inf)
        for number, (east, south) in enumerate(self.centres, 1):
            distance = (x - east) ** 2 + (y - south) ** 2
            fold[distance < least] = number
            least = np.minimum(least, distance)
        return fold


Split = RandomSplit | SpatialSplit


def split_landslides(landslides: Landslides, settings: Settings, name: str) -> tuple[Split, Landslides]:
    """Make the split that the settings ask for, and return it with the landslides in their folds."""
    group, samples = landslides.groups(), landslides.representatives
    share = settings.test_share / 100 if settings.validation == "random" else 0
    needed, remedy = {
        "spatial": (2 * settings.folds, " Lower FOLDS, or choose VALIDATION random."),
        "random": (max(5, ceil(2 / (1 - share))), ""),
        "none": (1, ""),
    }[settings.validation]
    if (count := group.max() + 1) < needed:
        raise HeadscarpError(
            f"Too few landslides: {name} has {count} separate ones on the map, and {settings.validation} "
            f"validation needs at least {needed}. Add landslides.{remedy}"
        )
    split: Split = RandomSplit(share, settings.seed)
    if settings.validation == "spatial":
        split = SpatialSplit.around(_group_centres(group, samples), settings.folds, settings.seed)
    return split, landslides.in_folds(split.group_folds(group, samples))


def _group_centres(group: Ints, samples: Samples) -> Floats:
    _, once = np.unique(samples.id, return_index=True)
    return mean_of_each(group[once], samples.place.T[once])
