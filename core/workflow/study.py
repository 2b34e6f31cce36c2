"""One run from a DEM and an inventory to a recommended map."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..classes.zones import Zoning
from ..evaluation.collinearity import Collinearity
from ..evaluation.significance import Comparison
from ..methods import ENSEMBLE, METHODS
from ..methods.study import STUDY_SETTINGS, STUDY_TERRAIN, StudyOptions
from ..progress import Progress
from ..raster.factor import Factor
from ..raster.layers import Layers
from ..raster.opening import open_bands
from ..sampling.inventory import Inventories
from ..sampling.site import Site
from ..settings import Settings, TerrainSettings
from .contest import Contest
from .deriving import Derived
from .effort import Effort, likely_cells
from .mapping import Overlay
from .result import Result
from .rivals import Rival, compare
from .sources import Place, Sources, prepare_study, scratch
from .susceptibility import Rasters, map_trial, sample
from .testing import Trial

USUAL_FACTORS = 38


@dataclass(frozen=True)
class Study:
    recommended: str
    result: Result  # Of that method.
    rivals: dict[str, Rival]  # By the id of the method.
    failures: dict[str, str]
    comparison: Comparison | None
    collinearity: Collinearity
    factor_files: dict[Path, Derived]
    map_files: dict[Path, str]

    @property
    def is_picked(self) -> bool:
        """Whether the test chose the recommended method."""
        return bool(self.comparison) and ENSEMBLE.id not in self.rivals

    def metrics(self) -> dict[str, Any]:
        return {
            **self.result.metrics(),
            "picked": self.is_picked,
            "methods": {id: rival.to_record() for id, rival in self.rivals.items()},
            "failed": self.failures,
            "collinear": self.collinearity.flagged,
            "comparison": self.comparison and self.comparison.to_record(),
        }


def run_study(
    layers: Layers,
    inventories: Inventories,
    rasters: Rasters,
    sources: Sources | None = None,
    settings: Settings = STUDY_SETTINGS,
    options: StudyOptions | None = None,
    terrain: TerrainSettings = STUDY_TERRAIN,
    folder: Place | None = None,
    progress: Progress | None = None,
) -> Study:
    """`layers` holds the DEM. With a `folder`, the derived factors and each method's map are kept."""
    progress = progress or Progress()
    has_test = inventories.has_test(settings)
    if settings.classification == "landslide_share" and not has_test:
        settings = replace(settings, classification="natural_breaks", breaks="")
    zoning, contest = Zoning(settings, has_test), Contest.of((options or StudyOptions()).ids, settings)
    deriving, sampling, fitting, comparing, mapping = progress.split(*_pace(layers, contest, bool(rasters.uncertainty)))
    with scratch(rasters.output) as temporary:
        prepared = prepare_study(layers, sources or Sources(), terrain, folder or temporary, deriving)
        draws = max(plan.method.non_landslides for plan in contest.plans.values())
        site, design = sample(prepared.layers, inventories, settings, draws, sampling)
        contest.run(site, design, fitting)
        best, test = contest.recommend()
        if not test and settings.classification == "landslide_share":
            zoning = Zoning(Settings(class_count=settings.class_count), has_test=False)
        trials = contest.trials
        rivals = {id: _rival(id, trials[id], site, zoning) for id in comparing.each(list(trials))}
        maps = {folder(f"map_{id}.tif"): id for id in trials} if folder else {}
        overlays = {path: _map_of(id, trials[id]) for path, id in maps.items()}
        rasters = replace(rasters, overlays={**rasters.overlays, **overlays})
        plan, derivation = contest.plans[best], prepared.derivation
        result = map_trial(plan, trials[best], test, site, design.adapted(plan), zoning, rasters, mapping, derivation)
    comparison = compare({id: trial.test for id, trial in trials.items()})
    return Study(
        best, result, rivals, contest.failures, comparison, Collinearity.of(design.final), prepared.files, maps
    )


def _pace(layers: Layers, contest: Contest, refits: bool) -> tuple[float, ...]:
    cells = likely_cells(open_bands(layers.dem)) if layers.dem else 0
    effort = Effort.of([plan.method for plan in contest.plans.values()], cells, USUAL_FACTORS, contest.settings, refits)
    return 3 * effort.sampling, effort.sampling, effort.fitting, effort.fitting / 40, effort.finishing


def _rival(id: str, trial: Trial, site: Site, zoning: Zoning) -> Rival:
    area, picture = trial.train.folds[0].area_score, site.survey.preview.through(trial.scorer.score)
    return Rival.of(METHODS[id].title, trial.train, trial.test, zoning, trial.held_out, area, picture)


def _map_of(id: str, trial: Trial) -> Any:
    return lambda model: Overlay(Factor("Susceptibility"), trial.scorer.score, method=id)
