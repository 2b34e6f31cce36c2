"""The main job: from factors and an inventory to a tested, classed map."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from headscarp.core.classes.class_breaks import ClassBreaks, write_classes
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.progress import Progress
from headscarp.core.common.staging import Staging
from headscarp.core.common.typed_numbers import parse_factor_breaks
from headscarp.core.data.factor import Kind
from headscarp.core.evaluation.assessment import Result
from headscarp.core.evaluation.class_table import class_table
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.skill import Skill
from headscarp.core.evaluation.uncertainty import BootstrapFits, Uncertainty
from headscarp.core.factors.derivation import Derivation
from headscarp.core.mapping.pacing import StageTimes, likely_cells
from headscarp.core.mapping.score_raster import OutputLayers, write_map
from headscarp.core.methods.method import ConfiguredMethod, Method
from headscarp.core.model_file.fingerprint import Fingerprint
from headscarp.core.model_file.model import Model
from headscarp.core.raster.layers import Layers, changed
from headscarp.core.sampling.cell_samples import SamplingDesign, design_samples
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.sampling.study_area import StudyArea
from headscarp.core.settings import Checked, Settings
from headscarp.core.workflow.slope_checks import SlopeBaseline


@dataclass(frozen=True)
class MapOutputs:
    """The files that one pass over the factors makes."""

    output: Path
    classes: Path | None = None
    uncertainty: Path | None = None
    output_layers: OutputLayers = field(default_factory=dict)


def sample(
    layers: Layers, inventories: Inventories, settings: Settings, draws: int, progress: Progress
) -> tuple[StudyArea, SamplingDesign]:
    surveying, designing = progress.split(1, 1)
    bands = layers.training_bands(progress)
    typed = parse_factor_breaks(settings.factor_breaks, [band.factor for band in bands])
    # A factor that is given breaks is a quantity, whatever its values look like.
    bands = [changed(band, kind=Kind.CONTINUOUS) if band.factor.name in typed else band for band in bands]
    study_area = StudyArea.for_training(layers, bands, inventories, surveying)
    return study_area, design_samples(study_area, settings, typed, draws, designing)


def map_susceptibility(
    method: Method,
    layers: Layers,
    inventories: Inventories,
    output: Path,
    classes: Path | None = None,
    settings: Settings | None = None,
    options: Checked | None = None,
    progress: Progress | None = None,
) -> Result:
    """Write the map and its classes. `options` holds the method's own parameters."""
    return map_method(method, layers, inventories, MapOutputs(output, classes), settings, options, progress)


def map_method(
    method: Method,
    layers: Layers,
    inventories: Inventories,
    rasters: MapOutputs,
    settings: Settings | None = None,
    options: Checked | None = None,
    progress: Progress | None = None,
) -> Result:
    """As `map_susceptibility`, with any further rasters."""
    settings, progress = settings or Settings(), progress or Progress()
    if settings.sampling == "auto":
        settings = replace(settings, sampling=method.sampling)
    bands = layers.bands()
    times = StageTimes.estimate([method], likely_cells(bands), len(bands), settings, bool(rasters.uncertainty))
    sampling, fitting, mapping = progress.split(times.sampling, times.fitting, times.finishing)
    class_breaks, configured = (
        ClassBreaks(settings, inventories.has_test(settings)),
        method.configured(settings, options),
    )
    study_area, design = sample(layers, inventories, settings, method.non_landslides, sampling)
    cross_validation = CrossValidation.of(configured.fit, study_area, design, fitting)
    return map_trial(
        configured, cross_validation, cross_validation.test, study_area, design, class_breaks, rasters, mapping
    )


def map_trial(
    configured: ConfiguredMethod,
    cross_validation: CrossValidation,
    test: Skill | None,
    study_area: StudyArea,
    design: SamplingDesign,
    class_breaks: ClassBreaks,
    rasters: MapOutputs,
    progress: Progress,
    derivation: Derivation | None = None,
) -> Result:
    """`test` is the one to report. It is the trial's own, unless the trial was picked from several."""
    grid, summary = study_area.stack.grid, study_area.summary
    times = StageTimes.estimate(
        [configured.method],
        grid.height * grid.width,
        len(summary.factors),
        configured.settings,
        bool(rasters.uncertainty),
    )
    thirds = times.classing / 3
    checking, refitting, mapping, counting, classing = progress.split(
        thirds, times.refitting, times.mapping, 2 * thirds, thirds
    )
    terrain = SlopeBaseline.of(study_area, test.folds if test else [], checking, summary.factors)
    trained_on = Fingerprint.from_landslides(design.final.landslides, grid)
    model = Model(
        configured.method,
        summary.factors,
        cross_validation.scorer,
        grid.cell_area,
        trained_on,
        (),
        derivation,
        test.auc if test else None,
    )
    with Staging(study_area.stack.files) as staging:
        classes, refits = rasters.classes and staging.path(rasters.classes), None
        further = {staging.path(path): output_layer(model) for path, output_layer in rasters.output_layers.items()}
        if rasters.uncertainty:
            refits = BootstrapFits.of(configured, design.final, refitting)
            further[staging.path(rasters.uncertainty)] = refits.output_layer
        scores, preview = write_map(model, study_area.stack, staging.path(rasters.output), mapping, further)
        histogram = Histogram.of_raster(scores, counting)
        breaks = class_breaks.breaks(histogram, cross_validation.held_out).tolist()
        cells = write_classes(scores, breaks, classes, classing)
    [trained] = cross_validation.train.folds
    surveyed = trained.area_score if study_area.surveyed else None
    table = class_table(breaks, histogram, cells, surveyed, cross_validation.held_out, trained.sides().landslides)
    return Result(
        study_area=study_area,
        design=design,
        validation=design.validation,
        model=replace(model, breaks=breaks),
        train=cross_validation.train,
        test=test and replace(test, slope=terrain.check),
        classes=table,
        scores=preview,
        terrain=terrain,
        notes=progress.notes,
        cross_validation=cross_validation,
        uncertainty=Uncertainty.of(refits, cross_validation.scorer, breaks, summary) if refits else None,
    )
