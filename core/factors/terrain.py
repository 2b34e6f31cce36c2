"""The factors that come from a DEM, window by window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from ..common.typed_numbers import parse_breaks
from ..data.factor import Factor, Kind, Role
from ..errors import HeadscarpError
from ..raster.stack import Block, Stack
from ..settings import CONTEXT_CELLS, DENSITY_CELLS, RELIEF_CELLS, TERRAIN_FACTORS, TerrainSettings
from ..terrain.focal import DiscSum, disc_reach, in_box, in_disc
from ..terrain.radii import margin_for, round_cell_size
from ..terrain.surface import Surface
from .density import Density
from .distance import Distance

STREAM_FACTORS = {"stream_distance", "stream_density"}
FLOW_FACTORS = {"twi", "spi", *STREAM_FACTORS}
LEAST_TANGENT = 0.001  # Keeps the wetness of level ground finite.
MOST_CONTEXT_RADII = 10
BASIC = (
    Factor("elevation", unit="m", title="Elevation"),
    Factor("slope", role=Role.SLOPE, unit="°", title="Slope"),
    Factor("aspect", Kind.CIRCULAR, title="Aspect"),
    Factor("curvature", unit="1/m", title="Curvature"),
    Factor("plan_curvature", unit="1/m", title="Plan curvature"),
    Factor("profile_curvature", unit="1/m", title="Profile curvature"),
    Factor("twi", title="Topographic wetness index"),
    Factor("spi", unit="m", title="Stream power index"),
    Factor("relief", unit="m", title="Relief"),
    Factor("stream_distance", unit="m", title="Distance to streams"),
    Factor("stream_density", unit="km/km²", title="Stream density"),
)
CONTEXT = (  # At each radius.
    Factor("above_mean", role=Role.CONTEXT, unit="m", title="Above the mean"),
    Factor("above_lowest", role=Role.CONTEXT, unit="m", title="Above the lowest"),
    Factor("below_highest", role=Role.CONTEXT, unit="m", title="Below the highest"),
    Factor("mean_slope", role=Role.CONTEXT, unit="°", title="Mean slope"),
    Factor("slope_spread", role=Role.CONTEXT, unit="°", title="Slope spread"),
)


class TerrainFactors:
    """The chosen terrain factors of a DEM.

    Creating it routes the flow, if any factor needs that. Calling it on a block returns values by (band, row,
    column). With a as the catchment area per metre of contour and β as the slope, the topographic wetness index is
    ln(a / tan β) and the stream power index is a tan β. Relief is the highest minus the lowest elevation within a
    radius.
    """

    def __init__(self, dem: Stack, settings: TerrainSettings, progress: Progress) -> None:
        if not settings.derive or not set(settings.derive) <= set(TERRAIN_FACTORS):
            raise HeadscarpError(f"DERIVE needs one or more of: {', '.join(TERRAIN_FACTORS)}.")
        self.grid = grid = dem.grid
        self.names = [name for name in TERRAIN_FACTORS if name in settings.derive]
        cell = round_cell_size(grid)
        self.relief_radius = settings.relief_radius or RELIEF_CELLS * cell
        density_radius = settings.density_radius or DENSITY_CELLS * cell
        self.context_radii = _context_radii(settings.context_radii, cell) if "context" in self.names else []
        margins = [1, *(margin_for(max(r, *grid.cell_metres), grid, "CONTEXT_RADII") for r in self.context_radii)]
        if "relief" in self.names:
            margins.append(margin_for(self.relief_radius, grid, "RELIEF_RADIUS"))
            progress.log(f"Relief is measured within {self.relief_radius:g} m.")
        if "stream_density" in self.names:
            self.disc = DiscSum(density_radius, grid.cell_metres, margin_for(density_radius, grid, "DENSITY_RADIUS"))
            progress.log(f"Stream density is measured within {density_radius:g} m.")
        self.margin = max(margins)
        self.least_tangent = _least_tangent(dem) if "twi" in self.names else LEAST_TANGENT
        if FLOW_FACTORS.intersection(self.names):
            from .drainage import Drainage

            threshold = settings.stream_threshold if STREAM_FACTORS.intersection(self.names) else None
            self.drainage = Drainage.from_dem(dem, threshold, settings.may_coarsen, progress)
            settings = replace(settings, stream_threshold=self.drainage.threshold)
        settings = replace(settings, relief_radius=self.relief_radius, density_radius=density_radius)
        self.worked_out = replace(settings, context_radii=", ".join(map(repr, self.context_radii)))

    @property
    def factors(self) -> list[Factor]:
        """Return the factors that are made, in the order of their bands."""
        made = [factor for factor in BASIC if factor.name in self.names]
        for radius, factor in product(self.context_radii, CONTEXT):
            made.append(replace(factor, name=f"{factor.name}_{radius:g}m", title=f"{factor.title} within {radius:g} m"))
        return made

    @cached_property
    def stream_distance(self) -> Distance:
        """Return the function that gives a window's distances to the nearest stream, in metres."""
        return Distance(self.drainage.streams, self.grid)

    @cached_property
    def stream_density(self) -> Density:
        """Return the function that gives a window's kilometres of stream per km²."""
        return Density(self.drainage.streams, self.drainage.stream_lengths, self.grid, self.disc)

    def __call__(self, block: Block) -> Floats:
        ground = _Ground(self, block)
        bands = [ground.formulas[name]() for name in self.names if name != "context"]
        context = [band for radius in self.context_radii for band in ground.context(radius)]
        values = np.array([*bands, *context], np.float32)
        if (gaps := np.isnan(ground.within(0))).any():
            values[:, gaps] = np.nan
        return values


