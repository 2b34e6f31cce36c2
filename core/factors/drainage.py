"""What terrain factors need of the whole DEM: catchments and streams."""

from dataclasses import dataclass

import numpy as np
from osgeo import gdal

from ..arrays import Floats
from ..errors import HeadscarpError
from ..progress import Progress
from ..raster.stack import Stack
from ..settings import ROUTING_BYTES, STREAM_CELLS
from .flow import route, step_lengths
from .radii import round_cell_size

USABLE_MEMORY = 0.75  # Of the machine's; the rest is for QGIS and the system.


@dataclass(frozen=True)
class Drainage:
    catchment: Floats  # Square metres.
    streams: Floats  # The middles of their cells, as columns and rows,
    stream_lengths: Floats  # and their kilometres in each.

    @classmethod
    def of(cls, dem: Stack, threshold: float | None, progress: Progress) -> "Drainage":
        """Streams drain at least `threshold` km²: 0 for a default, or None if they are not wanted."""
        reading, routing = progress.split(1, 20)
        grid, name = dem.grid, dem.bands[0].raster.title
        _check_memory(dem)
        elevation = np.full((grid.height + 2, grid.width + 2), np.nan, np.float32)
        for window, values in dem.map(lambda block: block.values[0], reading):
            elevation[window.within(grid.whole.grown(1))] = values
        if np.isnan(elevation).all():
            raise dem.empty()
        flow = route(elevation, grid, routing)
        del elevation
        if threshold is None:
            return cls(flow.catchment, np.empty((0, 2)), np.empty(0))
        largest = float(np.nanmax(flow.channel_catchment)) / 1e6
        threshold = threshold or min(STREAM_CELLS * round_cell_size(grid) ** 2 / 1e6, largest / 4)
        rows, columns = np.nonzero(flow.channel_catchment >= threshold * 1e6)
        if not len(rows):
            raise HeadscarpError(
                f"'{name}' has no stream: STREAM_THRESHOLD is {threshold:g} km², and its largest catchment is "
                f"{largest:.3g} km². Lower it, or leave it empty."
            )
        progress.log(f"Streams start at a catchment of {threshold:.3g} km².")
        lengths = np.append(step_lengths(grid), np.sqrt(grid.cell_area))[flow.direction[rows, columns]]
        return cls(flow.catchment, np.column_stack([columns, rows]) + 0.5, lengths / 1000)


def _check_memory(dem: Stack) -> None:
    grid = dem.grid
    cells, memory = (grid.height + 2) * (grid.width + 2), gdal.GetUsablePhysicalRAM()
    most = min(memory * USABLE_MEMORY / ROUTING_BYTES, 2**31 - 1)
    if cells > most:
        size = np.ceil(np.sqrt(grid.cell_area * cells / most) * 1.01)
        raise HeadscarpError(
            f"Flow routing on the {cells / 1e6:,.0f} million cells of '{dem.bands[0].raster.title}' needs "
            f"{cells * ROUTING_BYTES / 1e9:,.1f} GB of memory, and this machine allows {most / 1e6:,.0f} million. Set "
            f"CELL_SIZE to {size:g} m or more, clip the DEM to a catchment, or leave out twi, spi and the streams."
        )
