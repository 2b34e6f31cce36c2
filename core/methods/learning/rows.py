"""The table that a learning function takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Bools, Floats, Ints

FIRST_KEYS = 7


@dataclass(frozen=True)
class Rows:
    """Encoded inputs, with a label and a weight for each row."""

    inputs: Floats  # Input, row.
    is_landslide: Bools
    weights: Floats  # A weight of 2 is two copies of the row.
    is_categorical: Bools  # Per input.
    context: Sequence[int] = ()  # The inputs that describe a place's surroundings.

    def merged(self) -> "Rows":
        """Merge equal rows and sort them, so that a random method gives one result however they were listed."""
        rows = self[self.weights > 0]
        table = np.vstack([rows.inputs, rows.is_landslide])
        for keys in (table[-FIRST_KEYS:], table):  # The last few inputs usually settle the order.
            order = np.lexsort(keys)
            starts = np.flatnonzero(np.diff(keys[:, order], prepend=np.nan).any(axis=0))
            if len(starts) == len(rows):
                break
        return replace(rows[order[starts]], weights=np.add.reduceat(rows.weights[order], starts))

    def class_shares(self, index: Ints) -> list[Floats]:
        """Return each class's share of the non-landslides, and of the landslides. `index` gives each row's class."""
        sides = self.weights * ~self.is_landslide, self.weights * self.is_landslide
        return [np.bincount(index, weights) / weights.sum() for weights in sides]

    def effective_counts(self) -> list[float]:
        """Return how many rows of equal weight the non-landslides and the landslides are worth."""
        sides = (self.weights[self.is_landslide == label] for label in (False, True))
        return [float(weights.sum() ** 2 / np.square(weights).sum()) for weights in sides]

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Rows":
        inputs, is_landslide = self.inputs[:, chosen], self.is_landslide[chosen]
        return replace(self, inputs=inputs, is_landslide=is_landslide, weights=self.weights[chosen])
