"""Cut any susceptibility raster into classes."""

from pathlib import Path

from headscarp.core.classes.class_breaks import ClassBreaks, write_classes
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.progress import Progress
from headscarp.core.common.staging import Staging
from headscarp.core.data.factor import Kind
from headscarp.core.raster.band import Raster
from headscarp.core.raster.layers import Layers, changed
from headscarp.core.raster.opening import open_band
from headscarp.core.settings import Settings


def classify_map(
    raster: Raster,
    output: Path,
    settings: Settings | None = None,
    band: int | None = None,
    progress: Progress | None = None,
) -> list[float]:
    """Write the classes and return their breaks."""
    counting, classing = (progress or Progress()).split(2, 1)
    class_breaks = ClassBreaks(settings or Settings(), has_test=False)
    scores, _ = Layers().stack([changed(open_band(raster, band), kind=Kind.CONTINUOUS)], counting.still())
    with Staging(scores.files) as staging:
        path = staging.path(output)
        breaks = class_breaks.breaks(Histogram.of_raster(scores, counting)).tolist()
        write_classes(scores, breaks, path, classing)
    return breaks
