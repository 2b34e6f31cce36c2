"""A measure of how much of a map the landslide inventory represents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.factor import Factor, Kind
from ..data.samples import Samples

MAP_POINTS = 5000


@dataclass(frozen=True)
class InventoryCoverage:
    """The shares of a map that are far from every landslide, and that are unlike every landslide."""

    distance: float  # Metres.
    far_share: float  # Of the map: farther than that from every landslide,
    unlike_share: float  # and with a factor outside the values of all landslides.

    @classmethod
    def measure(
        cls, landslides: Samples, ground: Samples, factors: Sequence[Factor], area: float
    ) -> "InventoryCoverage":
        """Compare a uniform sample of the ground with the landslides. `area` is the map's, in square metres."""
        from scipy.spatial import KDTree

        ground = ground[:MAP_POINTS]
        count = len(np.unique(landslides.landslide))
        # Scattered at random, this many landslides would leave 1 % of the map farther away than this.
        by_chance = np.sqrt(np.log(100) * area / (np.pi * count))
        distance = float(f"{max(by_chance, np.sqrt(area) / 10):.2g}")
        tree = KDTree(landslides.place.T[:: len(landslides) // 200_000 + 1])
        far = tree.query(ground.place.T)[0] > distance
        unlike = np.zeros(len(ground), bool)
        for factor, known, values in zip(factors, landslides.values, ground.values, strict=True):
            if factor.kind is Kind.CATEGORICAL:
                unlike |= ~np.isin(values, known)
            elif factor.kind is Kind.CONTINUOUS:
                unlike |= (values < known.min()) | (values > known.max())
        return cls(distance, float(far.mean()), float(unlike.mean()))
