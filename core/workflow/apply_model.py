"""Apply a saved model to other factors."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..common.progress import Progress
from ..common.scratch import scratch
from ..common.text import folded
from ..data.samples import as_mapped
from ..errors import HeadscarpError
from ..mapping.novelty import TrainingRanges
from ..mapping.recoding import Recoding
from ..mapping.score_raster import OutputLayers, write_map
from ..model_file.model import Model
from ..raster.band import Band
from ..raster.cluster import Cluster
from ..raster.layers import Layers, changed, listed
from ..raster.picking import Preview
from ..raster.windows import threads
from ..settings import ApplyOptions
from .study_factors import VectorLayers, prepare_again


def apply_model(
    model: Model,
    layers: Layers,
    output: Path,
    classes: Path | None = None,
    progress: Progress | None = None,
    output_layers: OutputLayers | None = None,
    sources: VectorLayers | None = None,
    options: ApplyOptions | None = None,
) -> Preview:
    """Map new factors with a saved model, and return a preview of the scores.

    The weights and class breaks are those of training, never the new area's.
    """
    options, ranges = options or ApplyOptions(), TrainingRanges(model.factors)
    deriving, mapping = (progress or Progress()).split(bool(model.derivation), 1)
    mapping.note(_tested(model))
    if needed := [factor.name for factor in model.needed if folded(factor.name) in map(folded, layers.exclude)]:
        raise HeadscarpError(
            f"EXCLUDE names '{needed[0]}', but the model cannot do without it. Train another model without that factor."
        )
    with scratch(output) as place:
        layers = prepare_again(model, layers, sources or VectorLayers(), place, deriving)
        bands = [_with_absolute_paths(band) for band in _match_by_name(model, layers.bands(), layers.exclude, mapping)]
        recoding = Recoding() if options.match_codes else Recoding.between(bands, model.needed)
        layers = replace(layers, dem=layers.dem and replace(layers.dem, uri=_absolute_path(layers.dem.uri)))
        stack, _ = layers.stack(bands, mapping.still())
        recoding.apply(sample := stack.sample(mapping.still()))
        if not options.extrapolate:
            TrainingRanges(model.needed).check_overlap(sample, [band.factor.name for band in layers.derived])
        if not 0.8 < stack.grid.cell_area / model.cell_area < 1.25:
            mapping.note(
                f"The model was trained on cells of {model.cell_area**0.5:.4g} m, and this grid has cells of "
                f"{stack.grid.cell_label}. For the same scale, set GRID or CELL_SIZE as in training."
            )
        executor = Cluster(address, stack.files, mapping) if (address := options.scheduler.strip()) else threads
        ground = as_mapped(sample, model.needed, model.factors)
        further = {path: make(model, ground) for path, make in (output_layers or {}).items()}
        return write_map(model, stack, output, mapping, further, classes, executor, recoding, [ranges.tally])[1]


def _tested(model: Model) -> str:
    if model.test_auc is None:
        return "The model file records no test of the model. Test this map with 'Validate a map'."
    return f"Where it was trained, the model had a test AUC of {model.test_auc:.3f}. Elsewhere, its skill is unknown."


def _with_absolute_paths(band: Band) -> Band:
    """Return the band with absolute paths, since a worker has another current folder."""
    raster = replace(band.raster, uri=_absolute_path(band.raster.uri))
    return replace(band, raster=raster, files=list(map(_absolute_path, band.files)))


def _absolute_path(name: str) -> str:
    return os.path.abspath(name) if os.path.exists(name) else name  # noqa: PTH100, PTH110 (it may be no path)


def _match_by_name(model: Model, given: list[Band], exclude: Sequence[str], progress: Progress) -> list[Band]:
    """Find the band of each factor by name. By position, swapped factors would give a plausible but wrong map."""
    given = [band for band in given if folded(band.factor.name) not in map(folded, exclude)]
    matches = [[band for band in given if folded(band.factor.name) == folded(f.name)] for f in model.needed]
    if any(len(bands) != 1 for bands in matches):
        raise HeadscarpError(
            f"The model needs one layer for each of: {', '.join(factor.name for factor in model.needed)}. "
            f"The layers given are: {listed(given)}. Add what is missing, or type their names, in that order, "
            "in FACTOR_NAMES."
        )
    if unused := [band for band in given if [band] not in matches]:
        progress.note(f"Not needed by the model, and so not used: {listed(unused)}.")
    return [changed(band, factor.name, factor.kind) for [band], factor in zip(matches, model.needed, strict=True)]
