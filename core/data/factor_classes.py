"""The classes of one factor: intervals, compass sectors or codes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..common.arrays import Bools, Floats, Ints, count_below
from ..common.text import exact, rounded
from .factor import FLAT, Factor, Kind

SECTORS = ("Flat", "North", "North-east", "East", "South-east", "South", "South-west", "West", "North-west")
SECTOR_EDGES = np.array([FLAT, *np.arange(22.5, 360, 45)], np.float32)


@dataclass(frozen=True)
class FactorClasses:
    """A factor with its division into classes."""

    factor: Factor
    breaks: tuple[float, ...] = ()  # Of a continuous factor.

    @property
    def labels(self) -> list[str]:
        """The name of each class.

        Generated names are plain ASCII, which no spreadsheet takes for a date or a formula.
        """
        if self.factor.kind is Kind.CIRCULAR:
            return list(SECTORS)
        if self.factor.kind is Kind.CATEGORICAL:
            return [self.factor.labels.get(code, exact(code)) for code in self.factor.codes]
        marks = rounded(self.breaks)
        if not marks:
            return ["all"]
        return [f"<= {marks[0]}", *(f"> {low} to {high}" for low, high in pairwise(marks)), f"> {marks[-1]}"]

    @property
    def bounds(self) -> list[dict[str, float | None]]:
        """The exact definition of each class: its code, or the values that it lies above and reaches up to."""
        blank: dict[str, float | None] = {"code": None, "above": None, "up_to": None}
        if self.factor.kind is Kind.CATEGORICAL:
            return [{**blank, "code": float(exact(code))} for code in self.factor.codes]
        if self.factor.kind is Kind.CIRCULAR:
            edges = SECTOR_EDGES[1:].tolist()
            return [blank, *({**blank, "above": low, "up_to": high} for low, high in pairwise([edges[-1], *edges]))]
        marks = [None, *(float(exact(mark)) for mark in self.breaks), None]
        return [{**blank, "above": low, "up_to": high} for low, high in pairwise(marks)]

    @property
    def size(self) -> int:
        """The number of classes."""
        return len(self.labels)

    def index(self, values: Floats) -> Ints:
        """Return each value's class, counted from 0. A code that the factor does not have gets `size`."""
        if self.factor.kind is Kind.CONTINUOUS:
            return count_below(values, np.array(self.breaks, np.float32))
        if self.factor.kind is Kind.CIRCULAR:
            sector = count_below(values, SECTOR_EDGES)
            sector[sector == len(SECTORS)] = SECTORS.index("North")
            return sector
        codes = np.array(self.factor.codes, np.float32)
        index = count_below(values, codes[:-1])
        index[codes.take(index) != values] = len(codes)
        return index

    def lacks(self, codes: Floats) -> Bools:
        """Return whether each of these codes is unknown to the factor."""
        if len(self.factor.codes) > 100:
            return self.index(codes) == len(self.factor.codes)
        lacking = np.ones(codes.shape, bool)
        for code in self.factor.codes:
            lacking &= codes != code
        return lacking
