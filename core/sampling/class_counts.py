"""The number of cells outside landslides in each class of each factor, by region."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..common.progress import Progress
from ..data.factor_classes import FactorClasses
from ..data.splits import Split
from ..data.survey_effort import SurveyEffort
from ..raster.stack import Block
from .cells import cell_folds
from .study_area import StudyArea


def count_classes(
    study_area: StudyArea,
    factor_classes: Sequence[FactorClasses],
    exactly: Collection[str],
    effort: SurveyEffort,
    split: Split,
    progress: Progress,
) -> list[Ints]:
    """Return each factor's counts by (region, class).

    Those of the factors named in `exactly` come from a pass over every cell, and the others from the surveyed sample.
    """
    grid, surveyed, landslides = study_area.stack.grid, study_area.surveyed, study_area.inventory.area
    factors, regions = [classes.factor for classes in factor_classes], len(split.folds) + 1

    def tally(rows: Iterable[int], values: Floats, counted: Bools, folds: Ints) -> dict[int, Ints]:
        # Cells that do not count go to one further region, which is cheaper than taking them out.
        region = np.where(counted, folds * split.holds_out_ground, regions).astype(np.uint16)
        return {
            row: _by_region(region, regions, factor_classes[row], own) for row, own in zip(rows, values, strict=True)
        }

    exact = [row for row, factor in enumerate(factors) if factor.name in exactly or (exactly and row in effort.rates)]
    others, sample = [row for row in range(len(factors)) if row not in exact], study_area.summary.surveyed_sample
    counted = ~landslides.holds(sample.id, grid) & effort.keeps(sample.id, sample.values)
    estimates = tally(others, sample.values[others], counted, split.folds_at(sample.id, *sample.place))
    scale = study_area.summary.coverage.surveyed / len(sample)
    totals: dict[int, Ints] = {row: np.rint(counts * scale).astype(np.int64) for row, counts in estimates.items()}

    def count(block: Block) -> dict[int, Ints]:
        window, by_row = block.window, dict(zip(exact, block.values, strict=True))
        usable = block.valid & surveyed.covers(window) if surveyed else block.valid
        counted = usable & ~landslides.covers(window) & effort.keeps(grid.cells(window), by_row)
        return tally(exact, block.values, counted, cell_folds(split, grid, window))

    for _, counts in study_area.stack.only([factors[row].name for row in exact]).map(count, progress) if exact else ():
        totals |= {row: totals.get(row, 0) + more.astype(np.int64) for row, more in counts.items()}
    return [totals[row] for row in range(len(factors))]


def _by_region(region: Ints, regions: int, classes: FactorClasses, values: Floats) -> Ints:
    width = classes.size + 1
    counts = np.bincount((region * width + classes.index(values)).ravel(), minlength=(regions + 1) * width)
    return counts.reshape(-1, width)[:regions, :-1]
