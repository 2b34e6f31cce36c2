"""Test any susceptibility raster against an inventory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from ..raster.band import Band, Raster
from ..raster.factor import Kind
from ..raster.layers import Layers, changed
from ..raster.opening import open_band
from ..raster.picking import Preview
from ..sampling.design import Design, design_samples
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


@dataclass(frozen=True)
class Examination:
    """Maps made elsewhere, with the samples to test them on."""

    site: Site
    design: Design
    known: Bools  # Per landslide: whether any of the maps was trained on it.

    @classmethod
    def of(
        cls, layers: Layers, maps: Sequence[Band], inventories: Inventories, seed: int, progress: Progress
    ) -> "Examination":
        surveying, drawing = progress.split(3, 2)
        site = Site.open(layers, maps, inventories, surveying)
        design = design_samples(site, Settings(validation="none", seed=seed), {}, TRAINING_DRAWS, drawing)
        return cls(site, design, _trained_on(design.everything.landslides, site, progress))

    def skills(self, row: int) -> tuple[Skill | None, Skill | None]:
        """Of one map: on the landslides that were trained on, and on the others."""
        factor, area = self.site.survey.factors[row], self.site.survey.surveyed_sample.values[row]
        is_index, everything = factor.low < 0 or factor.high > 1, self.design.everything

        def skill(chosen: Bools) -> Skill | None:
            if not chosen.any():
                return None
            samples = everything.landslides.anchors[chosen].distinct() + everything.stable_samples()
            scored = Scored(samples, samples.values[row], area)
            sides = scored.sides()
            return Skill([scored], _cross_fitted(sides) if is_index else Confusion.of([sides], [0.5]), is_index)

        return skill(self.known), skill(~self.known)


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
    sampling, counting, classing, checking = progress.split(5, 2, 1, 1)
    source = changed(open_band(raster, band), kind=Kind.CONTINUOUS)
    examination = Examination.of(replace(layers or Layers(), grid=raster), [source], inventories, seed, sampling)
    site, design, (train, test) = examination.site, examination.design, examination.skills(0)
    [area] = site.survey.surveyed_sample.values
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
    """Which of the landslides a map was trained on, where it says."""
    cells, known = landslides.cells, np.zeros(len(landslides), bool)
    for band in site.stack.bands:
        if tags.TRAINED_ON not in band.provenance:
            continue
        try:
            fingerprint = Fingerprint.from_text(band.provenance[tags.TRAINED_ON])
        except ValueError as error:
            raise HeadscarpError(
                f"The record of training in '{band.raster.title}' is damaged. Make the map again."
            ) from error
        held = fingerprint.holds(cells.cell, site.stack.grid, band.grid.crs)
        known |= np.isin(landslides.anchors.landslide, cells.landslide[held])
    subject = "The map" if len(site.stack.bands) == 1 else "A map"
    if known.mean() > 1 - STRAGGLERS:
        progress.note(f"{subject} was trained on this inventory. The figures show the fit to training data, not skill.")
        return np.ones_like(known)
    if known.any():
        progress.note(
            f"Landslides that {subject.lower()} was trained on, and so kept out of the test: {known.sum():,}."
        )
    return known


def _cross_fitted(scores: Scores) -> Confusion:
    """An index has no threshold of its own, so each half of the samples is judged by the other's best."""
    halves = [Scores(scores.landslides[start::2], scores.others[start::2]) for start in (0, 1)]
    middle = float(np.median(scores.others))
    return Confusion.of(halves, [other.best_threshold() if other.complete else middle for other in halves[::-1]])
