"""One run from a DEM and an inventory to a recommended map."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from headscarp.core.classes.class_breaks import ClassBreaks
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor
from headscarp.core.evaluation.assessment import Result
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.map_summary import MapSummary, compare
from headscarp.core.evaluation.method_comparison import MethodComparison
from headscarp.core.evaluation.significance import SignificanceTests
from headscarp.core.mapping.pacing import StageTimes, likely_cells
from headscarp.core.mapping.score_raster import OutputLayer
from headscarp.core.methods import METHODS
from headscarp.core.methods.ensemble import ENSEMBLE
from headscarp.core.methods.study_defaults import STUDY_SETTINGS, STUDY_TERRAIN_SETTINGS, StudyOptions
from headscarp.core.raster.layers import Layers
from headscarp.core.raster.opening import open_bands
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.sampling.study_area import StudyArea
from headscarp.core.screening.collinearity import Collinearity
from headscarp.core.settings import Settings, TerrainSettings
from headscarp.core.workflow.make_factors import WrittenFactors
from headscarp.core.workflow.study_factors import Place, VectorLayers, prepare_study, scratch
from headscarp.core.workflow.susceptibility import MapOutputs, map_trial, sample

USUAL_FACTORS = 38


@dataclass(frozen=True)
class Study:
    recommended: str
    result: Result  # Of that method.
    summaries: dict[str, MapSummary]  # By the id of the method.
    failures: dict[str, str]
    comparison: SignificanceTests | None
    collinearity: Collinearity
    factor_files: dict[Path, WrittenFactors]
    map_files: dict[Path, str]

    @property
    def is_picked(self) -> bool:
        """Whether the test chose the recommended method."""
        return bool(self.comparison) and ENSEMBLE.id not in self.summaries

    def metrics(self) -> dict[str, Any]:
        return {
            **self.result.metrics(),
            "picked": self.is_picked,
            "methods": {id: summary.to_record() for id, summary in self.summaries.items()},
            "failed": self.failures,
            "collinear": self.collinearity.flagged,
            "comparison": self.comparison and self.comparison.to_record(),
        }


def run_study(
    layers: Layers,
    inventories: Inventories,
    rasters: MapOutputs,
    sources: VectorLayers | None = None,
    settings: Settings = STUDY_SETTINGS,
    options: StudyOptions | None = None,
    terrain: TerrainSettings = STUDY_TERRAIN_SETTINGS,
    folder: Place | None = None,
    progress: Progress | None = None,
) -> Study:
    """`layers` holds the DEM. With a `folder`, the derived factors and each method's map are kept."""
    progress = progress or Progress()
    has_test = inventories.has_test(settings)
    if settings.classification == "landslide_share" and not has_test:
        settings = replace(settings, classification="natural_breaks", breaks="")
    class_breaks, comparison = (
        ClassBreaks(settings, has_test),
        MethodComparison.of((options or StudyOptions()).ids, settings),
    )
    deriving, sampling, fitting, comparing, mapping = progress.split(
        *_pace(layers, comparison, bool(rasters.uncertainty))
    )
    with scratch(rasters.output) as temporary:
        prepared = prepare_study(layers, sources or VectorLayers(), terrain, folder or temporary, deriving)
        draws = max(configured.method.non_landslides for configured in comparison.plans.values())
        study_area, design = sample(prepared.layers, inventories, settings, draws, sampling)
        comparison.run(study_area, design, fitting)
        best, test = comparison.recommend()
        if not test and settings.classification == "landslide_share":
            class_breaks = ClassBreaks(Settings(class_count=settings.class_count), has_test=False)
        cross_validations = comparison.cross_validations
        summaries = {
            id: _rival(id, cross_validations[id], study_area, class_breaks)
            for id in comparing.each(list(cross_validations))
        }
        maps = {folder(f"map_{id}.tif"): id for id in cross_validations} if folder else {}
        output_layers = {path: _map_of(id, cross_validations[id]) for path, id in maps.items()}
        rasters = replace(rasters, output_layers={**rasters.output_layers, **output_layers})
        configured, derivation = comparison.plans[best], prepared.derivation
        result = map_trial(
            configured,
            cross_validations[best],
            test,
            study_area,
            design.adapted(configured),
            class_breaks,
            rasters,
            mapping,
            derivation,
        )
    significance = compare({id: cross_validation.test for id, cross_validation in cross_validations.items()})
    return Study(
        best,
        result,
        summaries,
        comparison.failures,
        significance,
        Collinearity.from_training(design.final),
        prepared.files,
        maps,
    )


def _pace(layers: Layers, comparison: MethodComparison, refits: bool) -> tuple[float, ...]:
    cells = likely_cells(open_bands(layers.dem)) if layers.dem else 0
    times = StageTimes.estimate(
        [configured.method for configured in comparison.plans.values()],
        cells,
        USUAL_FACTORS,
        comparison.settings,
        refits,
    )
    return 3 * times.sampling, times.sampling, times.fitting, times.fitting / 40, times.finishing


def _rival(id: str, cross_validation: CrossValidation, study_area: StudyArea, class_breaks: ClassBreaks) -> MapSummary:
    area, picture = (
        cross_validation.train.folds[0].area_score,
        study_area.summary.preview.through(cross_validation.scorer.score),
    )
    return MapSummary.of(
        METHODS[id].title,
        cross_validation.train,
        cross_validation.test,
        class_breaks,
        cross_validation.held_out,
        area,
        picture,
    )


def _map_of(id: str, cross_validation: CrossValidation) -> Any:
    return lambda model: OutputLayer(Factor("Susceptibility"), cross_validation.scorer.score, method=id)
