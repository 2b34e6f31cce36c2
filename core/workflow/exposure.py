"""What stands in and below each class of a map."""

from dataclasses import replace

from ..common.progress import Progress
from ..decisions.classmap import ClassMap, class_stacks
from ..decisions.exposure import MEASURES, Exposure
from ..decisions.options import ExposureOptions
from ..decisions.upslope import Upslope
from ..errors import HeadscarpError
from ..geometry.coverage_fractions import CoverageFractions
from ..geometry.placement import misplaced
from ..geometry.shapes import Shapes
from ..raster.band import Raster
from ..raster.features import Features
from ..raster.layers import Layers

SOURCES_ONLY = (
    "Only source areas were considered: the classes mark where slides start, not where they run to. Give a DEM "
    "and an UPSLOPE_DISTANCE to find what stands below them."
)


def assess_exposure(
    raster: Raster,
    assets: Features,
    layers: Layers | None = None,
    options: ExposureOptions | None = None,
    band: int | None = None,
    progress: Progress | None = None,
) -> Exposure:
    """Measure how much of each asset lies in each class, and find the highest class upslope of it.

    Looking upslope needs a DEM in `layers` and a distance in `options`.
    """
    distance, progress = (options or ExposureOptions()).upslope_distance, progress or Progress()
    layers = replace(layers, drops_sea=False) if layers and distance else Layers()
    shaping, reading, tracing, measuring = progress.split(2, 1, 8 * bool(layers.dem), 2)
    shapes = Shapes.from_features(assets, shaping, measured=True)
    stack, dem = class_stacks(raster, band, layers, [shapes.extent], reading)
    shapes, classes = shapes.placed(stack.grid, reading), ClassMap.read(stack, reading)
    upslope = Upslope.trace(shapes, classes, dem.bands[0], distance, tracing) if dem else None
    exposure = Exposure.measure(CoverageFractions.from_shapes(shapes, classes.grid), classes, upslope, measuring)
    if not exposure.highest.any():
        progress.note(str(misplaced("No asset lies on assessed ground", shapes.extent, stack.grid)))
    elif dem and upslope and not upslope.traced.any():
        elevation = dem.bands[0]
        extent = elevation.grid.extent(f"'{elevation.raster.title}'")
        raise HeadscarpError(
            f"The DEM has no height under any asset: {extent}, but {shapes.extent}. Give one that covers them, or none."
        )
    _log(exposure, distance, progress)
    return exposure


def _log(exposure: Exposure, distance: float, progress: Progress) -> None:
    progress.log("How much lies in each class. A feature is counted under its highest:")
    for row in exposure.totals():
        parts = [f"count {row['features']:,}"]
        if exposure.upslope:
            parts[0] += f" ({row['features_upslope']:,} when looking {distance:g} m upslope)"
        for name, unit, size in MEASURES.values():
            if name in row:
                parts.append(f"{row[name]:,.{2 * (size > 1)}f} {unit} ({row[f'{name}_share']:.1%})")
        progress.log(f"{row['name']}: {', '.join(parts)}")
    counts = {"Features that are only partly assessed": (exposure.amounts[:, 0] > 0) & (exposure.highest > 0)}
    if upslope := exposure.upslope:
        counts["Features with a higher class upslope than their own"] = upslope.highest > exposure.highest
        counts["Features with unknown ground in them or upslope"] = upslope.gaps
        counts["Features off the DEM or far off the map, with no class upslope"] = ~upslope.traced
    for text, chosen in counts.items():
        if chosen.any():
            progress.log(f"{text}: {chosen.sum():,}.")
    if not upslope:
        progress.note(SOURCES_ONLY)
