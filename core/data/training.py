"""What a method learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from .factor import Factor
from .factor_classes import FactorClasses
from .landslides import Landslides
from .samples import Samples


class ClassCounts(NamedTuple):
    """Per class of one factor."""

    cells: Ints
    landslide_cells: Ints
    landslides: Floats  # Each counts once, shared among its cells.


@dataclass(frozen=True)
class TrainingSet:
    """Samples and counts. A fold is a subset of it, so no raster is read again."""

    factor_classes: Sequence[FactorClasses]
    ground: Sequence[Ints]  # Per factor: cells outside landslides, by (region, class).
    landslides: Landslides
    given_stable: Samples
    drawn_stable: Samples  # In random order, with some to spare.
    every_cell: bool  # Whether all of a landslide's cells are samples, or only its anchor.
    ratio: float  # Draws per landslide sample; 0 for `draws` in all.
    draws: int
    copies: Ints | None = None  # In a resample: how often each landslide was drawn, by its number.

    @property
    def factors(self) -> list[Factor]:
        return [scheme.factor for scheme in self.factor_classes]

    def without(self, fold: int) -> "TrainingSet":
        return replace(
            self,
            ground=[counts * (np.arange(len(counts)) != fold)[:, None] for counts in self.ground],
            landslides=self.landslides.without(fold),
            given_stable=self.given_stable[self.given_stable.fold != fold],
            drawn_stable=self.drawn_stable[self.drawn_stable.fold != fold],
        )

    def resampled(self, generator: np.random.Generator) -> "TrainingSet":
        """A bootstrap resample of whole landslides and of given points, with another draw of stable ground."""
        numbers, given, drawn = self.landslides.representatives.landslide, self.given_stable, self.drawn_stable
        copies = np.bincount(generator.choice(numbers, len(numbers)), minlength=numbers.max() + 1)
        parts = (
            part[copies[part.landslide] > 0] for part in (self.landslides.samples, self.landslides.representatives)
        )
        return replace(
            self,
            landslides=Landslides(*parts),
            given_stable=given[generator.choice(len(given), len(given))],
            drawn_stable=drawn[generator.permutation(len(drawn))],
            copies=copies,
        )

    def landslide_samples(self) -> Samples:
        return (self.landslides.samples if self.every_cell else self.landslides.representatives).distinct()

    def stable_samples(self) -> Samples:
        wanted = max(1, round(self.ratio * len(self.landslide_samples()))) if self.ratio else self.draws
        return self.given_stable + self.drawn_stable[:wanted]

    def weighted_samples(self) -> tuple[Samples, Floats]:
        """Each landslide weighs 1, and all stable samples together as much as all landslides."""
        landslides, stable = self.landslide_samples(), self.stable_samples()
        shares = self._shares(landslides)
        return landslides + stable, np.append(shares, np.full(len(stable), shares.sum() / len(stable)))

    def class_counts(self) -> list[ClassCounts]:
        sampled = self.landslide_samples()
        covered = sampled if self.every_cell else self.landslides.samples.distinct()
        share, sampled_copies, covered_copies = self._shares(sampled), self._copies(sampled), self._copies(covered)
        counts = []
        for factor, (scheme, ground) in enumerate(zip(self.factor_classes, self.ground, strict=True)):
            size, classes = scheme.size, scheme.index(sampled.values[factor])
            cells = ground.sum(axis=0) + np.bincount(scheme.index(covered.values[factor]), covered_copies, size).astype(
                int
            )
            found = np.bincount(classes, sampled_copies, size).astype(int)
            counts.append(ClassCounts(cells, found, np.bincount(classes, share, size)))
        return counts

    def _copies(self, cells: Samples) -> Ints:
        return np.ones(len(cells), int) if self.copies is None else self.copies[cells.landslide]

    def _shares(self, cells: Samples) -> Floats:
        """Each cell's share of its landslide."""
        return self._copies(cells) / np.bincount(cells.landslide)[cells.landslide]
