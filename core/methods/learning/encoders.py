"""From factors to the inputs of an estimator. In no encoding is a class code a quantity."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...data.factor import FLAT, Factor, Kind
from ...data.training import TrainingSet
from ..bivariate.weights import FrequencyRatio


class Transform(Enum):
    """What an input holds of its factor. The value is how its name says so."""

    VALUE = "{}"
    CODE = "{} class"
    EASTNESS = "sin({})"
    NORTHNESS = "cos({})"
    RATIO = "FR({})"


class Input(NamedTuple):
    factor: Factor
    row: int  # The factor's position.
    transform: Transform

    @property
    def name(self) -> str:
        return self.transform.value.format(self.factor.name)


@dataclass(frozen=True)
class RawEncoder:
    """Values and codes as they are, and a direction as its sine and cosine. Both are 0 on flat ground."""

    factors: Sequence[Factor]

    name: ClassVar[str] = "raw"
    transforms: ClassVar[dict[Kind, tuple[Transform, ...]]] = {
        Kind.CONTINUOUS: (Transform.VALUE,),
        Kind.CATEGORICAL: (Transform.CODE,),
        Kind.CIRCULAR: (Transform.EASTNESS, Transform.NORTHNESS),
    }

    @classmethod
    def fit(cls, training: TrainingSet) -> "RawEncoder":
        return cls(training.factors)

    @cached_property
    def inputs(self) -> list[Input]:
        return [Input(f, row, transform) for row, f in enumerate(self.factors) for transform in self.transforms[f.kind]]

    def __call__(self, values: Floats) -> Floats:
        encoded = values[[given.row for given in self.inputs]]
        for given, row in zip(self.inputs, encoded, strict=True):
            if given.factor.kind is Kind.CIRCULAR:
                part = np.sin if given.transform is Transform.EASTNESS else np.cos
                row[:] = part(row * np.float32(np.pi / 180)) * (row != FLAT)
        return encoded

    def to_record(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor]) -> "RawEncoder":
        return cls(factors)


@dataclass(frozen=True)
class RatioEncoder:
    """Each factor as the frequency ratio of its class."""

    ratios: FrequencyRatio

    name: ClassVar[str] = "frequency_ratio"

    @classmethod
    def fit(cls, training: TrainingSet) -> "RatioEncoder":
        return cls(FrequencyRatio.from_training(training))

    @cached_property
    def inputs(self) -> list[Input]:
        return [Input(scheme.factor, row, Transform.RATIO) for row, scheme in enumerate(self.ratios.factor_classes)]

    def __call__(self, values: Floats) -> Floats:
        return np.array(list(self.ratios.weights_at(values)))

    def to_record(self) -> dict[str, Any]:
        return self.ratios.to_record()

    @classmethod
    def from_record(cls, record: dict[str, Any], factors: Sequence[Factor]) -> "RatioEncoder":
        return cls(FrequencyRatio.from_record(record, factors))


Encoder = RawEncoder | RatioEncoder
ENCODERS: dict[str, type[Encoder]] = {"raw": RawEncoder, "frequency_ratio": RatioEncoder}
