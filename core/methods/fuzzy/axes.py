"""The axis, from 0 to 1, on which an input's fuzzy sets lie."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...common.arrays import Floats, finite_numbers, looked_up
from ...settings import MAX_CODES
from ..learning.rows import Rows
from ..learning.scaling import Quantity

TAIL = 0.01  # The weight beyond each end of an axis. Outliers would crowd all other values together.
PRIOR_WEIGHT = 2  # Of average ground, added to each class so that a small one stays near neutral.


@dataclass(frozen=True)
class Axis:
    """The linear map from an input's values to places from 0 to 1.

    Values beyond an end count as that end. A class lies at its evidence, which is its log odds against the average.
    """

    low: float
    high: float
    codes: tuple[float, ...] = ()
    evidence: tuple[float, ...] = ()

    @classmethod
    def from_column(cls, rows: Rows, column: int) -> "Axis":
        """Fit the axis of one input, with `TAIL` of the weight beyond each end."""
        values, axis = rows.inputs[column], cls(0, 0)
        if rows.is_categorical[column]:
            codes, index = np.unique(values, return_inverse=True)
            prior = PRIOR_WEIGHT / rows.weights.sum()
            stable, landslide = (shares + prior for shares in rows.class_shares(index))
            evidence = np.log(landslide / stable)
            values, axis = evidence[index], cls(0, 0, tuple(codes.tolist()), tuple(evidence.tolist()))
        low, high, *_ = Quantity.from_values(values, rows.weights, TAIL)
        return replace(axis, low=low, high=high)

    def place(self, values: Floats) -> Floats:
        """Return the place of each value, (value − low) / (high − low). An unseen class has an evidence of 0."""
        if self.codes:
            values = looked_up(values, self.codes, self.evidence)
        low, high = np.array([self.low, self.high], values.dtype)
        return ((values.clip(low, high) - low) / (high - low or 1)).astype(np.float32, copy=False)

    def value(self, place: Any) -> Any:
        """Return the value, or for classes the evidence, at a place on the axis."""
        return self.low + place * (self.high - self.low)

    def to_record(self) -> dict[str, Any]:
        """Return the range, the codes and their evidence as JSON data."""
        return {"range": [self.low, self.high], "codes": list(self.codes), "evidence": list(self.evidence)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Axis":
        """Rebuild the axis, and check that every code has its evidence."""
        if not len(record["codes"]) == len(record["evidence"]) <= MAX_CODES:
            raise ValueError("a factor's classes do not match their evidence")
        low, high = finite_numbers(record["range"], rising=True).tolist()
        codes, evidence = finite_numbers(record["codes"], rising=True), finite_numbers(record["evidence"])
        return cls(low, high, tuple(codes.tolist()), tuple(evidence.tolist()))