class _Ground:
    """One window of the DEM."""

    def __init__(self, terrain: TerrainFactors, block: Block) -> None:
        self._terrain, self._grid, self._window = terrain, terrain.grid, block.window
        [self._elevation] = block.values
        self._surface = self._surface_with(0)

    @property
    def formulas(self) -> dict[str, Callable[[], Floats]]:
        surface = self._surface
        return {
            "elevation": lambda: self.within(0),
            "slope": surface.slope,
            "aspect": lambda: surface.aspect(self._grid.bearing),
            "curvature": surface.curvature,
            "plan_curvature": surface.plan_curvature,
            "profile_curvature": surface.profile_curvature,
            "twi": lambda: np.log(self._specific_catchment / np.maximum(surface.tangent, self._terrain.least_tangent)),
            "spi": lambda: self._specific_catchment * surface.tangent,
            "relief": self._relief,
            "stream_distance": lambda: self._terrain.stream_distance(self._window),
            "stream_density": self._stream_density,
        }

    def within(self, margin: int) -> Floats:
        return self._elevation[self._window.grown(margin).within(self._window.grown(self._terrain.margin))]

    def context(self, radius: float) -> Sequence[Floats]:
        """Return the bands named in `CONTEXT`, for the square that reaches this far from each cell."""
        across, down = (max(1, round(radius / size)) for size in self._grid.cell_metres)
        box, own = (down, across, self._terrain.margin - 1), self.within(0)
        heights, slope = self.within(box[2]), self._wide_slope
        cells = np.maximum(in_box(np.add, (~np.isnan(heights)).astype(np.float32), *box), 1)
        height, mean, square = (in_box(np.add, np.nan_to_num(v), *box) / cells for v in (heights, slope, slope * slope))
        spread = np.sqrt(np.maximum(square - mean * mean, 0))
        return own - height, own - in_box(np.fmin, heights, *box), in_box(np.fmax, heights, *box) - own, mean, spread

    def _surface_with(self, margin: int) -> Surface:
        return Surface(self.within(margin + 1), self._grid.spacing(self._window.grown(margin).rows))

    @cached_property
    def _wide_slope(self) -> Floats:
        return self._surface_with(self._terrain.margin - 1).slope()

    @cached_property
    def _specific_catchment(self) -> Floats:
        """Return the catchment area per metre of contour, which is taken to be a cell wide."""
        width = np.sqrt(self._grid.spacing(self._window.rows).prod(axis=1, keepdims=True), dtype=np.float32)
        return self._terrain.drainage.catchment_in(self._window) / (width * self._terrain.drainage.step)

    def _relief(self) -> Floats:
        reach = disc_reach(self._terrain.relief_radius, self._grid.cell_metres)
        margin = max(len(reach) - 1, reach[0])
        heights = self.within(margin)
        return in_disc(np.fmax, heights, reach, margin) - in_disc(np.fmin, heights, reach, margin)

    def _stream_density(self) -> Floats:
        """Return the density over the ground that the DEM has, so that it does not fade at an edge or a coast."""
        disc, density = self._terrain.disc, self._terrain.stream_density(self._window)
        grown = self._window.grown(disc.margin)
        known, inside = np.zeros(grown.shape), grown.overlap(self._grid.whole) or self._window
        known[inside.within(grown)] = ~np.isnan(self._terrain.drainage.catchment_in(inside))
        return density if known.all() else density * (disc.cells / np.maximum(disc(known), 1))


def _least_tangent(dem: Stack) -> float:
    """Return the least tan β for the wetness index.

    It is raised for whole-numbered heights, which turn gentle ground into steps that would show as contours.
    """
    [band] = dem.bands
    half_step = band.scale / (2 * np.sqrt(band.grid.cell_area)) * band.is_whole_numbered
    return float(np.clip(half_step, LEAST_TANGENT, 0.02))


def _context_radii(typed: str, cell: float) -> list[float]:
    defaults = [cells * cell for cells in CONTEXT_CELLS]
    radii = parse_breaks(typed, "CONTEXT_RADII").tolist() if typed.strip() else defaults
    if radii[0] <= 0 or len(radii) > MOST_CONTEXT_RADII:
        raise HeadscarpError(f"CONTEXT_RADII needs up to {MOST_CONTEXT_RADII} positive numbers of metres.")
    return radii
