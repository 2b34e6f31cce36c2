"""Inputs as numbers of one size: quantities from −1 to 1, and each class as 0 or 1."""

from dataclasses import dataclass
from functools import cached_property
from math import asinh
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, finite_numbers, looked_up, weighted_quantiles
from ...settings import MAX_CODES
from .rows import Rows

MOST_CLASSES = 40  # Per input. Rarer classes would add weights, and too little evidence to set them.
TAIL = 0.025  # The share of the weight beyond each end of a range, lest one outlier squeeze all the rest.
QUANTILES = np.linspace(TAIL, 1 - TAIL, 33)
# Skew is the mean distance of the scaled quantiles from even steps: 0.45 if exponential, and 0.85 for exp(3 × normal).
SKEWED = 0.8  # Evening out less than this made the additive model worse on real areas.
SPREADS = 0.25 ** np.arange(1, 13)  # As shares of the range.


class Quantity(NamedTuple):
    """The scaling of a numeric input from its range to −1 to 1.

    It is linear, or with a `spread` it is asinh((value − centre) / spread), which is a logarithm far from the centre.
    """

    low: float
    high: float
    centre: float = 0
    spread: float = 0

    @classmethod
    def from_values(cls, values: Floats, weights: Floats, tail: float) -> "Quantity":
        """Take the range that leaves `tail` of the weight beyond each end, or the whole if that is empty."""
        low, high = weighted_quantiles(values, weights, [tail, 1 - tail]).tolist()
        return cls._between(low, high, values)

    @classmethod
    def unskewed(cls, values: Floats, weights: Floats, most_skew: float) -> "Quantity":
        """Take the range without its tails. If it crowds the values into a sliver, spread them as evenly as can be."""
        quantiles = np.unique(weighted_quantiles(values, weights, QUANTILES))
        linear = cls._between(float(quantiles[0]), float(quantiles[-1]), values)
        if len(quantiles) < len(QUANTILES) / 4 or linear._unevenness(quantiles) < most_skew:
            return linear
        centres, spreads = (linear.low, float(np.median(quantiles)), linear.high), (linear.high - linear.low) * SPREADS
        tried = (linear._replace(centre=centre, spread=spread) for centre in centres for spread in spreads.tolist())
        return min(tried, key=lambda scaling: scaling._unevenness(quantiles))

    @classmethod
    def _between(cls, low: float, high: float, values: Floats) -> "Quantity":
        return cls(low, high) if low < high else cls(float(values.min()), float(values.max()))

    @property
    def size(self) -> int:
        """The number of features, which is always 1."""
        return 1

    def write(self, values: Floats, out: Floats) -> None:
        """Write the scaled values, clipped to −1 to 1, into `out`."""
        low, high = self.low, self.high
        if self.spread:
            low, high = (asinh((end - self.centre) / self.spread) for end in (low, high))
            values = np.arcsinh((values.clip(self.low, self.high) - self.centre) / self.spread)
        np.subtract(values, (low + high) / 2, out=out[0])
        out /= (high - low) / 2 or np.inf
        out.clip(-1, 1, out=out)

    def _unevenness(self, quantiles: Floats) -> float:
        self.write(quantiles, scaled := np.empty((1, len(quantiles))))
        return float(np.abs(scaled - np.linspace(-1, 1, len(quantiles))).mean())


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


class Evidence(NamedTuple):
    """The encoding of a categorical input as one number: half of each class's log odds against the average."""

    codes: list[float]
    evidence: list[float]

    @classmethod
    def from_values(cls, values: Floats, rows: Rows) -> "Evidence":
        """Draw each class towards 0 by as much as chance explains the differences between them (empirical Bayes)."""
        codes, which = np.unique(values, return_inverse=True)
        stable, landslide = rows.class_shares(which)
        shares, noise = (stable + landslide) / 2, sum(1 / count for count in rows.effective_counts())
        signal = (((landslide - stable) ** 2 / shares).sum() - noise * (len(codes) - 1)) / max(
            1 - float(shares @ shares), 1e-9
        )
        prior = noise / max(signal, 1e-9)
        return cls(codes.tolist(), (np.log((landslide + prior) / (stable + prior)) / 2).tolist())

    @property
    def size(self) -> int:
        """The number of features, which is always 1."""
        return 1

    def write(self, values: Floats, out: Floats) -> None:
        """Write each code's evidence into `out`. An unknown code gets 0."""
        out[0] = looked_up(values, self.codes, self.evidence)


Part = Quantity | Classes | Evidence


@dataclass(frozen=True)
class Scaling:
    """The conversion of every input to features."""

    parts: list[Part]  # Per input.

    @classmethod
    def from_rows(
        cls, rows: Rows, is_linear: bool = False, most_skew: float = SKEWED, most_one_hot: int = MAX_CODES
    ) -> "Scaling":
        """Fit the range or the classes of each input.

        A linear scaling neither clips nor bends any value. An input with more than `most_one_hot` classes becomes one
        feature, their evidence.
        """

        def part(values: Floats, is_categorical: bool) -> Part:
            if not is_categorical:
                return (
                    Quantity.from_values(values, rows.weights, 0)
                    if is_linear
                    else Quantity.unskewed(values, rows.weights, most_skew)
                )
            if len(np.unique(values)) > most_one_hot:
                return Evidence.from_values(values, rows)
            return Classes.from_values(values, rows.weights)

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


def _read_part(record: dict[str, Any]) -> Part:
    if "codes" not in record:
        ends = finite_numbers([record["low"], record["high"]], rising=True)
        centre, spread = finite_numbers([record.get("centre", 0), record.get("spread", 0)]).tolist()
        if spread and not (spread > 1e-30 and np.abs(ends - centre).max() < 1e9 * spread):
            raise ValueError("a factor's scaling is impossible")
        return Quantity(float(ends[0]), float(ends[1]), centre, spread)
    if "evidence" in record:
        found = Evidence(
            finite_numbers(record["codes"], rising=True).tolist(), finite_numbers(record["evidence"]).tolist()
        )
        if not 0 < len(found.codes) == len(found.evidence) <= MAX_CODES:
            raise ValueError("the classes do not match their evidence")
        return found
    codes, shares = (finite_numbers(record[key]).tolist() for key in Classes._fields)
    if not 0 < len(codes) == len(shares) <= MOST_CLASSES:
        raise ValueError("the classes do not match their shares")
    return Classes(codes, shares)
