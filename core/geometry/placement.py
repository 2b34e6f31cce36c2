"""Which CRS a layer is really in, when files have none or a wrong one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from headscarp.core.common.progress import Progress
from headscarp.core.errors import HeadscarpError
from headscarp.core.geometry import crs as systems
from headscarp.core.geometry.grid import Extent, Grid
from headscarp.core.raster.band import Band, Watch


def settle_crs(grid: Grid, bands: Sequence[Band], vectors: Sequence[Extent], progress: Progress) -> Grid:
    """The grid with the most credible CRS: its own, or that of a layer on the same coordinates."""
    twins = [band.grid.extent(f"'{band.raster.title}'") for band in bands if band.grid.coincides(grid)]
    if all(systems.is_same(twin.crs, grid.crs) for twin in twins) and grid.crs:
        return grid
    own = grid.extent("the grid")
    others = [*(band.grid.extent(f"'{band.raster.title}'") for band in bands), *vectors]
    donors = [twin for twin in twins if systems.is_standard(twin.crs)]
    if not grid.crs:
        donors += [layer for layer in others if layer.overlaps(own) and can_hold(layer.crs, own)]
    if donors and not systems.is_standard(grid.crs):
        progress.note(f"The map takes its CRS from {donors[0].name}: {systems.describe(donors[0].crs)}.")
        return replace(grid, crs=donors[0].crs)
    if not grid.crs:
        progress.note("The grid has no CRS that can be read. Its coordinates are taken as local metres.")
    return grid


def place_band(band: Band, grid: Grid, progress: Progress) -> Band:
    """The band with the CRS in which its coordinates are to be read."""
    extent = band.grid.extent(f"'{band.raster.title}'")
    crs = grid.crs
    if band.crs_is_presumed:
        progress.note(f"{extent.name} has no CRS, and cells too small for metres. It is read in degrees (WGS 84).")
    if not band.grid.coincides(grid):
        crs = true_crs(extent, grid, progress)
    elif not systems.is_same(extent.crs, grid.crs):
        progress.note(
            f"{extent.name} has the very same grid as the map but another CRS "
            f"({systems.describe(extent.crs)}). They are taken as one grid."
        )
    return _turned_towards(replace(band, grid=replace(band.grid, crs=crs), watch=Watch(progress)), grid)


def _turned_towards(band: Band, grid: Grid) -> Band:
    """Longitudes may count from −180 or from 0, and the map may lie across the seam of a global raster."""
    own = band.grid
    if not systems.is_geographic(own.crs):
        return band
    middle = grid.to_map(np.array([[grid.width / 2, grid.height / 2]]))
    longitude = np.nan_to_num(systems.reproject(middle, grid.crs, own.crs)[:, 0])
    x, across, *rest = own.transform
    x += float(own.turns_away(longitude)[0])
    round_the_earth = round(360 / across) if across > 0 else 0
    is_global = 0 < round_the_earth <= own.width and abs(round_the_earth * across - 360) < across / 100
    if not is_global or own.coincides(grid):
        return replace(band, grid=replace(own, transform=(x, across, *rest)))
    shift = round((float(longitude[0]) - 180 - x) / across)
    turned = replace(own, transform=(x + shift * across, across, *rest), width=round_the_earth)
    return replace(band, grid=turned, first_column=(band.first_column + shift) % round_the_earth)


def true_crs(layer: Extent, grid: Grid, progress: Progress) -> str:
    """A layer's own CRS, unless it is missing or malformed and the bare coordinates fit the grid."""
    if systems.is_same(layer.crs, grid.crs):
        return grid.crs
    own = grid.extent("the grid")
    if layer.crs and grid.crs:
        points = systems.reproject(grid.lattice(), grid.crs, layer.crs)
        points = points[~np.isnan(points).any(axis=1)]
        meets = len(points) and Extent.around("", layer.crs, points).overlaps(layer)
        if meets or not layer.overlaps(own) or (systems.is_standard(layer.crs) and systems.is_standard(grid.crs)):
            return layer.crs
    elif not layer.overlaps(own):
        raise HeadscarpError(
            f"{layer}, but {own}. Without a CRS they cannot be brought together. "
            "Assign the right CRS to the layer that has none."
        )
    progress.note(
        f"{layer.name} ({systems.describe(layer.crs)}) fits the grid ({systems.describe(grid.crs)}) "
        "as its coordinates stand, so they are used unchanged."
    )
    return grid.crs


def misplaced(problem: str, layer: Extent, grid: Grid) -> HeadscarpError:
    return HeadscarpError(
        f"{problem}: {layer}, but {grid.extent('the grid')}. "
        "Check that each layer has the right CRS, and that x and y are not swapped."
    )


def can_hold(crs: str, extent: Extent) -> bool:
    """Whether these can be coordinates of this CRS. Formats such as GeoJSON claim degrees for any."""
    if not systems.is_earthly(crs):
        return False
    reach = np.abs([extent.low, extent.high]).max(axis=0)
    return not systems.is_geographic(crs) or bool((reach <= (361, 91)).all())
