"""The landslides that can be used, each with its cells."""

from dataclasses import dataclass, replace

import numpy as np

from headscarp.core.common.arrays import Floats, Ints, distinct, least_of_each
from headscarp.core.common.progress import Progress
from headscarp.core.data.samples import Samples
from headscarp.core.errors import HeadscarpError
from headscarp.core.geometry.grid import Grid
from headscarp.core.sampling.factor_summary import FactorSummary
from headscarp.core.sampling.inventory import Inventory


@dataclass(frozen=True)
class Landslides:
    cells: Samples  # Every cell of every landslide; a shared cell appears for each.
    representatives: Samples  # The one cell that stands for each landslide.

    @classmethod
    def of(cls, inventory: Inventory, summary: FactorSummary, grid: Grid, progress: Progress) -> "Landslides":
        cells = summary.at(inventory.cell, inventory.landslide + 1)
        name = inventory.extent.name
        on_grid, used = len(distinct(inventory.landslide)), len(distinct(cells.landslide))
        if not used:
            raise HeadscarpError(
                f"Every landslide of {name} lies on nodata, or outside MASK or SURVEYED_AREA. Check those layers."
            )
        if outside := inventory.given - on_grid:
            progress.note(f"Landslides of {name} outside the grid, left out: {outside:,}.")
        if unusable := on_grid - used:
            progress.note(
                f"Landslides of {name} on nodata, or outside the mask or surveyed area, left out: {unusable:,}."
            )
        if shared := len(cells) - len(distinct(cells.cell)):
            progress.note(f"Cells where landslides of {name} overlap, counted once: {shared:,}.")
        cells = _numbered_by_place(cells)
        metres = grid.metres(cells.cell)
        off_centre = ((metres - mean_of_each(cells.landslide - 1, metres)[cells.landslide - 1]) ** 2).sum(axis=1)
        # Rounding lets the lowest cell number, not float noise, choose between equally central cells.
        return cls(cells, cells[least_of_each(cells.landslide, np.round(off_centre / grid.cell_area, 4))])

    def represented_by_highest(self, elevation: Floats) -> "Landslides":
        return replace(self, representatives=self.cells[least_of_each(self.cells.landslide, -elevation)])

    def groups(self) -> Ints:
        """For each landslide a number from 0, shared by those that share a cell. A split never parts them."""
        from scipy.sparse import coo_array, csgraph

        _, first, which = np.unique(self.cells.cell, return_index=True, return_inverse=True)
        own = self.cells.landslide - 1
        links = coo_array((np.ones(len(own)), (own, own[first][which])), shape=(len(self), len(self)))
        return csgraph.connected_components(links, directed=False)[1]

    def in_folds(self, fold: Ints) -> "Landslides":
        return Landslides(
            *(replace(part, fold=fold[part.landslide - 1]) for part in (self.cells, self.representatives))
        )

    def without(self, fold: int) -> "Landslides":
        return Landslides(*(part[part.fold != fold] for part in (self.cells, self.representatives)))

    def __len__(self) -> int:
        return len(self.representatives)


def mean_of_each(group: Ints, points: Floats) -> Floats:
    return np.column_stack([np.bincount(group, axis) for axis in points.T]) / np.bincount(group)[:, None]


def _numbered_by_place(cells: Samples) -> Samples:
    """Number landslides by where they lie, so that the order of the features changes nothing."""
    _, first, which, size = np.unique(cells.landslide, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((np.bincount(which, cells.cell), size, cells.cell[first]))
    cells = replace(cells, landslide=np.argsort(order)[which] + 1)
    return cells[np.lexsort((cells.cell, cells.landslide))]
