"""What the workflow asks of a method."""

from collections.abc import Sequence
from typing import Any, Protocol

from headscarp.core.common.arrays import Floats
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor
from headscarp.core.data.training import TrainingSet
from headscarp.core.methods.method import ConfiguredMethod, Method


class Scorer(Protocol):
    """A fitted method. It scores from its record alone, so applying it needs no training library."""

    @property
    def is_index(self) -> bool:
        """Whether scores are on a scale of their own, and not from 0 to 1."""

    @property
    def counts_cells(self) -> bool:
        """Whether a landslide weighs as much as it has sampled cells, and not 1."""

    @classmethod
    def fit(cls, training: TrainingSet, configured: ConfiguredMethod, progress: Progress) -> "Scorer": ...

    def score(self, values: Floats) -> Floats:
        """Float32 scores for values of (factor, cell). Threads call this at once."""

    def to_record(self) -> dict[str, Any]: ...

    @classmethod
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor], method: Method) -> "Scorer":
        """Raises `ValueError`, `TypeError` or `KeyError` on a record that `to_record` cannot have made."""
