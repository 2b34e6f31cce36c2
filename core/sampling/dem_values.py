"""What the DEM says about samples."""

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from ..raster.picking import CellValues, Preview
from ..raster.stack import Block, Stack
from ..terrain.surface import Surface


def elevation_and_slope(dem: Stack, cells: Ints, progress: Progress, preview: Preview | None = None) -> Floats:
    """Return the elevations and slopes of these cells as two rows, with NaN where the DEM has a gap.

    The preview is filled with elevations in the same pass.
    """
    lookup = CellValues(dem.grid, cells, 2)

    def look(block: Block) -> None:
        window, [padded] = block.window, block.values
        surface = Surface(padded, dem.grid.spacing(window.rows))
        values, valid = np.array([padded[1:-1, 1:-1], surface.slope()]), block.valid[1:-1, 1:-1]
        lookup.offer(window, values, valid)
        if preview:
            preview.offer(window, values[:1], valid)

    dem.scan(look, progress, margin=1)
    return lookup.values
