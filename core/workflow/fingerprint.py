"""A mark of the landslides that a map was trained on, so that they are never passed off as a test of it."""

from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Ints, scramble
from ..raster.grid import Grid


@dataclass(frozen=True)
class Fingerprint:
    transform: tuple[float, ...]  # Of the training grid, so that a clipped copy of the map still matches.
    marks: NDArray[np.uint32]

    @classmethod
    def of(cls, cells: Ints, grid: Grid) -> "Fingerprint":
        return cls(grid.transform, np.unique(_marks(cells, grid, grid.transform)))

    @classmethod
    def from_text(cls, text: str) -> "Fingerprint":
        *numbers, marks = str.split(text, " ")
        _, a, b, _, c, d = transform = tuple(map(float, numbers))
        if not (np.abs(transform) < 1e30).all() or abs(a * d - b * c) < 1e-30:
            raise ValueError("the fingerprint has no grid")
        return cls(transform, np.frombuffer(b64decode(marks), "<u4"))

    def to_text(self) -> str:
        return " ".join([*map(repr, self.transform), b64encode(self.marks.astype("<u4").tobytes()).decode()])

    def holds(self, cells: Ints, grid: Grid) -> Bools:
        return np.isin(_marks(cells, grid, self.transform), self.marks)


def _marks(cells: Ints, grid: Grid, transform: tuple[float, ...]) -> NDArray[np.uint32]:
    positions = Grid(grid.crs, transform, 1, 1).from_map(grid.centres(cells))
    column, row = np.floor(np.clip(positions, -(2**30), 2**30)).astype(np.int64).T
    return (scramble((row << 32) + column, salt=0) >> np.uint64(32)).astype(np.uint32)
