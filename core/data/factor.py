import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from headscarp.core.settings import CONTEXT

FLAT = -1.0  # The direction of level ground.


class Kind(str, Enum):
    CONTINUOUS = "continuous"
    CATEGORICAL = "categorical"
    CIRCULAR = "circular"


@dataclass(frozen=True)
class Factor:
    """What a band means. A survey fills in its range and its class codes."""

    name: str
    kind: Kind = Kind.CONTINUOUS
    labels: Mapping[float, str] = field(default_factory=dict)
    low: float = 0
    high: float = 0
    codes: tuple[float, ...] = ()
    typical_size: float = 0  # The median size of its values that are not 0, if it is known.

    @property
    def is_context(self) -> bool:
        return self.name.rpartition("_")[0] in CONTEXT


def normalised(name: str) -> str:
    """Windows and macOS spell the same accented name with different characters."""
    return unicodedata.normalize("NFKC", name)


def folded(name: str) -> str:
    """For matching names, whatever their case."""
    return normalised(name).casefold()
