"""The parts of a report that belong to one family of methods, whose `report.py` registers them."""

from dataclasses import dataclass
from functools import singledispatch
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules

from ... import methods
from ...common.progress import Progress
from ...evaluation.assessment import Assessment


@dataclass(frozen=True)
class Section:
    """A template, and what it shows."""

    template: str
    content: object


@singledispatch
def sections(fitted: object, result: Assessment, progress: Progress) -> list[Section]:
    """Make the sections of a scorer or of a predictor. One that has registered none gets none."""
    return []


def method_sections(result: Assessment, progress: Progress) -> list[Section]:
    """Make the sections of the result's method, whichever family it is of."""
    for family in iter_modules(methods.__path__, f"{methods.__name__}."):
        if family.ispkg and find_spec(f"{family.name}.report"):
            import_module(f"{family.name}.report")
    return sections(result.scorer, result, progress)
