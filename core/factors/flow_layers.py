"""The layers that flow over the whole DEM gives, window by window. Terrain factors are made from them."""

from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from ..geometry.grid import Window
from ..raster.stack import Stack
from ..settings import TerrainSettings
from ..terrain.focal import DiscSum
from ..terrain.radii import margin_for
from .density import Density
from .distance import Distance
from .terrain import CATCHMENT, FLOW_LAYERS


class RoutedLayers:
    """The specific catchment, and the distance to streams and their density. Creating it routes the flow."""

    def __init__(self, dem: Stack, settings: TerrainSettings, progress: Progress) -> None:
        self.names = sorted({layer for name, layer in FLOW_LAYERS.items() if name in settings.derive})
        self._grid = grid = dem.grid
        self.threshold = settings.stream_threshold
        if "stream_density" in self.names:
            radius = settings.density_radius
            self._disc = DiscSum(radius, grid.cell_metres, margin_for(radius, grid, "DENSITY_RADIUS"))
            progress.log(f"Stream density is measured within {radius:g} m.")
        if self.names:
            from .drainage import Drainage

            threshold = None if self.names == [CATCHMENT] else self.threshold
            self._drainage = Drainage.from_dem(dem, threshold, settings.may_coarsen, progress)
            self.threshold = self._drainage.threshold

    def read(self, window: Window, name: str) -> Floats:
        """Return a window of one layer."""
        if name == CATCHMENT:  # The area per metre of contour, which is taken to be a cell wide.
            width = np.sqrt(self._grid.spacing(window.rows).prod(axis=1, keepdims=True), dtype=np.float32)
            return self._drainage.catchment_in(window) / (width * self._drainage.step)
        return self._distance(window) if name == "stream_distance" else self._density_on_land(window)

    @cached_property
    def _distance(self) -> Distance:
        return Distance(self._drainage.streams, self._grid)

    @cached_property
    def _density(self) -> Density:
        return Density(self._drainage.streams, self._drainage.stream_lengths, self._grid, self._disc)

    def _density_on_land(self, window: Window) -> Floats:
        """Return the density over the ground that the DEM has, so that it does not fade at an edge or a coast."""
        disc, density = self._disc, self._density(window)
        grown = window.grown(disc.margin)
        known, inside = np.zeros(grown.shape), grown.overlap(self._grid.whole) or window
        known[inside.within(grown)] = ~np.isnan(self._drainage.catchment_in(inside))
        return density if known.all() else density * (disc.cells / np.maximum(disc(known), 1))
