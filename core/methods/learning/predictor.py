"""What an estimator leaves behind."""

from collections.abc import Callable
from typing import Any, Protocol

from numpy.random import Generator

from ...common.arrays import Floats
from ...common.progress import Progress
from .rows import Rows

LANE = 256  # A map gives its cells in multiples of this.


class Predictor(Protocol):
    """A fitted network, tree or rule base. Its module imports no training library."""

    def predict(self, inputs: Floats) -> Floats:
        """Scores from 0 to 1 for inputs of (input, row). Threads call this at once.

        Maps give Float32 and tables Float64. A class code that training never saw is neutral evidence.
        """

    def to_record(self) -> dict[str, Any]: ...

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Predictor":
        """Raises `ValueError`, `TypeError` or `KeyError` on a record that `to_record` cannot have made."""


Learn = Callable[[Rows, Generator, Progress], Predictor]
