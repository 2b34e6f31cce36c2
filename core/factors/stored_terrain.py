"""Terrain factors that are computed whenever they are read. That is quicker than a file of them, and far smaller."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from ..data.factor import Factor
from ..geometry.grid import Window
from ..raster.band import Band, Datasets, Raster
from ..raster.opening import open_bands
from ..raster.stack import Block, Stack
from ..raster.writer import raster_writer
from .flow_layers import RoutedLayers
from .terrain import TerrainFactors


@dataclass(frozen=True)
class StoredTerrain:
    """The terrain factors, with a raster of all that they are computed from: the heights and the layers of flow."""

    terrain: TerrainFactors
    layers: Mapping[str, Band]

    @classmethod
    def write(
        cls, path: Path, dem: Stack, terrain: TerrainFactors, flow: RoutedLayers, progress: Progress
    ) -> "StoredTerrain":
        """Write the raster, uncompressed, since it is read several times and then deleted."""

        def layers(block: Block) -> Floats:
            return np.array([*block.values, *(flow.read(block.window, name) for name in flow.names)], np.float32)

        names, any_value = ["elevation", *flow.names], False
        with raster_writer(path, dem.grid, list(map(Factor, names)), compressed=False) as write:
            for window, values in dem.map(layers, progress, outputs=len(names)):
                any_value = any_value or not np.isnan(values[0]).all()
                write(window, values)
        if not any_value:
            raise dem.empty()
        return cls(terrain, dict(zip(names, open_bands(Raster(str(path.absolute()))), strict=True)))

    @property
    def bands(self) -> list[Band]:
        """A band for each factor."""
        like, factors = self.layers["elevation"], enumerate(self.terrain.factors, 1)
        return [replace(like, number=number, factor=factor, computed_by=self) for number, factor in factors]

    def fill(self, datasets: Datasets, window: Window, bands: Mapping[int, Floats]) -> None:
        """Compute a window of the bands that have these numbers."""

        def read(name: str, window: Window = window) -> Floats:
            self.layers[name].read(datasets, window, values := np.empty(window.shape, np.float32))
            return values

        elevation = read("elevation", window.grown(self.terrain.margin))
        self.terrain.fill(window, elevation, read, {number - 1: out for number, out in bands.items()})
