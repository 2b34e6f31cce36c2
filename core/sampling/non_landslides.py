"""Draws of non-landslide cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Bools, Floats, Ints, scramble
from ..common.progress import Progress
from ..data.samples import Samples
from ..data.splits import Split
from ..data.survey_effort import SurveyEffort
from ..geometry.cell_runs import CellRuns
from ..geometry.grid import Grid
from ..raster.picking import RandomSample
from ..raster.stack import Block
from ..terrain.focal import disc_reach
from .cells import cell_folds, cell_samples
from .study_area import StudyArea

TOUCHING = (1, 1)  # As a reach: the eight neighbours of a cell.
NO_GAP = (0,)


def buffer_reach(metres: float, grid: Grid) -> Sequence[int]:
    """Return how many columns a buffer reaches, for each number of rows away from a cell.

    It is a cell wider than asked, as a landslide may end anywhere in a cell.
    """
    if not metres:
        return TOUCHING
    return disc_reach(metres + np.hypot(*grid.cell_metres), grid.cell_metres)[: grid.height]


Covers = Callable[[CellRuns, Sequence[int]], Bools]  # Which of some cells an area covers, with a reach.


@dataclass(frozen=True)
class NonLandslideDraw:
    """Cells to draw: how many, from where, and away from what."""

    size: int
    effort: SurveyEffort
    avoid: Sequence[CellRuns]
    reach: Sequence[int] = NO_GAP
    ground: CellRuns | None = None
    fold: int | None = None

    def allows(self, cells: Ints, values: Floats, folds: Ints, covers: Covers) -> Bools:
        """Return which of some surveyed cells may be drawn."""
        allowed = (folds == self.fold if self.fold else np.ones(cells.shape, bool)) & self.effort.keeps(cells, values)
        for area in self.avoid:
            allowed &= ~covers(area, self.reach)
        return allowed & covers(self.ground, NO_GAP) if self.ground else allowed


def draw_cells(
    study_area: StudyArea, requests: Sequence[NonLandslideDraw], split: Split, seed: int, progress: Progress
) -> list[Samples]:
    """Make each draw, in random order.

    The sample of the first pass usually holds enough cells. Only the draws that it cannot fill need another pass.
    """
    sample, grid = study_area.summary.surveyed_sample, study_area.stack.grid
    sample = sample[np.argsort(_keys(sample.id, seed))]
    covers, folds = (
        _cached(lambda area, reach: area.holds(sample.id, grid, reach)),
        split.folds_at(sample.id, *sample.place),
    )
    drawn = [
        sample[np.flatnonzero(own.allows(sample.id, sample.values, folds, covers))[: own.size]] for own in requests
    ]
    short = [number for number, own in enumerate(requests) if len(drawn[number]) < own.size]
    if short and len(sample) < study_area.summary.coverage.surveyed:
        for number, found in zip(
            short, _from_all_cells(study_area, [requests[n] for n in short], split, seed, progress), strict=True
        ):
            drawn[number] = found
    return [replace(own, fold=split.folds_at(own.id, *own.place).astype(np.int64)) for own in drawn]


def _from_all_cells(
    study_area: StudyArea, requests: Sequence[NonLandslideDraw], split: Split, seed: int, progress: Progress
) -> list[Samples]:
    stack, surveyed = study_area.stack, study_area.surveyed
    draws = [RandomSample(request.size, len(stack.bands)) for request in requests]

    def offer(block: Block) -> None:
        usable = block.valid & surveyed.covers(block.window) if surveyed else block.valid
        cells, folds = stack.grid.cells(block.window), cell_folds(split, stack.grid, block.window)
        keys, covers = _keys(cells, seed), _cached(lambda area, reach: area.covers(block.window, reach))
        for request, draw in zip(requests, draws, strict=True):
            draw.offer(keys, cells, block.values, usable & request.allows(cells, block.values, folds, covers))

    stack.scan(offer, progress)
    return [cell_samples(stack.grid, *draw.result()) for draw in draws]


def _keys(cells: Ints, seed: int) -> NDArray[np.uint64]:
    return scramble(cells, salt=2 * seed + 1)


def _cached(covers: Covers) -> Covers:
    """Compute each answer once, however many draws ask for it."""
    known: dict[tuple[int, ...], Bools] = {}

    def cached(area: CellRuns, reach: Sequence[int]) -> Bools:
        if (key := (id(area), *reach)) not in known:
            known[key] = covers(area, reach)
        return known[key]

    return cached
