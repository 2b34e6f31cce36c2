"""From a study area's cells to a training set and its tests."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil

import numpy as np

from ..classes.factor_breaks import cut_factors, parse_factor_breaks
from ..common.arrays import Floats, among, distinct
from ..common.progress import Progress
from ..data.design import SamplingDesign
from ..data.factor import Kind
from ..data.landslides import Landslides
from ..data.samples import Samples
from ..data.splits import RandomSplit, Split, split_landslides
from ..data.training import TrainingSet
from ..errors import HeadscarpError
from ..raster.layers import Layers, changed
from ..settings import MAX_NON_LANDSLIDES, TEST_DRAWS, Settings
from .class_counts import NonLandslideDraw, buffer_reach, count_and_draw
from .dem_values import elevation_and_slope
from .inventory import Inventories, Inventory
from .study_area import StudyArea


def sample(
    layers: Layers, inventories: Inventories, settings: Settings, draws: int, progress: Progress
) -> tuple[StudyArea, SamplingDesign]:
    """Open the study area from the user's layers, and draw its training and test samples."""
    scanning, designing = progress.split(1, 1)
    bands = layers.training_bands(progress)
    typed = parse_factor_breaks(settings.factor_breaks, [band.factor for band in bands])
    # A factor that is given breaks is a quantity, whatever its values look like.
    bands = [changed(band, kind=Kind.CONTINUOUS) if band.factor.name in typed else band for band in bands]
    study_area = StudyArea.for_training(layers, bands, inventories, scanning)
    return study_area, design_samples(study_area, settings, typed, draws, designing)


def design_samples(
    study_area: StudyArea, settings: Settings, typed_breaks: Mapping[str, Floats], draws: int, progress: Progress
) -> SamplingDesign:
    """Split the landslides into folds, cut the factors into classes, and draw the non-landslide samples."""
    placing, counting = progress.split(1, 10)
    grid, inventory = study_area.stack.grid, study_area.inventory
    tested = study_area.test_inventory or inventory
    landslides = _landslides(study_area, inventory, settings, placing.still())
    given = _stable_points(study_area, inventory, landslides.samples, progress)
    split: Split
    if study_area.test_inventory:
        split = RandomSplit(0.5, settings.seed)  # It parts only the ground that is drawn.
        held_out = _independent_test(study_area, landslides.samples + given, settings, placing.still())
    else:
        split, landslides = split_landslides(landslides, settings, inventory.extent.name)
        given = replace(given, fold=split.group_folds(np.unique(given.id, return_inverse=True)[1], given))
        held_out = landslides.representatives.distinct() + given

    summary = study_area.summary
    factor_classes = cut_factors(summary.factors, summary.surveyed_sample.values, settings, typed_breaks)
    every_cell, ratio = settings.sampling == "all", settings.non_landslide_ratio
    training = TrainingSet(factor_classes, [], landslides, given, given[:0], every_cell, ratio, draws)
    pool = _pool_size(training, split) if inventory.stable_ground or not len(given) else 0
    per_test = TEST_DRAWS if tested.stable_ground or held_out.is_landslide.all() else 0
    avoid, reach = [inventory.area, tested.area], buffer_reach(settings.buffer, grid)
    requests = [NonLandslideDraw(pool, [inventory.area], reach, inventory.stable_ground)]
    requests += [NonLandslideDraw(per_test, avoid, ground=tested.stable_ground, fold=k) for k in split.folds]
    ground, (drawn, *test_draws) = count_and_draw(
        study_area.stack, study_area.surveyed, inventory.area, factor_classes, split, requests, settings.seed, counting
    )
    test = sum(test_draws, held_out[held_out.fold > 0])
    if study_area.test_inventory:  # Drawn cells may happen to be given points of the other side.
        test = test[~among(test.id, given.id)]
        drawn = drawn[~among(drawn.id, held_out.id)]
    validation = "independent" if study_area.test_inventory else settings.validation
    training = replace(training, ground=ground, drawn_stable=drawn)
    area_samples = summary.surveyed_sample, summary.map_sample
    design = SamplingDesign(validation, split, training, test, *area_samples, inventory.given)
    _check_stable(design, settings, progress)
    return design


def _landslides(study_area: StudyArea, inventory: Inventory, settings: Settings, progress: Progress) -> Landslides:
    cells, name = study_area.summary.at(inventory.cell, inventory.landslide + 1), inventory.extent.name
    on_grid, used = len(distinct(inventory.landslide)), len(distinct(cells.landslide))
    if not used:
        raise HeadscarpError(
            f"Every landslide of {name} lies on nodata, or outside MASK or SURVEYED_AREA. Check those layers."
        )
    if outside := inventory.given - on_grid:
        progress.note(f"Landslides of {name} outside the grid, left out: {outside:,}.")
    if unusable := on_grid - used:
        progress.note(f"Landslides of {name} on nodata, or outside the mask or surveyed area, left out: {unusable:,}.")
    if shared := len(cells) - len(distinct(cells.id)):
        progress.note(f"Cells where landslides of {name} overlap, counted once: {shared:,}.")
    landslides = Landslides.from_samples(cells)
    if settings.sampling != "highest":
        return landslides
    if not study_area.dem:
        raise HeadscarpError("SAMPLING highest needs elevations. Give a DEM, or choose centre.")
    return landslides.represented_by_highest(elevation_and_slope(study_area.dem, landslides.samples.id, progress)[0])


def _stable_points(study_area: StudyArea, inventory: Inventory, taken: Samples, progress: Progress) -> Samples:
    points = study_area.summary.at(inventory.stable_points)
    points = points[~among(points.id, taken.id)]
    if lost := len(inventory.stable_points) - len(points):
        progress.note(
            f"Stable points of {inventory.extent.name} in a landslide's cell, on nodata, or outside the mask or "
            f"surveyed area, left out: {lost:,}."
        )
    return points


def _independent_test(study_area: StudyArea, training: Samples, settings: Settings, progress: Progress) -> Samples:
    """Return the samples of the test inventory, without those that the training inventory has too."""
    inventory = study_area.test_inventory or study_area.inventory
    landslides = _landslides(study_area, inventory, settings, progress)
    known = np.unique(landslides.samples.landslide[among(landslides.samples.id, training.id)])
    if len(known) == len(landslides):
        raise HeadscarpError(
            f"Every landslide of {inventory.extent.name} is also in INVENTORY, so it tests nothing. "
            "Give a later or independent TEST_INVENTORY, or none."
        )
    if len(known):
        progress.note(f"Test landslides that share a cell with a training sample, left out: {len(known):,}.")
    fresh = landslides.representatives[~among(landslides.representatives.landslide, known)].distinct()
    fresh = replace(fresh, landslide=fresh.landslide + training.landslide.max())
    test = fresh + _stable_points(study_area, inventory, landslides.samples + training, progress)
    return replace(test, fold=np.ones_like(test.fold))


def _pool_size(training: TrainingSet, split: Split) -> int:
    """Return how many cells to draw, so that each training set has enough after its test has taken a share."""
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
