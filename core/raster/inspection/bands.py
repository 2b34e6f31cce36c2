"""The look that every band gets before a run: for nodata that its file does not declare, and for its kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...common.parallel import run_jobs
from ...common.progress import Progress
from ...data.factor import Kind
from ...errors import HeadscarpError
from ...geometry.grid import Grid, Window
from ..alignment import Aligned
from ..band import Band
from .borders import Border, EdgePatch, find_sea, suspect_sea
from .elevation import check_heights
from .kinds import check_degrees, recognise_kind
from .nodata_codes import NodataCodes, how_to_keep
from .patches import PATCHES, Overview, Patches, patch_windows

WHOLE_CELLS = 10**8  # Of a larger raster, only the part round the map is looked at.
SPARSE = 0.1  # A factor that is above 0 on less of its raster, where no other layer ends, is so by nature.
PADDED = "round its data, as a raster is that was clipped with no nodata value"
TAKEN_AS = {Kind.CIRCULAR: "a direction (circular)", Kind.CATEGORICAL: "classes (categorical)"}
LEAST_CELLS = 3000  # If the patches show fewer cells of data, they may have missed most of it.


@dataclass(frozen=True)
class DemRules:
    is_unit_chosen: bool
    drops_sea: bool


def inspect(bands: Sequence[Band], grid: Grid, rules: DemRules, progress: Progress) -> list[Band]:
    """The bands as they are to be read. Whatever is decided about one is noted."""
    inspections = [_Inspection(band, grid, rules) for band in bands]
    wanted = [
        one for one in inspections if one.band.is_dem or not (one.band.nodata_is_known and one.band.kind_is_known)
    ]
    run_jobs([one.run for one in wanted], progress)
    for inspection in wanted:
        inspection.compare(wanted)
        for note in inspection.notes:
            progress.note(note)
    return [inspection.band for inspection in inspections]


class _Inspection:
    def __init__(self, band: Band, grid: Grid, rules: DemRules) -> None:
        self.band, self.notes, self._grid, self._rules = band, list[str](), grid, rules
        self._edge: EdgePatch | None = None
        self._waiting: Patches | None = None  # While it is in doubt whether the zeros at the edge are data.

    def run(self, progress: Progress) -> None:
        band, overview = self.band, Overview(self._region())
        patches = Patches.read(band, patch_windows(overview.region, 2 * PATCHES if band.is_dem else PATCHES))
        of_data = _patches_of_data(band, patches, overview)
        if band.nodata_is_known:
            return self._judge_values(of_data)
        codes = NodataCodes.suspected(band, overview.region, of_data)
        cleaned = patches.blanked([codes])
        of_data = cleaned if of_data is patches else of_data.blanked([codes])
        self.band = replace(band, undeclared=[codes], has_border=len(cleaned.ordered) < 0.98 * len(patches.ordered))
        self._find_border(cleaned, of_data, overview)
        if self._edge and self._edge.value == 0 and not band.is_dem:  # In a factor, 0 is often data.
            self._waiting = of_data
            return None
        return self._judge_values(of_data)

    def compare(self, every: Sequence["_Inspection"]) -> None:
        if self._edge and self._waiting:
            own = self.band.raster.uri, self.band.number
            self._judge_zeros(self._edge, [one for one in every if (one.band.raster.uri, one.band.number) != own])
            self._judge_values(self._waiting)

    def _region(self) -> Window:
        whole = self.band.grid.whole
        is_huge = whole.height * whole.width > WHOLE_CELLS
        under = Aligned(self.band, self._grid).source_window(self._grid) if is_huge else None
        return (under and under.overlap(whole)) or whole

    def _find_border(self, patches: Patches, of_data: Patches, overview: Overview) -> None:
        band = self.band
        padding = EdgePatch.suspect(patches, of_data, overview.region)
        sea = suspect_sea(patches, band.scale, band.offset) if band.is_dem and self._rules.drops_sea else None
        if padding is None and sea is None:
            return
        values = overview.read(band)
        if padding and (edge := EdgePatch(*padding, overview, values)).may_be_padding:
            self._edge = edge if edge.leaves_one_area or edge.cuts_through else None
            is_evident = band.is_dem or (edge.value != 0 and edge.is_shaped_as_padding)
            if edge.leaves_one_area and edge.cuts_through and is_evident:
                self._drop(edge.border(), PADDED)
                sea = None if sea == edge.value else sea
        if sea is not None and (border := find_sea(sea, overview, values, of_data.is_whole_numbered)):
            self._drop(border, "and exactly level at its edge, as the sea is")

    def _judge_zeros(self, edge: EdgePatch, others: Sequence["_Inspection"]) -> None:
        """Another layer with one value on the same ground tells the sea or a clip from a lake."""
        band = self.band
        twins = [
            (other.band, other._edge.value == 0)
            for other in others
            if other._edge and other.band.grid.coincides(band.grid) and edge.matches(other._edge)
        ]
        if any(not (is_zero or twin.has_border) for twin, is_zero in twins):
            return None
        if twins:
            return self._drop(edge.border(), f"at its edge, on the same ground as '{twins[0][0].factor.name}' is level")
        if not (edge.leaves_one_area and edge.cuts_through) or (others and edge.data_share < SPARSE):
            return None
        if edge.is_shaped_as_padding or any(other.band.has_border for other in others):
            return self._drop(edge.border(), PADDED)
        raise HeadscarpError(
            f"'{band.factor.name}' is 0 in one stretch at its edge ({edge.border().share:.1%} of its cells), beyond a "
            f"sharp line. If it was clipped there, or that is the sea, set NODATA to '{band.raster.title}: 0'. If "
            f"those zeros are data, set NODATA to '{band.raster.title}: none'."
        )

    def _drop(self, border: Border, how: str) -> None:
        band = self.band
        self.band = replace(band, undeclared=[*band.undeclared, border], has_border=True)
        self.notes.append(
            f"'{band.factor.name}' is {border.value * band.scale + band.offset:.7g} {how}. Those cells "
            f"({border.share:.1%}) are read as nodata. {how_to_keep(band.raster.title)}"
        )

    def _judge_values(self, stored: Patches) -> None:
        """Once all nodata is known."""
        band = self.band
        patches = stored = stored.blanked(band.undeclared[1:])
        if (band.scale, band.offset) != (1, 0):
            patches = Patches(stored.windows, (stored.values.astype(float) * band.scale + band.offset).astype("f4"))
        if band.is_dem:
            self.band = replace(band, is_whole_numbered=stored.is_whole_numbered)
            check_heights(band, patches, self._rules.is_unit_chosen)
        elif not band.kind_is_known:
            kind, sign = recognise_kind(band, patches)
            self.band = replace(band, factor=replace(band.factor, kind=kind), kind_is_known=True)
            if sign:
                self.notes.append(
                    f"'{band.factor.name}' {sign}, so it is taken as {TAKEN_AS[kind]}. If it is a quantity, name it "
                    "in CONTINUOUS."
                )
        if self.band.factor.kind is Kind.CIRCULAR:
            check_degrees(band, patches)


def _patches_of_data(band: Band, patches: Patches, overview: Overview) -> Patches:
    """With more, if these fell on nodata or on one value, as they do where a raster holds only a corridor."""
    ordered = patches.ordered
    usual = float(ordered[len(ordered) // 2]) if len(ordered) else np.nan
    if len(patches.windows) == 1 or len(ordered) - patches.count(usual) >= LEAST_CELLS:
        return patches
    values = overview.read(band)
    windows = overview.windows_at(~np.isnan(values) & (values != usual), patches.windows[0].shape)
    return Patches.read(band, [*patches.windows, *windows])
