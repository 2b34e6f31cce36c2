"""The second pass over the factors: class counts by region, and draws of stable ground."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Bools, Ints, scramble
from ..common.progress import Progress
from ..data.factor_classes import FactorClasses
from ..data.samples import Samples
from ..data.splits import Split
from ..data.survey_effort import SurveyEffort
from ..geometry.cell_runs import CellRuns
from ..geometry.grid import Grid, Window
from ..raster.picking import RandomSample
from ..raster.stack import Block, Stack
from ..terrain.focal import disc_reach
from .cells import cell_folds, cell_samples

TOUCHING = (1, 1)  # As a reach: the eight neighbours of a cell.
NO_GAP = (0,)


@dataclass(frozen=True)
class NonLandslideDraw:
    """Stable cells to draw: how many, from where, and away from what."""

    size: int
    effort: SurveyEffort
    avoid: Sequence[CellRuns]
    reach: Sequence[int] = NO_GAP
    ground: CellRuns | None = None
    fold: int | None = None


def buffer_reach(metres: float, grid: Grid) -> Sequence[int]:
    """Return how many columns a buffer reaches, for each number of rows away from a cell.

    It is a cell wider than asked, as a landslide may end anywhere in a cell.
    """
    if not metres:
        return TOUCHING
    return disc_reach(metres + np.hypot(*grid.cell_metres), grid.cell_metres)[: grid.height]


def count_and_draw(
    stack: Stack,
    surveyed: CellRuns | None,
    landslides: CellRuns,
    effort: SurveyEffort,
    factor_classes: Sequence[FactorClasses],
    split: Split,
    requests: Sequence[NonLandslideDraw],
    seed: int,
    progress: Progress,
) -> tuple[list[Ints], list[Samples]]:
    """Return each factor's counts of cells outside landslides by (region, class), and each request's samples."""
    grid = stack.grid
    regions = len(split.folds) + 1
    sizes = [classes.size for classes in factor_classes]
    draws = [RandomSample(request.size, len(factor_classes)) for request in requests]
    efforts = {id(own): own for own in (effort, *(request.effort for request in requests))}

    def count(block: Block) -> list[Ints]:
        usable = block.valid & surveyed.covers(block.window) if surveyed else block.valid
        fold = cell_folds(split, grid, block.window)
        cells = grid.cells(block.window)
        keys = scramble(cells, salt=2 * seed + 1)
        covers, kept = _Covers(block.window), {key: own.keeps(cells, block.values) for key, own in efforts.items()}
        for request, draw in zip(requests, draws, strict=True):
            wanted = usable if request.fold is None else usable & (fold == request.fold)
            wanted = wanted & kept[id(request.effort)] if request.effort.rates else wanted
            for area in request.avoid:
                wanted = wanted & ~covers(area, request.reach)
            draw.offer(keys, cells, block.values, wanted & covers(request.ground) if request.ground else wanted)
        # Cells that do not count go to one further region, which is cheaper than taking them out.
        counted = usable & ~covers(landslides) & kept[id(effort)]
        region = np.where(counted, fold * split.holds_out_ground, regions).astype(np.uint16)
        return [
            _tally(region, classes.index(values), regions + 1, size + 1)[:regions, :size]
            for classes, size, values in zip(factor_classes, sizes, block.values, strict=True)
        ]

    totals: list[Ints] = [np.zeros((regions, size), np.int64) for size in sizes]
    for _, counts in stack.map(count, progress):
        totals = [total + more for total, more in zip(totals, counts, strict=True)]
    drawn = [cell_samples(grid, *draw.result()) for draw in draws]
    return totals, [replace(samples, fold=split.folds_at(samples.id, *samples.place).astype(int)) for samples in drawn]


def _tally(rows: Ints, columns: Ints, height: int, width: int) -> Ints:
    return np.bincount((rows * width + columns).ravel(), minlength=height * width).reshape(height, width)


class _Covers:
    """A cache of `CellRuns.covers` on one window, so that each is computed once however many requests ask."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._known: dict[tuple[int, ...], Bools] = {}

    def __call__(self, area: CellRuns, reach: Sequence[int] = NO_GAP) -> Bools:
        key = (id(area), *reach)
        if key not in self._known:
            self._known[key] = area.covers(self._window, reach)
        return self._known[key]
