"""A mark of the landslides that a map was trained on, so that they are never passed off as a test of it."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Bools, Floats, Ints, scramble
from ..data.landslides import Landslides
from ..geometry.crs import is_same, reproject
from ..geometry.grid import Grid

MARKED_CELLS = 100_000  # Beyond this, a landslide is marked by its representative cell and a share of its other cells.
MOST_PROBES = 12  # Along each side of a cell of a coarser map.


@dataclass(frozen=True)
class Fingerprint:
    """Hashes of the landslide cells that a model was trained on, with the transform of their grid."""

    transform: tuple[float, ...]  # Of the training grid, so that a clipped or resampled map still matches.
    marks: NDArray[np.uint32]

    @classmethod
    def from_landslides(cls, landslides: Landslides, grid: Grid) -> "Fingerprint":
        """Hash the landslides' cells, thinning them if there are more than `MARKED_CELLS`."""
        cells = landslides.samples.id
        marked = np.append(landslides.representatives.id, cells[:: len(cells) // MARKED_CELLS + 1])
        return cls(grid.transform, np.unique(_marks(grid.positions(marked))))

    @classmethod
    def from_text(cls, text: str) -> "Fingerprint":
        """Parse the result of `to_text`, and raise `ValueError` if it is damaged."""
        *numbers, marks = str.split(text, " ")
        _, a, b, _, c, d = transform = tuple(map(float, numbers))
        if not (np.abs(transform) < 1e30).all() or abs(a * d - b * c) < 1e-30 or not marks:
            raise ValueError("the fingerprint has no grid or no cells")
        return cls(transform, np.frombuffer(b64decode(marks), "<u4"))

    def to_text(self) -> str:
        """Return the six numbers of the transform and then the hashes in Base64, with spaces between."""
        return " ".join([*map(repr, self.transform), b64encode(self.marks.astype("<u4").tobytes()).decode()])

    def holds(self, cells: Ints, grid: Grid, crs: str) -> Bools:
        """Return whether each cell overlaps a marked cell of the training grid, which is in `crs`."""
        trained = Grid(crs, self.transform, 1, 1)

        def moved(positions: Floats) -> Floats:
            return np.nan_to_num(trained.from_map(reproject(grid.to_map(positions), grid.crs, crs)))

        span = np.ptp(moved(np.array([[0.0, 0], [1, 0], [0, 1]])), axis=0).max()
        probes = np.linspace(-0.499, 0.499, min(int(span) + 2, MOST_PROBES))
        found, centres = np.zeros(len(cells), bool), grid.positions(cells)
        for shift in product([0] if is_same(grid.crs, crs) and grid.offset_in(trained) else probes, repeat=2):
            found |= np.isin(_marks(moved(centres + shift)), self.marks)
        return found


def _marks(positions: Floats) -> NDArray[np.uint32]:
    column, row = np.floor(np.clip(positions, -(2**30), 2**30)).astype(np.int64).T
    return (scramble((row << 32) + column, salt=0) >> np.uint64(32)).astype(np.uint32)
