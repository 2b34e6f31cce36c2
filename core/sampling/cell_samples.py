"""The training set and its tests. The same seed gives every method the same folds and test samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np

from headscarp.core.classes.breaks import find_breaks
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.arrays import Floats, among
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Kind
from headscarp.core.data.factor_classes import FactorClasses
from headscarp.core.data.landslides import Landslides
from headscarp.core.data.samples import Samples
from headscarp.core.data.splits import RandomSplit, Split, split_landslides
from headscarp.core.data.training import TrainingSet
from headscarp.core.errors import HeadscarpError
from headscarp.core.methods.method import ConfiguredMethod
from headscarp.core.sampling.class_counts import NonLandslideDraw, buffer_reach, count_and_draw
from headscarp.core.sampling.inventory import Inventory
from headscarp.core.sampling.slope_baseline import elevation_and_slope
from headscarp.core.sampling.study_area import StudyArea
from headscarp.core.settings import MAX_NON_LANDSLIDES, TEST_DRAWS, Settings


@dataclass(frozen=True)
class SamplingDesign:
    validation: str  # As in the settings, or "independent" with a test inventory.
    split: Split
    everything: TrainingSet
    test: Samples  # One cell per held-out landslide, and stable cells, each with its fold.

    @cached_property
    def final(self) -> TrainingSet:
        """What the map is made from. Regions are all used in the end; a single test stays out."""
        return self.everything if self.split.holds_out_ground else self.everything.without(1)

    def adapted(self, configured: ConfiguredMethod) -> "SamplingDesign":
        return replace(self, everything=configured.adapt(self.everything))

    @property
    def fits(self) -> range:
        """0 stands for the final model, and each other number for the one without that region."""
        return range(1 + len(self.split.folds) * self.split.holds_out_ground)

    def training(self, fit: int) -> TrainingSet:
        """Made when needed, since a large inventory makes each copy large."""
        return self.everything.without(fit) if fit else self.final


def design_samples(
    study_area: StudyArea, settings: Settings, typed_breaks: Mapping[str, Floats], draws: int, progress: Progress
) -> SamplingDesign:
    placing, counting = progress.split(1, 10)
    grid, inventory, tested = (
        study_area.stack.grid,
        study_area.inventory,
        study_area.test_inventory or study_area.inventory,
    )
    landslides = _landslides(study_area, inventory, settings, placing.still())
    given = _stable_points(study_area, inventory, landslides.cells, progress)
    split: Split
    if study_area.test_inventory:
        split = RandomSplit(0.5, settings.seed)  # It parts only the ground that is drawn.
        held_out = _independent_test(study_area, landslides.cells + given, settings, placing.still())
    else:
        split, landslides = split_landslides(landslides, grid, settings, inventory.extent.name)
        given = replace(given, fold=split.of_units(grid, np.unique(given.cell, return_inverse=True)[1], given.cell))
        held_out = landslides.representatives.distinct() + given

    factor_classes = _schemes(study_area, settings, typed_breaks)
    nothing = given[:0]
    training = TrainingSet(
        factor_classes, [], landslides, given, nothing, settings.sampling == "all", settings.non_landslide_ratio, draws
    )
    pool = _pool_size(training, split) if inventory.stable_ground or not len(given) else 0
    per_test = TEST_DRAWS if tested.stable_ground or held_out.is_landslide.all() else 0
    requests = [
        NonLandslideDraw(pool, [inventory.area], buffer_reach(settings.buffer, grid), inventory.stable_ground),
        *(
            NonLandslideDraw(per_test, [inventory.area, tested.area], ground=tested.stable_ground, fold=k)
            for k in split.folds
        ),
    ]
    ground, (drawn, *test_draws) = count_and_draw(
        study_area.stack, study_area.surveyed, inventory.area, factor_classes, split, requests, settings.seed, counting
    )
    test = sum(test_draws, held_out[held_out.fold > 0])
    if study_area.test_inventory:  # Drawn cells may happen to be given points of the other side.
        test = test[~among(test.cell, given.cell)]
        drawn = drawn[~among(drawn.cell, held_out.cell)]
    validation = "independent" if study_area.test_inventory else settings.validation
    design = SamplingDesign(validation, split, replace(training, ground=ground, drawn_stable=drawn), test)
    _check_stable(design, settings, progress)
    return design


def _landslides(study_area: StudyArea, inventory: Inventory, settings: Settings, progress: Progress) -> Landslides:
    landslides = Landslides.of(inventory, study_area.summary, study_area.stack.grid, progress)
    if settings.sampling != "highest":
        return landslides
    if not study_area.dem:
        raise HeadscarpError("SAMPLING highest needs elevations. Give a DEM, or choose centre.")
    return landslides.represented_by_highest(elevation_and_slope(study_area.dem, landslides.cells.cell, progress)[0])


def _stable_points(study_area: StudyArea, inventory: Inventory, taken: Samples, progress: Progress) -> Samples:
    points = study_area.summary.at(inventory.stable_points)
    points = points[~among(points.cell, taken.cell)]
    if lost := len(inventory.stable_points) - len(points):
        progress.note(
            f"Stable points of {inventory.extent.name} in a landslide's cell, on nodata, or outside the mask or "
            f"surveyed area, left out: {lost:,}."
        )
    return points


def _independent_test(study_area: StudyArea, training: Samples, settings: Settings, progress: Progress) -> Samples:
    """The test inventory, less what the training inventory has too."""
    inventory = study_area.test_inventory or study_area.inventory
    landslides = _landslides(study_area, inventory, settings, progress)
    known = np.unique(landslides.cells.landslide[among(landslides.cells.cell, training.cell)])
    if len(known) == len(landslides):
        raise HeadscarpError(
            f"Every landslide of {inventory.extent.name} is also in INVENTORY, so it tests nothing. "
            "Give a later or independent TEST_INVENTORY, or none."
        )
    if len(known):
        progress.note(f"Test landslides that share a cell with a training sample, left out: {len(known):,}.")
    fresh = landslides.representatives[~among(landslides.representatives.landslide, known)].distinct()
    fresh = replace(fresh, landslide=fresh.landslide + training.landslide.max())
    test = fresh + _stable_points(study_area, inventory, landslides.cells + training, progress)
    return replace(test, fold=np.ones_like(test.fold))


def _schemes(study_area: StudyArea, settings: Settings, typed: Mapping[str, Floats]) -> list[FactorClasses]:
    factor_classes = []
    for factor, values in zip(study_area.summary.factors, study_area.summary.surveyed_sample.values, strict=True):
        breaks = typed.get(factor.name, values[:0])
        if factor.kind is Kind.CONTINUOUS and factor.name not in typed:
            histogram = Histogram.from_values(values).reaching(factor.low, factor.high)
            breaks = find_breaks(histogram, settings.factor_classification, settings.factor_classes)
        elif factor.name in typed and not ((factor.low <= breaks) & (breaks < factor.high)).any():
            raise HeadscarpError(
                f"FACTOR_BREAKS leaves '{factor.name}' in one class: its breaks run from {breaks[0]:g} to "
                f"{breaks[-1]:g}, and its values from {factor.low:g} to {factor.high:g}. Check their unit, and write "
                "thousands with no mark."
            )
        factor_classes.append(FactorClasses(factor, tuple(breaks.tolist())))
    return factor_classes


def _pool_size(training: TrainingSet, split: Split) -> int:
    """Enough draws for each training part to have its fill after a test has taken its share."""
    wanted = ceil(training.ratio * len(training.landslide_samples())) or training.draws
    if wanted > MAX_NON_LANDSLIDES:
        raise HeadscarpError(
            f"NON_LANDSLIDE_RATIO asks for {wanted:,} cells, past the limit of {MAX_NON_LANDSLIDES:,}. Lower it."
        )
    return ceil(1.5 * wanted / (1 - (split.share if isinstance(split, RandomSplit) else 0.5))) + 100


def _check_stable(design: SamplingDesign, settings: Settings, progress: Progress) -> None:
    folds = np.append(design.everything.given_stable.fold, design.everything.drawn_stable.fold)
    if not len(folds) or any((folds == fold).all() for fold in design.split.folds):
        raise HeadscarpError(
            "There is no non-landslide cell to train on. Lower BUFFER, and check that the inventory does not cover "
            "the whole area (set LABEL_FIELD if it holds stable ground). If its stable samples all lie in one "
            "region, choose VALIDATION random."
        )
    found, landslides = len(design.final.stable_samples()), len(design.final.landslide_samples())
    if not len(design.final.given_stable) and found < round(settings.non_landslide_ratio * landslides):
        progress.note(f"There is room for only {found:,} non-landslide cells, fewer than NON_LANDSLIDE_RATIO asks for.")
