"""Rules in words, with the factors' own units and class names."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, groupby
from math import ceil, log10
from typing import NamedTuple, cast

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.text import rounded
from ...data.factor import FLAT, Kind
from ...data.factor_classes import FactorClasses
from ..learning.encoders import Encoder, RatioEncoder, RawEncoder, Transform
from ..learning.pipeline import CHUNK, FittedPipeline
from ..scorer import Scorer
from .options import SET_NAMES
from .rules import Rule, RuleBase, Term

HALF_WIDTH = (2 * np.log(2)) ** 0.5  # In widths from the centre, where membership is ½.
MOST_NAMES = 6  # In one term of a sentence.
DIRECTIONS = np.array([FLAT, *range(0, 360, 45)], np.float32)  # The middle of each compass sector.
WARM = ("#d7301f", "#fd8d3c", "#6e0016", "#fed976", "#dd3497", "#8c510a", "#fcbba1", "#7a0177", "#bf9b30")
COOL = ("#9ecae1", "#2171b5", "#a1d99b", "#238b45", "#08306b", "#41b6c4", "#bcbddc", "#00441b", "#969696")


class Classes(NamedTuple):
    """The classes of an input that is not a plain quantity, with their names and their places on its axis."""

    factor_classes: FactorClasses
    names: list[str]
    places: Floats


@dataclass(frozen=True)
class RuleText:
    """The wording of a rule base. A set stands for the values or classes whose membership is at least ½."""

    base: RuleBase
    encoder: Encoder

    @classmethod
    def from_scorer(cls, scorer: Scorer | None) -> "RuleText":
        """Take the rule base and the encoder from a fitted pipeline of a fuzzy method."""
        pipeline = cast(FittedPipeline, scorer)
        return cls(cast(RuleBase, pipeline.predictor), pipeline.encoder)

    def deciding(self, values: Floats) -> Ints:
        """Return each cell's strongest rule, counted from 0, for values by (factor, cell)."""
        parts = np.array_split(values, values.shape[1] // CHUNK + 1, axis=1)
        return np.concatenate([self.base.deciding(self.encoder(part)) for part in parts])

    def sentence(self, rule: Rule) -> str:
        """Write a rule as "IF … AND … THEN susceptibility is high", or low."""
        conditions = " AND ".join(" is ".join(self.condition(term)) for term in rule.terms)
        return f"IF {conditions} THEN susceptibility is {'high' if rule.is_high else 'low'}"

    def colours(self) -> list[str]:
        """Return a colour for each rule: warm for high susceptibility, and cool for low."""
        warm, cool = cycle(WARM), cycle(COOL)
        return [next(warm if rule.is_high else cool) for rule in self.base.rules]

    def condition(self, term: Term) -> tuple[str, str]:
        """Return the name of a term's factor, and the words for the values that the term stands for."""
        given, meaning = self.encoder.inputs[term.input], self.meaning(term, MOST_NAMES)
        return given.factor.name, f"{self.name(term)} ({meaning})" if given.transform is Transform.VALUE else meaning

    def name(self, term: Term) -> str:
        """Return the name of a term's set, such as "low"."""
        return SET_NAMES[self.base.centres.shape[1]][term.set]

    def meaning(self, term: Term, most_names: int) -> str:
        """Describe the range or the classes that a term stands for, with at most `most_names` names."""
        if not (classes := self.classes(term.input)):
            ends = self.base.centres[term] + HALF_WIDTH * self.base.widths[term] * np.array([-1, 1])
            axis = self.base.axes[term.input]
            return _interval(*(self.amount(term.input, axis.value(end)) if 0 < end < 1 else "" for end in ends))
        logs = self.base.log_membership(term, classes.places)
        is_member = logs >= min(np.log(0.5), logs.max())  # If no class reaches ½, the nearest.
        factor = classes.factor_classes.factor
        if factor.kind is Kind.CONTINUOUS:
            return _listed(_intervals(classes.factor_classes, is_member), most_names)
        if is_member.all():
            return "anything"
        is_negated = int(is_member.sum()) > max(len(is_member) / 2, 3)
        order = np.flatnonzero(is_member != is_negated)
        if len(order) > most_names:  # Only the clearest cases will be named.
            order = order[np.argsort(logs[order] if is_negated else -logs[order], kind="stable")]
        lead = "not " * is_negated + "class " * (factor.kind is Kind.CATEGORICAL and not factor.labels)
        return lead + _listed([classes.names[number] for number in order], most_names)

    def classes(self, number: int) -> Classes | None:
        """Return the classes of the input with this number, or None if it is a plain quantity."""
        given = self.encoder.inputs[number]
        factor, classes = given.factor, FactorClasses(given.factor)
        if isinstance(self.encoder, RatioEncoder):
            classes, values = self.encoder.ratios.factor_classes[given.row], self.encoder.ratios.weights[given.row]
        elif factor.kind is Kind.CIRCULAR:
            compass = RawEncoder([factor])
            values = compass(DIRECTIONS[None])[[part.transform for part in compass.inputs].index(given.transform)]
        elif factor.kind is Kind.CATEGORICAL:
            values = np.array(factor.codes)
        else:
            return None
        names = [label.lower() for label in classes.labels] if factor.kind is Kind.CIRCULAR else classes.labels
        return Classes(classes, names, self.base.axes[number].place(values.astype(np.float32)))

    def amount(self, number: int, value: float) -> str:
        """Write a value to about a fiftieth of the input's range, since a fuzzy limit is no more precise."""
        axis = self.base.axes[number]
        decimals = ceil(-log10((axis.high - axis.low or 1) / 30))
        return f"{round(value, decimals) + 0:.{max(decimals, 0)}f}"


def _interval(low: str, high: str) -> str:
    return f"{low} to {high}" if low and high else f"above {low}" if low else f"below {high}" if high else "anything"


def _intervals(classes: FactorClasses, is_member: Bools) -> list[str]:
    """Describe the member classes as intervals, with neighbouring classes joined."""
    marks = ["", *rounded(classes.breaks), ""]
    runs = (list(run) for member, run in groupby(range(len(is_member)), is_member.item) if member)
    return [_interval(marks[run[0]], marks[run[-1] + 1]).replace("below", "up to") for run in runs]


def _listed(names: Sequence[str], most: int) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
