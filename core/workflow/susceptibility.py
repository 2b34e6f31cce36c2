"""The main job: from factors and an inventory to a tested, classed map."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..classes.histogram import Histogram
from ..classes.typed import parse_factor_breaks
from ..classes.zones import Zoning, write_classes
from ..evaluation.class_table import class_table
from ..evaluation.skill import Skill
from ..methods import Method, Plan
from ..progress import Progress
from ..raster.factor import Kind
from ..raster.layers import Layers, changed
from ..sampling.design import Design, design_samples
from ..sampling.inventory import Inventories
from ..sampling.site import Site
from ..settings import Checked, Settings
from ..staging import Staging
from .derivation import Derivation
from .effort import Effort, likely_cells
from .fingerprint import Fingerprint
from .mapping import Overlays, write_map
from .model import Model
from .result import Result
from .slope_checks import Terrain
from .testing import Trial
from .uncertainty import Refits, Uncertainty


@dataclass(frozen=True)
class Rasters:
    """The files that one pass over the factors makes."""

    output: Path
    classes: Path | None = None
    uncertainty: Path | None = None
    overlays: Overlays = field(default_factory=dict)


def sample(
    layers: Layers, inventories: Inventories, settings: Settings, draws: int, progress: Progress
) -> tuple[Site, Design]:
    surveying, designing = progress.split(1, 1)
    bands = layers.training_bands(progress)
    typed = parse_factor_breaks(settings.factor_breaks, [band.factor for band in bands])
    # A factor that is given breaks is a quantity, whatever its values look like.
    bands = [changed(band, kind=Kind.CONTINUOUS) if band.factor.name in typed else band for band in bands]
    site = Site.for_training(layers, bands, inventories, surveying)
    return site, design_samples(site, settings, typed, draws, designing)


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
    return map_method(method, layers, inventories, Rasters(output, classes), settings, options, progress)


def map_method(
    method: Method,
    layers: Layers,
    inventories: Inventories,
    rasters: Rasters,
    settings: Settings | None = None,
    options: Checked | None = None,
    progress: Progress | None = None,
) -> Result:
    """As `map_susceptibility`, with any further rasters."""
    settings, progress = settings or Settings(), progress or Progress()
    if settings.sampling == "auto":
        settings = replace(settings, sampling=method.sampling)
    bands = layers.bands()
    effort = Effort.of([method], likely_cells(bands), len(bands), settings, bool(rasters.uncertainty))
    sampling, fitting, mapping = progress.split(effort.sampling, effort.fitting, effort.finishing)
    zoning, plan = Zoning(settings, inventories.has_test(settings)), method.plan(settings, options)
    site, design = sample(layers, inventories, settings, method.non_landslides, sampling)
    trial = Trial.of(plan.fit, site, design, fitting)
    return map_trial(plan, trial, trial.test, site, design, zoning, rasters, mapping)


def map_trial(
    plan: Plan,
    trial: Trial,
    test: Skill | None,
    site: Site,
    design: Design,
    zoning: Zoning,
    rasters: Rasters,
    progress: Progress,
    derivation: Derivation | None = None,
) -> Result:
    """`test` is the one to report. It is the trial's own, unless the trial was picked from several."""
    grid, survey = site.stack.grid, site.survey
    effort = Effort.of(
        [plan.method], grid.height * grid.width, len(survey.factors), plan.settings, bool(rasters.uncertainty)
    )
    thirds = effort.classing / 3
    checking, refitting, mapping, counting, classing = progress.split(
        thirds, effort.refitting, effort.mapping, 2 * thirds, thirds
    )
    terrain = Terrain.of(site, test.folds if test else [], checking, survey.factors)
    trained_on = Fingerprint.of(design.final.landslides, grid)
    model = Model(
        plan.method,
        survey.factors,
        trial.scorer,
        grid.cell_area,
        trained_on,
        (),
        derivation,
        test.auc if test else None,
    )
    with Staging(site.stack.files) as staging:
        classes, refits = rasters.classes and staging.path(rasters.classes), None
        further = {staging.path(path): overlay(model) for path, overlay in rasters.overlays.items()}
        if rasters.uncertainty:
            refits = Refits.of(plan, design.final, refitting)
            further[staging.path(rasters.uncertainty)] = refits.overlay
        scores, preview = write_map(model, site.stack, staging.path(rasters.output), mapping, further)
        histogram = Histogram.of_raster(scores, counting)
        breaks = zoning.breaks(histogram, trial.held_out).tolist()
        cells = write_classes(scores, breaks, classes, classing)
    [trained] = trial.train.folds
    surveyed = trained.area_score if site.surveyed else None
    table = class_table(breaks, histogram, cells, surveyed, trial.held_out, trained.sides().landslides)
    return Result(
        site=site,
        design=design,
        validation=design.validation,
        model=replace(model, breaks=breaks),
        train=trial.train,
        test=test and replace(test, slope=terrain.check),
        classes=table,
        scores=preview,
        terrain=terrain,
        notes=progress.notes,
        trial=trial,
        uncertainty=Uncertainty.of(refits, trial.scorer, breaks, survey) if refits else None,
    )
