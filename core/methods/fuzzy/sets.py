"""Gaussian sets on an axis from 0 to 1, and how they are kept apart. The last dimension lists one input's sets."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from ...common.arrays import Floats, Ints, weighted_quantiles
from ...errors import BadValue

NARROWEST, WIDEST = 0.03, 1.0
# What repair tries, in order: the share of its width that the changed set keeps, and that the others keep.
REPAIRS = np.array([(1, 1), (1, 0.7), (1, 0.3), (0.8, 0.8), (0.5, 0.5)])


def log_membership(places: Floats, centre: float, width: float) -> Floats:
    """Return the log of a Gaussian membership, −(place − centre)² / (2·width²)."""
    return np.square(places - centre) * (-0.5 / width**2)


def similarity(centres: Floats, widths: Floats) -> Floats:
    """Return the exact greatest max(|A∩B| / |A|, |A∩B| / |B|) of any two sets. The centres must rise."""
    from scipy.special import ndtr  # Mapping would take a quarter of a second longer for importing it.

    pairs = _pairs(centres.shape[-1])
    c, w = centres.T[pairs], widths.T[pairs]
    # The curves cross between their centres, and again beyond the narrower one, which is the lower from there on.
    between = (c[0] * w[1] + c[1] * w[0]) / (w[0] + w[1])
    left_is_narrower = w[0] < w[1]
    beyond = (c[0] * w[1] - c[1] * w[0]) / np.where(w[0] == w[1], -1e-12, w[1] - w[0])
    start = np.where(left_is_narrower, np.maximum(beyond, 0), 0)
    stop = np.where(left_is_narrower | (c[0] == c[1]) & (w[0] == w[1]), 1, np.minimum(beyond, 1))
    marks = np.zeros((5, 1, *between.shape))
    marks[1], marks[2], marks[3], marks[4] = start, between, stop, 1
    area = w * ndtr((marks - c) / w)  # Under each curve, up to each mark.
    pieces = area[1:] - area[:-1]
    shared = pieces[0, 0] + pieces[1, 1] + pieces[2, 0] + pieces[3, 1]
    return (shared / (area[4] - area[0]).min(axis=0)).max(axis=0).T


@cache
def _pairs(count: int) -> Ints:
    return np.array(list(combinations(range(count), 2))).T


@dataclass(frozen=True)
class Limits:
    """The limits that keep the sets' names true: each centre stays in its band, and no two sets are much alike."""

    bands: Floats  # Input, edge.
    max_similarity: float

    @classmethod
    def from_places(cls, places: Floats, weights: Floats, count: int, max_similarity: float) -> "Limits":
        """Put the bands' edges halfway between equal steps and quantiles, so "high" is high by either measure."""
        steps = np.linspace(0, 1, count + 1)
        inner = np.array([weighted_quantiles(row, weights, steps[1:-1]) for row in places])
        return cls(np.insert((inner + steps[1:-1]) / 2, [0, count - 1], [0, 1], axis=1), max_similarity)

    def even_sets(self) -> tuple[Floats, Floats]:
        """Return each input's centres and widths, for evenly spread sets that are as wide as is allowed."""
        count = self.bands.shape[1] - 1
        centres = np.linspace(0, 1, count).clip(self.bands[:, :-1], self.bands[:, 1:])
        tried = np.geomspace(WIDEST, NARROWEST, 40)
        alike = similarity(*np.broadcast_arrays(centres, tried[:, None, None]))
        if (least := alike[-1].max()) > self.max_similarity:
            raise BadValue(
                f"MAX_SIMILARITY is {self.max_similarity}, but {count} sets of one factor always overlap by more. "
                f"Raise it to at least {np.ceil(least * 100) / 100}" + ", or lower SETS_PER_FACTOR" * (count > 2) + "."
            )
        return centres, tried[(alike <= self.max_similarity).argmax(axis=0), None].repeat(count, axis=1)

    def repaired(
        self, inputs: Ints, changed: Ints, sets: tuple[Floats, Floats], before: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        """Narrow sets by (case, set) until they are far enough apart, or else return them as they were before."""
        bands = self.bands[inputs]
        centres = np.minimum(np.maximum(sets[0], bands[:, :-1]), bands[:, 1:])
        is_other = np.arange(centres.shape[1]) != changed[:, None]
        widths = np.maximum(np.minimum(sets[1], WIDEST) * REPAIRS.take(is_other, axis=1), NARROWEST)
        is_apart = similarity(centres[None], widths) <= self.max_similarity
        first, works = is_apart.argmax(axis=0), is_apart.any(axis=0)[:, None]
        return np.where(works, centres, before[0]), np.where(works, widths[first, np.arange(len(first))], before[1])
