"""Radii in metres, and the cells that they span."""

from math import ceil

import numpy as np

from ..errors import HeadscarpError
from ..geometry.grid import Grid
from ..settings import MAX_RADIUS_CELLS


def round_cell_size(grid: Grid) -> float:
    """Return the cell size rounded to 1, 2, 3 or 5 times a power of ten.

    Default radii are multiples of it, and the rounding gives the same DEM the same defaults in another CRS.
    """
    size = np.sqrt(grid.cell_area)
    choices = np.array([1, 2, 3, 5, 10]) * 10 ** np.floor(np.log10(size))
    return float(choices[np.abs(np.log(choices / size)).argmin()])


def margin_for(radius: float, grid: Grid, parameter: str) -> int:
    """Return the margin of cells that a radius needs round a window, and refuse a radius out of range."""
    cells = radius / min(grid.cell_metres)
    if not 0.999 <= cells <= MAX_RADIUS_CELLS:
        raise HeadscarpError(
            f"{parameter} is {radius:g} m, but a radius must span from 1 to {MAX_RADIUS_CELLS:,} cells of "
            f"{grid.cell_label}. Give it in metres, or leave it empty."
        )
    return ceil(cells) + 1
