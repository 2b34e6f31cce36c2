"""Log odds as a sum of one curve for each input: a straight line, or one that bends at some knots."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...common.arrays import Floats, finite_numbers, logistic
from ..learning.scaling import Scaling

MOST_KNOTS = 20


def terms(scaling: Scaling, knots: Floats, inputs: Floats) -> Floats:
    """Return the features, the row of ones, and then each quantity's bend at each knot, by (term, row)."""
    features = scaling(inputs)
    quantities = features[scaling.quantities]
    # Less some of the line, so that a bend off the middle does not stand in for the slope.
    bends = (np.abs(quantities - knot) + quantities * (np.sign(knot) / 2) for knot in knots.astype(inputs.dtype))
    return np.vstack([features, *bends])


@dataclass(frozen=True)
class Curves:
    """A fitted logistic regression or additive model."""

    scaling: Scaling
    knots: Floats
    weights: Floats  # Per term.

    def predict(self, inputs: Floats) -> Floats:
        """Return 1 / (1 + exp(−Σ weight·term)) for inputs by (input, row). The terms are never all held at once."""
        features, (lines, bends) = self.scaling(inputs), self._by_knot
        log_odds = np.einsum("t,tr->r", lines.astype(inputs.dtype), features)
        quantities = features[self.scaling.quantities] if len(self.knots) else features
        distances = np.empty_like(quantities)
        for knot, weights in zip(self.knots.astype(inputs.dtype), bends.astype(inputs.dtype), strict=True):
            log_odds += np.einsum(
                "t,tr->r", weights, np.abs(np.subtract(quantities, knot, out=distances), out=distances)
            )
        return logistic(log_odds)

    @cached_property
    def _by_knot(self) -> tuple[Floats, Floats]:
        """The weights of the features, with the straight parts of the bends, and those of |quantity − knot|."""
        lines = self.weights[: self.scaling.size + 1].copy()
        bends = self.weights[len(lines) :].reshape(len(self.knots), len(self.scaling.quantities))
        lines[self.scaling.quantities] += np.sign(self.knots) / 2 @ bends
        return lines, bends

    def to_record(self) -> dict[str, Any]:
        """Return the scaling, the knots and the weights as JSON data."""
        return {"scaling": self.scaling.to_record(), "knots": self.knots.tolist(), "weights": self.weights.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Curves":
        """Rebuild the model, and check that it has one weight for each term."""
        scaling = Scaling.from_record(record["scaling"], inputs)
        knots, weights = finite_numbers(record["knots"]), finite_numbers(record["weights"])
        if len(knots) > MOST_KNOTS or len(weights) != scaling.size + 1 + len(knots) * len(scaling.quantities):
            raise ValueError("the weights do not match the factors")
        return cls(scaling, knots, weights)
