"""Test several susceptibility rasters on the same samples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..classes.zones import Zoning
from ..decisions.options import MAX_UNNAMED_CLASSES
from ..errors import HeadscarpError
from ..evaluation.significance import Comparison
from ..progress import Progress
from ..raster.band import Band, Raster
from ..raster.factor import Kind
from ..raster.layers import Layers, changed
from ..raster.opening import open_bands
from ..raster.patches import Patches, patch_windows
from ..sampling.inventory import Inventories
from ..sampling.site import Site
from ..settings import MAX_MAPS, Settings
from .rivals import Rival, compare
from .validating import Examination


@dataclass(frozen=True)
class Compared:
    site: Site
    rivals: Sequence[Rival]
    comparison: Comparison | None  # None if a map was trained on the landslides.
    notes: Sequence[str]

    def metrics(self) -> dict[str, Any]:
        return {
            "validation": "independent" if self.comparison else "training",
            "maps": {rival.name: rival.to_record() for rival in self.rivals},
            "ranking": self.comparison and [rival.name for rival in ranked(self.rivals)],
            **(self.comparison.to_record() if self.comparison else {"friedman": None, "pairs": []}),
        }


def ranked(rivals: Sequence[Rival]) -> list[Rival]:
    return sorted(rivals, key=lambda rival: -rival.test.auc if rival.test else 0)


def compare_maps(
    rasters: Sequence[Raster],
    inventories: Inventories,
    names: Sequence[str] = (),
    seed: int = 0,
    progress: Progress | None = None,
) -> Compared:
    """On the finest grid, and the cells that all maps have."""
    progress = progress or Progress()
    examination = Examination.of(Layers(), _named(rasters, names), inventories, seed, progress)
    survey, fifths = examination.site.survey, Zoning(Settings(classification="quantile"), has_test=False)
    rivals = []
    for row, factor in enumerate(survey.factors):
        train, test = examination.skills(row)
        held_out, area = test.sides[0].landslides if test else None, survey.surveyed_sample.values[row]
        rivals.append(Rival.of(factor.name, train, test, fifths, held_out, area, survey.preview.values[row]))
    return Compared(examination.site, rivals, compare({rival.name: rival.test for rival in rivals}), progress.notes)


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
