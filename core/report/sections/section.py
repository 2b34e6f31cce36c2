"""The parts of a report that belong to one family of methods. Each registers for its scorer or its predictor."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.assessment import Result


@dataclass(frozen=True)
class Section:
    template: str
    content: Any


@singledispatch
def sections(scorer: object, result: Result, progress: Progress) -> list[Section]:
    return []
