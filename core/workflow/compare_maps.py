"""Test several susceptibility rasters on the same samples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from ..classes.class_breaks import ClassBreaks
from ..common.progress import Progress
from ..data.factor import Kind
from ..decisions.options import MAX_UNNAMED_CLASSES
from ..errors import HeadscarpError
from ..evaluation.map_summary import MapSummary, compare, ranked
from ..evaluation.significance import SignificanceTests
from ..raster.band import Band, Raster
from ..raster.inspection.patches import Patches, patch_windows
from ..raster.layers import Layers, changed
from ..raster.opening import open_bands
from ..sampling.inventory import Inventories
from ..sampling.study_area import StudyArea
from ..settings import MAX_MAPS, Settings
from .validate import MapValidation


@dataclass(frozen=True)
class MapComparison:
    """The skill of several maps on the same samples, and the tests of their differences."""

    study_area: StudyArea
    summaries: Sequence[MapSummary]
    comparison: SignificanceTests | None  # None if a map was trained on the landslides.
    notes: Sequence[str]

    def metrics(self) -> dict[str, Any]:
        """Return each map's figures, the ranking and the significance tests as plain data."""
        return {
            "validation": "independent" if self.comparison else "training",
            "maps": {own.name: own.to_record() for own in self.summaries},
            "ranking": self.comparison and [own.name for own in ranked(self.summaries)],
            **(self.comparison.to_record() if self.comparison else {"friedman": None, "pairs": []}),
        }


def compare_maps(
    rasters: Sequence[Raster],
    inventories: Inventories,
    names: Sequence[str] = (),
    seed: int = 0,
    progress: Progress | None = None,
) -> MapComparison:
    """Test the maps against one inventory, on the finest of their grids and on the cells that all of them have."""
    progress = progress or Progress()
    validation = MapValidation.sample(Layers(), _named(rasters, names), inventories, seed, progress)
    summary, fifths = validation.study_area.summary, ClassBreaks(Settings(classification="quantile"), has_test=False)
    summaries = []
    for row, factor in enumerate(summary.factors):
        train, test = validation.skills(row)
        held_out, area = test.sides[0].landslides if test else None, summary.surveyed_sample.values[row]
        summaries.append(MapSummary.from_scores(factor.name, itemgetter(row), (train, test), fifths, held_out, area))
    tests = compare({own.name: own.test for own in summaries})
    return MapComparison(validation.study_area, summaries, tests, progress.notes)


def _named(rasters: Sequence[Raster], names: Sequence[str]) -> list[Band]:
    if not 2 <= len(rasters) <= MAX_MAPS:
        raise HeadscarpError(f"INPUTS needs from 2 to {MAX_MAPS} maps, and has {len(rasters)}.")
    if names and not len(names) == len(set(names)) == len(rasters):
        raise HeadscarpError(f"MAP_NAMES needs {len(rasters)} different names, separated by commas, one for each map.")
    titles = [raster.title for raster in rasters]
    if len(set(titles)) < len(titles):
        titles = [f"{title} ({number})" for number, title in enumerate(titles, 1)]
    bands = [open_bands(raster) for raster in rasters]
    if several := [raster.title for raster, found in zip(rasters, bands, strict=True) if len(found) > 1]:
        raise HeadscarpError(f"'{several[0]}' has several bands. Take out the map's with 'Rearrange bands'.")
    return [_as_scores(band, name) for [band], name in zip(bands, names or titles, strict=True)]


def _as_scores(band: Band, name: str) -> Band:
    patches = Patches.read(band, patch_windows(band.grid.whole))
    has_few_codes = len(patches.distinct) <= MAX_UNNAMED_CLASSES and patches.is_whole_numbered
    is_ranked = band.factor.kind is Kind.CATEGORICAL or has_few_codes
    return replace(changed(band, name, Kind.CONTINUOUS), is_ranked=is_ranked)
