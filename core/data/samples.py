from dataclasses import dataclass, fields

import numpy as np

from headscarp.core.common.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Samples:
    """Cells with their factor values."""

    cell: Ints
    values: Floats  # Factor, sample.
    landslide: Ints  # Its number from 1, or 0 on stable ground.
    fold: Ints  # The test that holds it out, from 1, or 0 if none does.

    @classmethod
    def stable(cls, cell: Ints, values: Floats) -> "Samples":
        return cls(cell, values, np.zeros_like(cell), np.zeros_like(cell))

    @property
    def is_landslide(self) -> Bools:
        return self.landslide > 0

    def distinct(self) -> "Samples":
        """Each cell once, however many landslides share it."""
        _, first = np.unique(self.cell, return_index=True)
        return self if len(first) == len(self) else self[np.sort(first)]

    def __len__(self) -> int:
        return len(self.cell)

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Samples":
        positions = np.arange(len(self))[chosen]
        return Samples(*(column.take(positions, axis=-1) for column in self._columns()))

    def __add__(self, other: "Samples") -> "Samples":
        pairs = zip(self._columns(), other._columns(), strict=True)
        return Samples(*(np.concatenate(pair, axis=-1) for pair in pairs))

    def _columns(self) -> list[np.ndarray]:
        return [getattr(self, column.name) for column in fields(self)]
