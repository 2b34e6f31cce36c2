"""Every default and limit, written once. The dialogs read them at load, so nothing heavy is imported."""

from dataclasses import dataclass, field, fields
from typing import Any

from .errors import HeadscarpError

MAX_CELLS = 10**10
MAX_SIDE = 10**6
MAX_FACTORS = 200
MAX_CODES = 1000
MAX_CLASSES = 100
MAX_LANDSLIDE_CELLS = 20_000_000
MAX_NON_LANDSLIDES = 2_000_000
MAX_MODEL_BYTES = 100_000_000

TEST_DRAWS = 1000  # Non-landslide cells per test region.
TRAINING_DRAWS = 5000  # Non-landslide cells, unless a ratio is given.
LANDSLIDE_SHARES = (2, 5, 13, 25, 55)  # Percent of held-out landslides, from very low to very high.
SLOPING_DEGREES = 5

CUTS = ("natural_breaks", "geometric", "quantile", "equal")


def number(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def choice(default: str, options: tuple[str, ...]) -> Any:
    return field(default=default, metadata={"options": options})


@dataclass(frozen=True)
class Checked:
    """Settings that refuse values outside their range. A field is the parameter of its name in capitals."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value = setting.name.upper(), getattr(self, setting.name)
            if (options := setting.metadata.get("options")) and value not in options:
                raise HeadscarpError(f"{name} is '{value}'. Choose one of: {', '.join(options)}.")
            if (limits := setting.metadata.get("range")) and not limits[0] <= value <= limits[1]:
                raise HeadscarpError(f"{name} is {value}. Choose a value from {limits[0]} to {limits[1]}.")


@dataclass(frozen=True)
class Settings(Checked):
    """How samples are drawn, how a model is tested and how values are cut into classes."""

    validation: str = choice("spatial", ("spatial", "random", "none"))
    folds: int = number(5, 2, 20)
    test_share: float = number(30.0, 1, 90)
    seed: int = number(0, 0, 2**31 - 1)
    sampling: str = choice("auto", ("auto", "centre", "highest", "all"))
    non_landslide_ratio: float = number(0.0, 0, 1000)
    buffer: float = number(0.0, 0, 100_000)
    encoding: str = choice("auto", ("auto", "raw", "frequency_ratio"))
    factor_classification: str = choice("quantile", CUTS)
    factor_classes: int = number(5, 2, MAX_CLASSES)
    factor_breaks: str = ""
    classification: str = choice("natural_breaks", (*CUTS, "manual", "landslide_share"))
    class_count: int = number(5, 2, MAX_CLASSES)
    breaks: str = ""


@dataclass(frozen=True)
class ExampleSettings(Checked):
    size: int = number(400, 50, 10_000)
    seed: int = number(0, 0, 2**31 - 1)
