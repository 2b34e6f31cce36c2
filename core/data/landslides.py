"""The landslides that can be used, each with its samples."""

from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Bools, Floats, Ints, among, least_of_each, linked_groups
from .proximity import count_near
from .samples import Samples


@dataclass(frozen=True)
class Landslides:
    """All the samples of the landslides, and one representative sample for each landslide."""

    samples: Samples  # Every piece of every landslide. A shared piece appears for each.
    representatives: Samples  # The one sample that stands for each landslide.

    @classmethod
    def from_samples(cls, samples: Samples) -> "Landslides":
        """Number the landslides of these samples from 1, and let the most central sample stand for each."""
        samples = _numbered_by_place(samples)
        own, place = samples.landslide - 1, samples.place.T
        off_centre = ((place - mean_of_each(own, place)[own]) ** 2).sum(axis=1)
        # Rounding lets the lowest id, not float noise, choose between equally central samples.
        return cls(samples, samples[least_of_each(samples.landslide, np.round(off_centre / samples.area, 4))])

    def represented_by_highest(self, elevation: Floats) -> "Landslides":
        """Return a copy in which each landslide's highest sample is its representative."""
        return replace(self, representatives=self.samples[least_of_each(self.samples.landslide, -elevation)])

    def sharing_ground(self) -> Ints:
        """Number the landslides from 0, with one number for those that overlap."""
        _, first, which = np.unique(self.samples.id, return_index=True, return_inverse=True)
        own = self.samples.landslide - 1
        return linked_groups(own, own[first][which], len(self))

    def near(self, others: Samples) -> Bools:
        """Return whether each landslide touches or nearly touches any of these samples."""
        return among(self.representatives.landslide, self.samples.landslide[count_near(self.samples, others) > 0])

    def in_folds(self, fold: Ints) -> "Landslides":
        """Return a copy in which every sample has its landslide's fold. `fold` has one entry per landslide."""
        parts = self.samples, self.representatives
        return Landslides(*(replace(part, fold=fold[part.landslide - 1]) for part in parts))

    def without(self, fold: int) -> "Landslides":
        """Return the landslides outside one fold."""
        return Landslides(*(part[part.fold != fold] for part in (self.samples, self.representatives)))

    def __len__(self) -> int:
        return len(self.representatives)


def mean_of_each(group: Ints, points: Floats) -> Floats:
    """Return the mean of each group's points, by (group, axis). Groups are numbered from 0."""
    return np.column_stack([np.bincount(group, axis) for axis in points.T]) / np.bincount(group)[:, None]


def _numbered_by_place(samples: Samples) -> Samples:
    """Number landslides by where they lie, so that the order of the features changes nothing."""
    _, first, which, size = np.unique(samples.landslide, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((np.bincount(which, samples.id), size, samples.id[first]))
    samples = replace(samples, landslide=np.argsort(order)[which] + 1)
    return samples[np.lexsort((samples.id, samples.landslide))]
