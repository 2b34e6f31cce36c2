"""The types of a learning function, and of the predictor that it returns."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from ...common.progress import Progress

if TYPE_CHECKING:  # The dialogs import this module, and must not wait for NumPy.
    from numpy.random import Generator

    from ...common.arrays import Floats
    from .rows import Rows

LANE = 256  # A map gives its cells in multiples of this.


class Predictor(Protocol):
    """A fitted network, tree or rule base. Its module imports no training library."""

    def predict(self, inputs: "Floats") -> "Floats":
        """Return scores from 0 to 1 for inputs by (input, row). Several threads may call this at once.

        Maps give Float32 and tables Float64. A class code that training never saw is neutral evidence.
        """

    def to_record(self) -> dict[str, Any]:
        """Return the predictor as JSON data, which `from_record` takes back."""

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Predictor":
        """Rebuild a predictor of so many inputs. A damaged record raises `ValueError`, `TypeError` or `KeyError`."""


Learn = Callable[["Rows", "Generator", Progress], Predictor]
