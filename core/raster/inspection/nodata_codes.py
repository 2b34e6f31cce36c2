"""Codes for "no value" that a layer does not declare, such as −9999. They are known by lying apart from its values."""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Floats
from ...common.text import exact
from ...data.factor import FLAT, Kind
from ...errors import HeadscarpError
from ...geometry.grid import Window
from ..band import Band, extremes
from .patches import Patches, beside, median_or, scan

FEW_VALUES = 100  # With no more than this, a layer may be classes, whose codes can lie far apart by right.
TAIL = 10  # The outermost distinct values, which show how fast a layer's values thin out.
MOST_CODES = 8  # Side by side at one end, as in MODIS products.
WALL = 10  # Usual steps between cells. Zeros in a DEM that lie so far below the ground round them are voids.
BEYOND_SHARE = 0.1  # Of the cells, from which a code beside the highest values may stand for all higher ones.
TYPE_LIMITS = {
    float(np.float32(limit))  # As values are read.
    for bits in (8, 16, 32)
    for limit in (2**bits - 1, 2 ** (bits - 1) - 1, -(2 ** (bits - 1)), 1 - 2 ** (bits - 1))
}

_scanning = threading.Lock()


def is_marker(value: float) -> bool:
    """Return whether a number is a usual code: all nines, or the limit of an integer type."""
    return value in TYPE_LIMITS or bool(re.fullmatch(r"-?99+(\.9+)?", exact(value)))


