"""Inputs as numbers of one size: quantities from −1 to 1, and each class as 0 or 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, finite_numbers, weighted_quantiles
from .rows import Rows

MOST_CLASSES = 40  # Per input. Rarer classes would add weights, and too little evidence to set them.
TAIL = 0.025  # The share of the weight beyond each end of a range, lest one outlier squeeze all the rest.


class Quantity(NamedTuple):
    """The scaling of a numeric input from its range to −1 to 1."""

    low: float
    high: float

    @classmethod
    def from_values(cls, values: Floats, weights: Floats, tail: float) -> "Quantity":
        """Take the range that leaves `tail` of the weight beyond each end, or the whole if that is empty."""
        low, high = weighted_quantiles(values, weights, [tail, 1 - tail]).tolist()
        return cls(low, high) if low < high else cls(float(values.min()), float(values.max()))

    @property
    def size(self) -> int:
        """The number of features, which is always 1."""
        return 1

    def write(self, values: Floats, out: Floats) -> None:
        """Write (2·value − low − high) / (high − low), clipped to −1 to 1, into `out`."""
        np.subtract(values, (self.low + self.high) / 2, out=out[0])
        out /= (self.high - self.low) / 2 or np.inf
        out.clip(-1, 1, out=out)


class Classes(NamedTuple):
    """The one-hot encoding of a categorical input."""

    codes: list[float]
    shares: list[float]  # Of the training weight. They stand in for a class that training never saw.

    @classmethod
    def from_values(cls, values: Floats, weights: Floats) -> "Classes":
        """Keep the codes with the most weight, up to `MOST_CLASSES` of them."""
        codes, which = np.unique(values, return_inverse=True)
        totals = np.bincount(which, weights)
        kept = np.sort(np.argsort(-totals, kind="stable")[:MOST_CLASSES])
        return cls(codes[kept].tolist(), (totals[kept] / totals[kept].sum()).tolist())

    @property
    def size(self) -> int:
        """The number of features, one for each code."""
        return len(self.codes)

    def write(self, values: Floats, out: Floats) -> None:
        """Write a row of 0 and 1 for each code into `out`. An unknown code gets the classes' shares."""
        matches = values == np.array(self.codes, values.dtype)[:, None]
        out[:] = matches
        if not (known := matches.any(axis=0)).all():
            out[:, ~known] = np.array(self.shares)[:, None]


@dataclass(frozen=True)
class Scaling:
    """The conversion of every input to features."""

    parts: list[Quantity | Classes]  # Per input.

    @classmethod
    def from_rows(cls, rows: Rows, tail: float = TAIL) -> "Scaling":
        """Fit the range or the classes of each input."""

        def part(values: Floats, is_categorical: bool) -> Quantity | Classes:
            if is_categorical:
                return Classes.from_values(values, rows.weights)
            return Quantity.from_values(values, rows.weights, tail)

        return cls(list(map(part, rows.inputs, rows.is_categorical)))

    @property
    def size(self) -> int:
        """The number of features, without the row of ones."""
        return sum(part.size for part in self.parts)

    @cached_property
    def inputs(self) -> Ints:
        """The input that each feature comes from."""
        return np.repeat(np.arange(len(self.parts)), [part.size for part in self.parts])

    @cached_property
    def quantities(self) -> Ints:
        """The positions of the features that are not classes."""
        return np.flatnonzero([isinstance(self.parts[number], Quantity) for number in self.inputs])

    def __call__(self, inputs: Floats) -> Floats:
        """Return the features by (feature, row), and a last row of ones for the biases."""
        features, start = np.empty((self.size + 1, inputs.shape[1]), inputs.dtype), 0
        for part, values in zip(self.parts, inputs, strict=True):
            part.write(values, features[start : start + part.size])
            start += part.size
        features[-1] = 1
        return features

    def to_record(self) -> list[dict[str, Any]]:
        """Return each input's range or classes as JSON data."""
        return [part._asdict() for part in self.parts]

    @classmethod
    def from_record(cls, record: list[dict[str, Any]], inputs: int) -> "Scaling":
        """Rebuild the scaling, and check that it has one part for each input."""
        if len(record) != inputs:
            raise ValueError("the scaling does not match the factors")
        return cls([_read_part(part) for part in record])


def _read_part(record: dict[str, Any]) -> Quantity | Classes:
    if "codes" not in record:
        return Quantity(*finite_numbers([record["low"], record["high"]], rising=True).tolist())
    codes, shares = (finite_numbers(record[key]).tolist() for key in Classes._fields)
    if not 0 < len(codes) == len(shares) <= MOST_CLASSES:
        raise ValueError("the classes do not match their shares")
    return Classes(codes, shares)
