"""The interface of a fitted model, as the workflow uses it."""

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:  # The dialogs import this module, and must not wait for NumPy.
    from ..common.arrays import Floats


class Scorer(Protocol):
    """A fitted method. It scores from its record alone, so applying it needs no training library."""

    @property
    def is_index(self) -> bool:
        """Whether scores are on a scale of their own, and not from 0 to 1."""

    @property
    def threshold(self) -> float:
        """The score above which a test calls a sample a landslide. An index has its own found on training samples."""

    @property
    def counts_cells(self) -> bool:
        """Whether a landslide weighs as much as it has sampled cells, and not 1."""

    def score(self, values: "Floats") -> "Floats":
        """Return Float32 scores for values by (factor, cell). Several threads may call this at once."""

    def to_record(self) -> dict[str, Any]:
        """Return the model as JSON data, which `MethodOptions.read` takes back."""
