"""Codes for "no value" that a layer does not declare, such as −9999. They are known by lying apart from its values."""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats
from ...geometry.grid import Window
from ..band import Band, extremes
from .patches import Patches, median_or, scan

FEW_VALUES = 100  # With no more than this, a layer may be classes, whose codes can lie far apart by right.
TAIL = 10  # The outermost distinct values, which show how fast a layer's values thin out.
MOST_CODES = 8  # Side by side at one end, as in MODIS products.
TYPE_LIMITS = {
    float(np.float32(limit))  # As values are read.
    for bits in (8, 16, 32)
    for limit in (2**bits - 1, 2 ** (bits - 1) - 1, -(2 ** (bits - 1)), 1 - 2 ** (bits - 1))
}

_scanning = threading.Lock()


def is_marker(value: float) -> bool:
    """Whether it is a number that people and programs pick as a code: all nines, or the limit of an integer type."""
    return value in TYPE_LIMITS or bool(re.fullmatch(r"-?99+(\.9+)?", _digits(value)))


@dataclass(frozen=True)
class CodeRule:
    """Judges the outermost values of a layer by their gap to the others."""

    step: float  # The usual difference between neighbouring cells, or between neighbouring codes of classes.
    zero_is_usual: bool = True
    least_others: int = 3  # Distinct values that it takes to call a number far from them, if it is no marker.
    named: Collection[float] = ()  # Classes that the file names are never nodata.

    def codes_among(self, distinct: Floats) -> set[float]:
        """Of the layer's distinct values, rising. Each code that is found may uncover another."""
        rest = distinct
        while True:
            low = self._outermost(rest)
            high = self._outermost(rest[low:][::-1])
            if not low + high:
                return {*distinct[distinct < rest[0]].tolist(), *distinct[distinct > rest[-1]].tolist()}
            rest = rest[low : len(rest) - high]

    def may_be_code(self, value: float, low: float, high: float) -> bool:
        """Whether the value could be a code of a layer that is known to hold values from `low` to `high`."""
        gap = max(low - value, value - high)
        is_far = gap > high - low and _is_round(value)
        return gap > 0 and (is_far or is_marker(value) or self._is_below_zero(value, low, high - low))

    def _outermost(self, values: Floats) -> int:
        """How many of the first values are codes. They rise or fall from there."""
        if len(values) < 2 or (first := float(values[0])) in self.named:
            return 0
        gap, is_few = abs(float(values[1]) - first), len(values) <= FEW_VALUES
        # The far end may have codes too, which would make the span of the real values look larger.
        farthest = float(values[-1 if is_few else -1 - MOST_CODES])
        if is_marker(first) and (first < 0 <= values[1] or (len(values) > 2 and gap > 3 * self.step)):
            return 1
        if len(values) > 2 and first < values[1] and self._is_below_zero(first, values[1], farthest - values[1]):
            return 1
        for count in range(1, min(MOST_CODES, len(values) - self.least_others, len(values) // 3) + 1):
            code, nearest, further = (
                float(values[min(at, len(values) - 1)]) for at in (count - 1, count, count + TAIL)
            )
            if not _is_round(code) or code in self.named or (code == 0 and self.zero_is_usual):
                break
            # In a long tail, such as that of a catchment area, the next values lie far apart too.
            if abs(code - nearest) > max(abs(farthest - nearest), (30 if is_few else 10) * abs(further - nearest)):
                return count
        return 0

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
    _all: set[float] | None = None

    @classmethod
    def suspected(cls, band: Band, region: Window, patches: Patches) -> "NodataCodes":
        distinct, zeros = patches.distinct, patches.count(0)
        if len(distinct) <= FEW_VALUES:
            step = median_or(np.diff(distinct[[not is_marker(value) for value in distinct.tolist()]]), 1)
        else:
            differences = np.abs(np.subtract(*patches.pairs()))
            step = median_or(differences[differences > 0], 0)
        rule = CodeRule(step, len(distinct) <= FEW_VALUES or 2 * zeros > len(patches.ordered), named=band.factor.labels)
        ends = np.delete(distinct, slice(FEW_VALUES, -FEW_VALUES))
        codes = rule.codes_among(ends) if len(ends) else set()
        return cls(band, region, rule, ends[~np.isin(ends, list(codes))], set(filter(is_marker, codes)))

    def blank(self, values: Floats, window: Window, least: float, most: float) -> None:
        low, high = self.seen[[0, -1]].tolist() if len(self.seen) else (np.inf, -np.inf)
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


def codes_note(band: Band) -> str:
    codes = " and ".join(map(_digits, sorted(band.codes_found)))
    return (
        f"'{band.factor.name}' holds {codes}, far from its other values. Those cells are read as nodata. "
        + how_to_keep(band.raster.title)
    )


def how_to_keep(layer: str) -> str:
    return f"To keep them as data, set NODATA to '{layer}: none'."


def _digits(value: float) -> str:
    return np.format_float_positional(np.float32(value), trim="-")


def _is_round(value: float) -> bool:
    """A code is typed, so it has few digits. A measurement far out in a tail has as many as its type holds."""
    return len(_digits(value).replace(".", "").strip("-0")) <= 5 or is_marker(value)
