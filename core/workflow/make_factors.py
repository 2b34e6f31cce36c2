"""Make factor rasters: from a DEM, or from a vector layer on a grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Floats
from ..common.progress import Progress
from ..data.factor import Factor
from ..errors import HeadscarpError
from ..factors.flow_layers import RoutedLayers
from ..factors.from_vectors import Recipe
from ..factors.stored_terrain import StoredTerrain
from ..factors.terrain import FLOW_LAYERS, TerrainFactors
from ..geometry.grid import Grid, Window
from ..geometry.shapes import Shapes
from ..raster.band import Raster
from ..raster.features import Features
from ..raster.layers import Layers, resized
from ..raster.opening import open_bands
from ..raster.picking import Preview
from ..raster.placement import settle_crs
from ..raster.stack import Block, Stack
from ..raster.windows import map_windows, plan_windows
from ..raster.writer import raster_writer
from ..settings import TerrainSettings

PREVIEW_SIDE = 200


@dataclass(frozen=True)
class WrittenFactors:
    """The factors that were written to one raster, with a preview of them."""

    factors: Sequence[Factor]
    preview: Preview
    terrain: TerrainSettings | None = None  # With the defaults that suited the DEM.


def derive_terrain(
    layers: Layers, output: Path, settings: TerrainSettings | None = None, progress: Progress | None = None
) -> WrittenFactors:
    """Write the terrain factors as the bands of one raster. `layers` holds the DEM, and perhaps a cell size."""
    dem, terrain, flow, writing = _routed(layers, settings or TerrainSettings(), progress or Progress())

    def compute(block: Block) -> Floats:
        values = np.empty((len(terrain.factors), *block.window.shape), np.float32)
        terrain.fill(block.window, block.values[0], partial(flow.read, block.window), dict(enumerate(values)))
        return values

    blocks = dem.map(compute, writing, terrain.margin, outputs=len(terrain.factors))
    derived, any_value = _write(output, dem.grid, terrain.factors, blocks)
    if not any_value:
        raise dem.empty()
    return replace(derived, terrain=terrain.settings)


def store_terrain(layers: Layers, scratch: Path, settings: TerrainSettings, progress: Progress) -> StoredTerrain:
    """Write only what the terrain factors are computed from, for a run that does not keep them."""
    return StoredTerrain.write(scratch, *_routed(layers, settings, progress))


def _routed(
    layers: Layers, settings: TerrainSettings, progress: Progress
) -> tuple[Stack, TerrainFactors, RoutedLayers, Progress]:
    """Open the DEM and route its flow. The stretch of the progress bar that is left comes last."""
    routing, writing = progress.split(bool(FLOW_LAYERS.keys() & settings.derive), 1)
    _, dem = layers.stack([], progress.still())
    if dem is None:
        raise HeadscarpError("Terrain factors need a DEM.")
    terrain = TerrainFactors(dem, settings, routing)
    flow = RoutedLayers(dem, terrain.settings, routing)
    terrain.settings = replace(terrain.settings, stream_threshold=flow.threshold)
    return dem, terrain, flow, writing


def derive_from_features(
    features: Features, grid_raster: Raster, prepare: Recipe, output: Path, progress: Progress | None = None
) -> WrittenFactors:
    """Write one factor from a vector layer, on the grid of a raster.

    It covers the whole grid, since a model leaves out the gaps of its other factors anyway.
    """
    reading, preparing, writing = (progress or Progress()).split(1, 1, 6)
    shapes, [owner, *_] = Shapes.from_features(features, reading), open_bands(grid_raster)
    grid = resized(settle_crs(owner.grid, [], [shapes.extent], preparing), None, grid_raster.title)
    recipe = prepare(shapes.placed(grid, preparing), grid, preparing)
    blocks = map_windows(recipe.compute, plan_windows(grid, margin=recipe.margin), writing)
    return _write(output, grid, [recipe.factor], blocks)[0]


def _write(
    path: Path, grid: Grid, factors: Sequence[Factor], blocks: Iterable[tuple[Window, NDArray[Any]]]
) -> tuple[WrittenFactors, bool]:
    preview, any_value = Preview(grid, len(factors), PREVIEW_SIDE), False
    with raster_writer(path, grid, factors, smooth=not factors[0].labels) as write:
        for window, values in blocks:
            any_value = any_value or not np.isnan(values).all()
            preview.offer(window, values.reshape(-1, *window.shape), np.broadcast_to(True, window.shape))
            write(window, values)
    return WrittenFactors(factors, preview), any_value
