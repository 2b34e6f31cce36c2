"""A mark of the landslides that went into a map, so that they are never passed off as a test of it."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Bools, Floats, Ints, scramble
from ..data.proximity import REACH, square_side
from ..geometry.crs import reproject
from ..geometry.grid import Grid

MARKED_CELLS = 100_000  # Beyond this, a landslide is marked by one cell and a share of its other cells.
MOST_REACH = 15  # In marked cells. The time grows with its square.


@dataclass(frozen=True)
class Fingerprint:
    """Hashes of landslide cells with the place of their grid, so that a clipped or reprojected map still matches."""

    transform: tuple[float, ...]
    marks: NDArray[np.uint32]
    crs: str  # Empty if it is unknown, and then taken to be the map's.

    @classmethod
    def from_cells(cls, landslide: Ints, cells: Ints, grid: Grid) -> "Fingerprint":
        """Hash the cells of numbered landslides."""
        marks = np.unique(_marks(_squares(grid.positions(cells[thinned(landslide)]))))
        return cls(grid.transform, marks, " ".join(grid.crs.splitlines()))

    @classmethod
    def from_text(cls, text: str) -> "Fingerprint":
        """Parse the result of `to_text`, and raise `ValueError` if it is damaged."""
        *numbers, rest = str.split(text, " ", 6)
        marks, _, crs = rest.partition(" ")
        _, a, b, _, c, d = transform = tuple(map(float, numbers))
        if not (np.abs(transform) < 1e30).all() or abs(a * d - b * c) < 1e-30 or not marks:
            raise ValueError("the fingerprint has no grid or no cells")
        return cls(transform, np.frombuffer(b64decode(marks), "<u4"), crs)

    def to_text(self) -> str:
        """Return one line: the six numbers of the transform, the hashes in Base64 and the CRS, with spaces between."""
        marks = b64encode(self.marks.astype("<u4").tobytes()).decode()
        return " ".join([*map(repr, self.transform), marks, self.crs]).strip()

    def is_near(self, cells: Ints, grid: Grid, map_crs: str) -> Bools:
        """Return whether each cell of a grid touches or nearly touches a marked cell."""
        marked = Grid(self.crs if self.crs and grid.crs else map_crs, self.transform, 1, 1)

        def moved(positions: Floats) -> Floats:
            return np.nan_to_num(marked.from_map(reproject(grid.to_map(positions), grid.crs, marked.crs)))

        centres = grid.positions(cells)
        across, down = moved(centres[:1] + np.eye(2)) - moved(centres[:1])
        side = max(abs(across[0] * down[1] - across[1] * down[0]) ** 0.5, 1e-9)  # Of these cells, in marked cells.
        marked_metres = grid.cell_area**0.5 / side
        reach = round(min(REACH * square_side(marked_metres**2) / marked_metres + max(side - 1, 0) / 2, MOST_REACH))
        squares, which = np.unique(_squares(moved(centres)), return_inverse=True)
        found, marks = np.zeros(len(squares), bool), np.sort(self.marks)
        for row, column in product(range(-reach, reach + 1), repeat=2):
            probed = _marks(squares + ((row << 32) + column))
            found |= marks.take(np.searchsorted(marks, probed), mode="clip") == probed
        return found[which]


def thinned(landslide: Ints) -> Ints:
    """Return the positions of about `MARKED_CELLS` of the landslides' cells, with at least one of each landslide."""
    regular = np.arange(0, len(landslide), len(landslide) // MARKED_CELLS + 1)
    return np.union1d(regular, np.unique(landslide, return_index=True)[1])


def _squares(positions: Floats) -> Ints:
    column, row = np.floor(np.clip(positions, -(2**30), 2**30)).astype(np.int64).T
    return (row << 32) + column


def _marks(squares: Ints) -> NDArray[np.uint32]:
    return (scramble(squares, salt=0) >> np.uint64(32)).astype(np.uint32)
