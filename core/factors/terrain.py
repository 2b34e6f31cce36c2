"""The factors that come from a DEM, window by window."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from ..common.typed_numbers import parse_breaks
from ..data.factor import Factor, Kind, Role
from ..errors import HeadscarpError
from ..geometry.grid import Window
from ..raster.stack import Stack
from ..settings import CONTEXT_CELLS, DENSITY_CELLS, RELIEF_CELLS, TERRAIN_FACTORS, TerrainSettings
from ..terrain.focal import disc_reach, extremes_in_boxes, in_disc, sums_in_boxes
from ..terrain.radii import margin_for, round_cell_size
from ..terrain.surface import Surface

CATCHMENT = "specific_catchment"
FLOW_LAYERS = {
    "twi": CATCHMENT,
    "spi": CATCHMENT,
    "stream_distance": "stream_distance",
    "stream_density": "stream_density",
}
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

FlowLayers = Callable[[str], Floats]  # A window of one of the `FLOW_LAYERS`, which need the whole DEM, by name.


class TerrainFactors:
    """The chosen terrain factors of a DEM, at their scales.

    With a as the catchment area per metre of contour and β as the slope, the topographic wetness index is
    ln(a / tan β) and the stream power index is a tan β. Relief is the highest minus the lowest elevation within a
    radius.
    """

    def __init__(self, dem: Stack, settings: TerrainSettings, progress: Progress) -> None:
        if not settings.derive or not set(settings.derive) <= set(TERRAIN_FACTORS):
            raise HeadscarpError(f"DERIVE needs one or more of: {', '.join(TERRAIN_FACTORS)}.")
        self.grid = grid = dem.grid
        names, cell = [name for name in TERRAIN_FACTORS if name in settings.derive], round_cell_size(grid)
        self.context_radii = _context_radii(settings.context_radii, cell) if "context" in names else []
        self.settings = settings = replace(
            settings,
            relief_radius=settings.relief_radius or RELIEF_CELLS * cell,
            density_radius=settings.density_radius or DENSITY_CELLS * cell,
            context_radii=", ".join(map(repr, self.context_radii)),
        )
        margins = [1, *(margin_for(max(r, *grid.cell_metres), grid, "CONTEXT_RADII") for r in self.context_radii)]
        if "relief" in names:
            margins.append(margin_for(settings.relief_radius, grid, "RELIEF_RADIUS"))
            progress.log(f"Relief is measured within {settings.relief_radius:g} m.")
        self.margin = max(margins)
        self.least_tangent = _least_tangent(dem) if "twi" in names else LEAST_TANGENT
        self.factors = [factor for factor in BASIC if factor.name in names]
        for radius, factor in product(self.context_radii, CONTEXT):
            title = f"{factor.title} within {radius:g} m"
            self.factors.append(replace(factor, name=f"{factor.name}_{radius:g}m", title=title))

    def fill(self, window: Window, elevation: Floats, flow: FlowLayers, bands: Mapping[int, Floats]) -> None:
        """Compute some of the factors in a window, each into the array that has its number from 0.

        `elevation` has the margin round the window.
        """
        ground, plain = (
            _Ground(self, window, elevation, flow),
            len(self.factors) - len(CONTEXT) * len(self.context_radii),
        )
        for number, out in bands.items():
            if number < plain:
                out[:] = ground.formulas[self.factors[number].name]()
        if max(bands) >= plain:
            for number, values in enumerate(ground.context(), plain):
                if number in bands:
                    bands[number][:] = values
        if (gaps := np.isnan(ground.within(0))).any():
            for out in bands.values():
                out[gaps] = np.nan


class _Ground:
    """One window of the DEM."""

    def __init__(self, terrain: TerrainFactors, window: Window, elevation: Floats, flow: FlowLayers) -> None:
        self._terrain, self._grid, self._window = terrain, terrain.grid, window
        self._elevation, self._flow = elevation, cache(flow)
        self._surface = self._surface_with(0)

    @property
    def formulas(self) -> dict[str, Callable[[], Floats]]:
        surface, flow = self._surface, self._flow
        return {
            "elevation": lambda: self.within(0),
            "slope": surface.slope,
            "aspect": lambda: surface.aspect(self._grid.bearing),
            "curvature": surface.curvature,
            "plan_curvature": surface.plan_curvature,
            "profile_curvature": surface.profile_curvature,
            "twi": lambda: np.log(flow(CATCHMENT) / np.maximum(surface.tangent, self._terrain.least_tangent)),
            "spi": lambda: flow(CATCHMENT) * surface.tangent,
            "relief": self._relief,
            "stream_distance": lambda: flow("stream_distance"),
            "stream_density": lambda: flow("stream_density"),
        }

    def within(self, margin: int) -> Floats:
        return self._elevation[self._window.grown(margin).within(self._window.grown(self._terrain.margin))]

    def context(self) -> Iterator[Floats]:
        """Yield the bands named in `CONTEXT` for each radius, from the square that reaches so far from each cell."""
        margin, own = self._terrain.margin - 1, self.within(0)
        sizes, heights, slope = self._grid.cell_metres[::-1], self.within(margin), self._surface_with(margin).slope()
        boxes = [
            (max(1, round(radius / sizes[0])), max(1, round(radius / sizes[1])))
            for radius in self._terrain.context_radii
        ]
        is_known = ~np.isnan(heights)
        counts: Iterator[Any] = (np.float32((2 * down + 1) * (2 * across + 1)) for down, across in boxes)
        summed: Iterable[Floats] = heights, slope, slope * slope
        if not is_known.all():
            counts = (np.maximum(sums, 1) for sums in sums_in_boxes(is_known.astype(np.float32), boxes, margin))
            summed = (np.where(is_known, values, np.float32(0)) for values in summed)
        extremes = (extremes_in_boxes(extreme, heights, boxes, margin) for extreme in (np.fmin, np.fmax))
        sums = (sums_in_boxes(values, boxes, margin) for values in summed)
        for cells, lowest, highest, *totals in zip(counts, *extremes, *sums, strict=True):
            height, mean, square = (total / cells for total in totals)
            yield from (own - height, own - lowest, highest - own, mean)
            square -= mean * mean
            yield np.sqrt(np.maximum(square, 0, out=square), out=square)

    def _surface_with(self, margin: int) -> Surface:
        return Surface(self.within(margin + 1), self._grid.spacing(self._window.grown(margin).rows))

    def _relief(self) -> Floats:
        reach = disc_reach(self._terrain.settings.relief_radius, self._grid.cell_metres)
        margin = max(len(reach) - 1, reach[0])
        heights = self.within(margin)
        return in_disc(np.fmax, heights, reach, margin) - in_disc(np.fmin, heights, reach, margin)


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