@dataclass(frozen=True)
class CodeRule:
    """A rule that judges the outermost values of a layer by their gap to the others."""

    step: float  # The usual difference between neighbouring cells, or between neighbouring codes of classes.
    zero_is_usual: bool = True
    least_others: int = 3  # Distinct values that it takes to call a number far from them, if it is no marker.
    named: Collection[float] = ()  # Classes that the file names are never nodata.
    minus_one_is_usual: bool = False  # As it is in a direction, or among classes.

    def codes_among(self, distinct: Floats) -> set[float]:
        """Find the codes among a layer's rising, distinct values. Each that is found may uncover another."""
        rest = distinct
        while True:
            low = self._outermost(rest)
            high = self._outermost(rest[low:][::-1])
            if not low + high:
                return {*distinct[distinct < rest[0]].tolist(), *distinct[distinct > rest[-1]].tolist()}
            rest = rest[low : len(rest) - high]

    def may_be_code(self, value: float, low: float, high: float) -> bool:
        """Return whether the value could be a code of a layer that holds values from `low` to `high`."""
        gap = max(low - value, value - high)
        is_far = gap > high - low and _is_round(value)
        is_below = self._is_flag(value, low) or self._is_below_zero(value, low, high - low)
        return gap > 0 and (is_far or is_marker(value) or is_below)

    def _outermost(self, values: Floats) -> int:
        """How many of the first values are codes. They rise or fall from there."""
        if len(values) < 2 or (first := float(values[0])) in self.named:
            return 0
        gap, is_few = abs(float(values[1]) - first), len(values) <= FEW_VALUES
        # The far end may have codes too, which would make the span of the real values look larger.
        farthest = float(values[-1 if is_few else -1 - MOST_CODES])
        if is_marker(first) and (first < 0 <= values[1] or (len(values) > 2 and gap > 3 * self.step)):
            return 1
        if len(values) > 3 and self._is_flag(first, values[1]) and values[:3].tolist() != [-1, 0, 1]:
            return 1
        if len(values) > 2 and first < values[1] and self._is_below_zero(first, values[1], farthest - values[1]):
            return 1
        for count in range(1, min(MOST_CODES, len(values) - self.least_others, len(values) // 3) + 1):
            code, nearest, further = values.take([count - 1, count, count + TAIL], mode="clip").tolist()
            if not _is_round(code) or code in self.named or (code == 0 and self.zero_is_usual):
                break
            # In a long tail, such as that of a catchment area, the next values lie far apart too.
            if abs(code - nearest) > max(abs(farthest - nearest), (30 if is_few else 10) * abs(further - nearest)):
                return count
        return 0

    def _is_flag(self, value: float, lowest: float) -> bool:
        """Where nothing else is negative, −1, −9 and −9.9 need no gap."""
        pattern = r"-9(\.9+)?" if self.minus_one_is_usual else r"-9(\.9+)?|-1"
        return value < 0 <= lowest and bool(re.fullmatch(pattern, exact(value)))

    def _is_below_zero(self, value: float, lowest: float, span: float) -> bool:
        """A lone negative value, or a 0, that lies well below a layer of positive values."""
        is_alone = value < 0 <= lowest or (value == 0 and not self.zero_is_usual)
        return is_alone and _is_round(value) and lowest - value > max(10 * self.step, span / 10)


@dataclass
class NodataCodes:
    """The codes of one band. Most bands have none, so it is read in full only once a window shows a suspect."""

    band: Band
    region: Window
    rule: CodeRule
    seen: Floats  # Distinct real values of the patches: at least the outermost.
    evident: set[float]
    wall: float = 0  # Of voids, while no 0 of a DEM has been seen beside its ground.
    _all: set[float] | None = None

    @classmethod
    def suspected(cls, band: Band, region: Window, patches: Patches) -> "NodataCodes":
        """Fit the rule to the band's patches, and find the codes that are evident in them."""
        distinct, zeros = patches.distinct, patches.count(0)
        is_few = len(distinct) <= FEW_VALUES
        if is_few:
            step = median_or(np.diff(distinct[[not is_marker(value) for value in distinct.tolist()]]), 1)
        else:
            step = patches.step
        zero_is_usual = is_few or 2 * zeros > len(patches.ordered)
        named = [FLAT] if band.factor.kind is Kind.CIRCULAR else list(band.factor.labels)
        rule = CodeRule(step, zero_is_usual, named=named, minus_one_is_usual=True)
        ends = np.delete(distinct, slice(FEW_VALUES, -FEW_VALUES))
        codes = rule.codes_among(ends) if len(ends) else set()
        if not (is_few or band.factor.kind is Kind.CIRCULAR or _ends_at_north(np.setdiff1d(ends, list(codes)))):
            codes = (rule := replace(rule, minus_one_is_usual=False)).codes_among(ends)
        evident, wall = set(filter(is_marker, codes)), WALL * patches.step * band.is_dem
        if wall and zeros and len(shore := beside(patches.values, 0)):
            evident, wall = evident | _voids(shore, wall), 0
        seen = ends[~np.isin(ends, [*codes, *evident])]
        if codes and not band.is_dem:
            _check_beyond(band, patches, max(codes), seen)
        return cls(band, region, rule, seen, evident, wall)

    def blank(self, values: Floats, window: Window, least: float, most: float) -> None:
        """Set the codes in a window of stored values to NaN, after a full scan if one is in doubt."""
        low, high = self.seen[[0, -1]].tolist() if len(self.seen) else (np.inf, -np.inf)
        if self.wall and least <= 0 <= most and (values == 0).any():
            with _scanning:
                if self.wall:
                    shore = np.concatenate([beside(own, 0) for _, own in scan(self.band, self.region)])
                    self.evident, self.wall = self.evident | _voids(shore, self.wall), 0
        if self._remove(self.evident, values, least, most):
            least, most = extremes(values)
        if self.rule.may_be_code(least, low, high) or self.rule.may_be_code(most, low, high):
            with _scanning:
                self._all = self._scan(low, high) if self._all is None else self._all
            self._remove(self._all, values, least, most)

    def _remove(self, codes: set[float], values: Floats, least: float, most: float) -> bool:
        present = {code for code in codes if least <= code <= most and (values == code).any()}
        for code in present:
            values[values == code] = np.nan
        self.band.codes_found.update(present)
        return bool(present)

    def _scan(self, low: float, high: float) -> set[float]:
        ends = self.seen
        for _, values in scan(self.band, self.region):
            ends = np.delete(np.union1d(ends, values[(values < low) | (values > high)]), slice(FEW_VALUES, -FEW_VALUES))
        codes = self.rule.codes_among(ends) if len(ends) else set()
        return {code for code in codes if self.rule.may_be_code(code, low, high)}


def check_minus_one(band: Band, patches: Patches) -> None:
    """Ask about a lone −1 among whole numbers that do not lead down to it. It may be a class, such as flat ground."""
    distinct = patches.distinct
    if len(distinct) < 4 or distinct[0] != FLAT or distinct[1] < 0 or FLAT in band.factor.labels:
        return
    is_class = band.factor.kind is Kind.CATEGORICAL
    is_apart = distinct[1] > 0 if is_class else median_or(beside(patches.values, FLAT), 0) > 3 * patches.step
    if is_apart and not _ends_at_north(distinct):
        raise ask_about(band, FLAT, "in places, and holds no other negative value", "that stands for no value")


def ask_about(band: Band, stored: float, where: str, if_nodata: str) -> HeadscarpError:
    """Return the error for a value that may be data or nodata, with the setting for each."""
    value, layer = f"{stored * band.scale + band.offset:.7g}", band.raster.title
    return HeadscarpError(
        f"'{band.factor.name}' is {value} {where}. If {if_nodata}, set NODATA to '{layer}: {value}'. If those cells "
        f"are data, set NODATA to '{layer}: none'."
    )


def codes_note(band: Band) -> str:
    """Return the note that names the codes that were found in a band."""
    codes = " and ".join(map(exact, sorted(band.codes_found)))
    return (
        f"'{band.factor.name}' holds {codes}, far from its other values. Those cells are read as nodata. "
        + how_to_keep(band.raster.title)
    )


def how_to_keep(layer: str) -> str:
    """Return the sentence that says how to turn these rules off for a layer."""
    return f"To keep them as data, set NODATA to '{layer}: none'."


def _check_beyond(band: Band, patches: Patches, code: float, others: Floats) -> None:
    """Nodata meets all sorts of values. The ground beyond the last buffer meets only the highest."""
    if len(others) > 2 and code > others[-1] and patches.count(code) > BEYOND_SHARE * len(patches.ordered):
        met, data = beside(patches.values, code), patches.ordered[patches.ordered <= others[-1]]
        if len(met) and np.quantile(met, 0.05) >= np.quantile(data, 0.8) > np.quantile(data, 0.2):
            where = "only next to its highest other values, so it may stand for all that lies beyond them"
            raise ask_about(band, code, where, "it stands for no value")


def _voids(shore: Floats, wall: float) -> set[float]:
    return {0.0} if len(shore) and np.quantile(np.abs(shore), 0.1) > wall else set()


def _ends_at_north(distinct: Floats) -> bool:
    return bool(len(distinct) and 315 <= distinct[-1] <= 360)


def _is_round(value: float) -> bool:
    """A code is typed, so it has few digits. A measurement far out in a tail has as many as its type holds."""
    return len(exact(value).replace(".", "").strip("-0")) <= 5 or is_marker(value)
