"""The table of samples."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Samples:
    """Pieces of ground with their factor values. The last axis of every column runs over the samples.

    A piece may be a raster cell, a polygon or a row of a spreadsheet. It appears once for each landslide that it is
    part of.
    """

    id: Ints  # Of the piece. That of a raster cell is its number in the grid.
    place: Floats  # By (axis, sample), in metres from any fixed point.
    area: Floats  # In square metres.
    values: Floats  # By (factor, sample).
    landslide: Ints  # The label and the group: the landslide's number from 1, or 0 on stable ground.
    fold: Ints  # The test that holds it out, from 1, or 0 if none does.

    @property
    def is_landslide(self) -> Bools:
        """The label of each sample."""
        return self.landslide > 0

    def distinct(self) -> "Samples":
        """Keep each piece of ground once, however many landslides share it."""
        _, first = np.unique(self.id, return_index=True)
        return self if len(first) == len(self) else self[np.sort(first)]

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Samples":
        positions = np.arange(len(self))[chosen]
        return Samples(*(column.take(positions, axis=-1) for column in vars(self).values()))

    def __add__(self, other: "Samples") -> "Samples":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Samples(*(np.concatenate(pair, axis=-1) for pair in pairs))
