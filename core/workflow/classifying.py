"""Cut any susceptibility raster into classes."""

from pathlib import Path

from ..classes.histogram import Histogram
from ..classes.zones import Zoning, write_classes
from ..progress import Progress
from ..raster.band import Raster
from ..raster.factor import Kind
from ..raster.layers import Layers, changed
from ..raster.opening import open_band
from ..settings import Settings
from ..staging import Staging


def classify_map(
    raster: Raster,
    output: Path,
    settings: Settings | None = None,
    band: int | None = None,
    progress: Progress | None = None,
) -> list[float]:
    """Write the classes and return their breaks."""
    counting, classing = (progress or Progress()).split(2, 1)
    zoning = Zoning(settings or Settings(), has_test=False)
    scores, _ = Layers().stack([changed(open_band(raster, band), kind=Kind.CONTINUOUS)], counting.still())
    with Staging(scores.files) as staging:
        path = staging.path(output)
        breaks = zoning.breaks(Histogram.of_raster(scores, counting)).tolist()
        write_classes(scores, breaks, path, classing)
    return breaks
