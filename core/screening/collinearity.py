"""Collinearity: how well each factor is predicted by the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from ..data.factor import Kind
from ..data.training import TrainingSet
from ..methods.learning.encoders import RatioEncoder
from ..settings import COLLINEAR_VIF

EXACT = 1e-9  # A tolerance below this is the rounding of Float32 values.


@dataclass(frozen=True)
class Collinearity:
    """The correlations between the factors, and the tolerance of each."""

    names: Sequence[str]
    correlation: Floats
    tolerance: Floats  # 1 − R² of each factor's regression on the others.

    @classmethod
    def from_training(cls, training: TrainingSet) -> "Collinearity":
        """Measure on the training samples. Classes and directions enter through their frequency ratios."""
        values = (training.landslide_samples() + training.stable_samples()).values
        is_quantity = [[factor.kind is Kind.CONTINUOUS] for factor in training.factors]
        columns = np.where(is_quantity, values, RatioEncoder.fit(training)(values)).astype(float)
        return cls.from_columns([factor.name for factor in training.factors], columns)

    @classmethod
    def from_columns(cls, names: Sequence[str], columns: Floats) -> "Collinearity":
        """Measure on values by (factor, sample). A constant factor correlates with no other."""
        centred = (columns - columns.mean(axis=1, keepdims=True)) * (np.ptp(columns, axis=1, keepdims=True) > 0)
        centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), np.finfo(float).tiny)
        correlation = centred @ centred.T
        np.fill_diagonal(correlation, 1)
        # The diagonal of the inverse is the VIF. The floor keeps one exact dependence from spoiling other factors.
        spreads, axes = np.linalg.eigh(correlation)
        tolerance = 1 / (axes**2 / np.maximum(spreads, 1e-14)).sum(axis=1)
        return cls(names, correlation, np.where(tolerance < EXACT, 0, np.minimum(tolerance, 1)))

    def rows(self) -> list[dict[str, object]]:
        """Return each factor's name, variance inflation factor (VIF = 1 / tolerance) and tolerance."""
        pairs = zip(self.names, self.tolerance.tolist(), strict=True)
        return [{"factor": name, "vif": 1 / share if share else np.inf, "tolerance": share} for name, share in pairs]

    @property
    def flagged(self) -> list[str]:
        """The names of the factors whose VIF is above `COLLINEAR_VIF`."""
        return [name for name, share in zip(self.names, self.tolerance, strict=True) if share < 1 / COLLINEAR_VIF]

    def closest(self, row: int) -> tuple[str, float]:
        """Return the name of the other factor that correlates most with this one, and their correlation."""
        other = int(np.argmax(np.abs(self.correlation[row]) - 2 * (np.arange(len(self.names)) == row)))
        return self.names[other], float(self.correlation[row, other])
