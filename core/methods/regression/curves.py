"""Log odds as a sum of one curve for each input: a straight line, or one that bends at some knots."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...common.arrays import Floats, finite_numbers, logistic
from ..learning.scaling import Scaling

MOST_KNOTS = 20


def terms(scaling: Scaling, knots: Floats, inputs: Floats) -> Floats:
    """The features, the row of ones, and then each quantity's bend at each knot, by (term, row)."""
    features = scaling(inputs)
    quantities = features[scaling.quantities]
    # Less some of the line, so that a bend off the middle does not stand in for the slope.
    bends = (np.abs(quantities - knot) + quantities * (np.sign(knot) / 2) for knot in knots.astype(inputs.dtype))
    return np.vstack([features, *bends])


@dataclass(frozen=True)
class Curves:
    scaling: Scaling
    knots: Floats
    weights: Floats  # Per term.

    def predict(self, inputs: Floats) -> Floats:
        return logistic(
            np.einsum("t,tr->r", self.weights.astype(inputs.dtype), terms(self.scaling, self.knots, inputs))
        )

    def to_record(self) -> dict[str, Any]:
        return {"scaling": self.scaling.to_record(), "knots": self.knots.tolist(), "weights": self.weights.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Curves":
        scaling = Scaling.from_record(record["scaling"], inputs)
        knots, weights = finite_numbers(record["knots"]), finite_numbers(record["weights"])
        if len(knots) > MOST_KNOTS or len(weights) != scaling.size + 1 + len(knots) * len(scaling.quantities):
            raise ValueError("the weights do not match the factors")
        return cls(scaling, knots, weights)
