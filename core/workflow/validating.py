"""Test any susceptibility raster against an inventory."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..classes.histogram import Histogram
from ..classes.zones import Zoning, write_classes
from ..errors import HeadscarpError
from ..evaluation.class_table import class_table
from ..evaluation.confusion import Confusion
from ..evaluation.roc import Scores
from ..evaluation.skill import Scored, Skill
from ..progress import Progress
from ..raster import tags
from ..raster.band import Raster, open_band
from ..raster.factor import Kind
from ..raster.layers import Layers, changed
from ..raster.picking import Preview
from ..sampling.design import design_samples
from ..sampling.inventory import Inventories
from ..sampling.landslides import Landslides
from ..sampling.site import Site
from ..settings import TRAINING_DRAWS, Settings
from .fingerprint import Fingerprint
from .mapping import PREVIEW_SIDE
from .result import Result
from .slope_checks import Terrain

ALREADY_CLASSED = 10  # A raster with no more values than this keeps them as its classes.
STRAGGLERS = 0.1  # So few unmatched landslides are more likely the training ones, redrawn, than a test.


def validate_map(
    raster: Raster,
    inventories: Inventories,
    layers: Layers | None = None,
    seed: int = 0,
    band: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """`layers` may hold a DEM, for the hillshade and the slope checks."""
    progress = progress or Progress()
    surveying, drawing, counting, classing, checking = progress.split(3, 2, 2, 1, 1)
    source = changed(open_band(raster, band), kind=Kind.CONTINUOUS)
    site = Site.open(replace(layers or Layers(), grid=raster), [source], inventories, surveying)
    design = design_samples(site, Settings(validation="none", seed=seed), {}, TRAINING_DRAWS, drawing)
    [factor], [area] = site.survey.factors, site.survey.surveyed_sample.values
    is_index = factor.low < 0 or factor.high > 1

    landslides, stable = design.everything.landslides, design.everything.stable_samples()
    known = _trained_on(landslides, site, progress)

    def skill(chosen: Bools) -> Skill | None:
        if not chosen.any():
            return None
        samples = landslides.anchors[chosen].distinct() + stable
        scored = Scored(samples, samples.values[0], area)
        sides = scored.sides()
        return Skill([scored], _cross_fitted(sides) if is_index else Confusion.of([sides], [0.5]), is_index)

    train, test = skill(known), skill(~known)
    terrain = Terrain.of(site, test.folds if test else [], checking)
    histogram = Histogram.of_raster(site.stack, counting)
    distinct = len(histogram.values)
    settings = Settings(class_count=distinct) if 1 < distinct <= ALREADY_CLASSED else Settings()
    breaks = Zoning(settings, has_test=False).breaks(histogram).tolist()
    if source.provenance and source.factor.labels:  # Our own classes, some of which may be empty.
        breaks = sorted(source.factor.labels)[:-1]
    preview = Preview(site.stack.grid, 1, PREVIEW_SIDE)
    cells = write_classes(site.stack, breaks, None, classing, preview)
    held_out, trained = (side.sides[0].landslides if side else None for side in (test, train))
    return Result(
        site=site,
        design=design,
        validation="independent" if test else "training",
        model=None,
        train=train,
        test=test and replace(test, slope=terrain.check),
        classes=class_table(breaks, histogram, cells, area if site.surveyed else None, held_out, trained),
        scores=preview,
        terrain=terrain,
        notes=progress.notes,
    )


def _trained_on(landslides: Landslides, site: Site, progress: Progress) -> Bools:
    """Which of the landslides the map was trained on, if it says."""
    [band] = site.stack.bands
    if tags.TRAINED_ON not in band.provenance:
        return np.zeros(len(landslides), bool)
    try:
        fingerprint = Fingerprint.from_text(band.provenance[tags.TRAINED_ON])
    except ValueError as error:
        raise HeadscarpError(
            f"The record of training in '{band.raster.title}' is damaged. Make the map again."
        ) from error
    cells = landslides.cells
    known = np.isin(landslides.anchors.landslide, cells.landslide[fingerprint.holds(cells.cell, site.stack.grid)])
    if known.mean() > 1 - STRAGGLERS:
        progress.note("The map was trained on this inventory. Its figures show the fit to training data, not skill.")
        return np.ones_like(known)
    if known.any():
        progress.note(f"Landslides that the map was trained on, and so kept out of the test: {known.sum():,}.")
    return known


def _cross_fitted(scores: Scores) -> Confusion:
    """An index has no threshold of its own, so each half of the samples is judged by the other's best."""
    halves = [Scores(scores.landslides[start::2], scores.others[start::2]) for start in (0, 1)]
    middle = float(np.median(scores.others))
    return Confusion.of(halves, [other.best_threshold() if other.complete else middle for other in halves[::-1]])
