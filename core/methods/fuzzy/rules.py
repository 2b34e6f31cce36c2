"""A fitted rule base, and Mamdani's inference from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, finite_numbers, logistic
from .axes import Axis
from .options import MOST_RULES, SET_NAMES
from .sets import NARROWEST, WIDEST, log_membership


class Term(NamedTuple):
    """The statement that an input is in one of its sets, which are numbered by rising centre."""

    input: int
    set: int


class Rule(NamedTuple):
    """A conjunction of terms, and whether it concludes high or low susceptibility."""

    terms: tuple[Term, ...]
    is_high: bool


@dataclass(frozen=True)
class RuleBase:
    """A predictor made of fuzzy rules, and of Gaussian sets on the axis of each input."""

    axes: Sequence[Axis]
    centres: Floats  # Input, set; as places on the input's axis.
    widths: Floats
    rules: Sequence[Rule]
    # How the search went, which a model file does not keep.
    front: Sequence["Point"] = ()
    loss_curve: Sequence[float] = ()  # The least RMSE after each generation.
    wanted_rules: int = 0

    @cached_property
    def terms(self) -> list[Term]:
        """The terms that some rule uses, in order."""
        return sorted({term for rule in self.rules for term in rule.terms})

    def log_membership(self, term: Term, places: Floats) -> Floats:
        """Return the log of the membership of these places in a term's set."""
        return log_membership(places, float(self.centres[term]), float(self.widths[term]))

    def log_strengths(self, inputs: Floats) -> Floats:
        """Return the log of each rule's strength, the product of its memberships, by (rule, row).

        No matrix product is used, since its rounding would depend on a cell's place in its window.
        """
        places = {number: self.axes[number].place(inputs[number]) for number in {term.input for term in self.terms}}
        logs = {term: self.log_membership(term, places[term.input]) for term in self.terms}
        strengths = np.zeros((len(self.rules), inputs.shape[1]), np.float32)
        for strength, rule in zip(strengths, self.rules, strict=True):
            for term in rule.terms:
                strength += logs[term]
        return strengths

    def predict(self, inputs: Floats) -> Floats:
        """Return high / (low + high), where each outcome has the strength of its strongest rule."""
        strengths, is_high = self.log_strengths(inputs), np.array([rule.is_high for rule in self.rules])
        return logistic(strengths[is_high].max(axis=0) - strengths[~is_high].max(axis=0))

    def deciding(self, inputs: Floats) -> Ints:
        """Return each row's strongest rule, counted from 0."""
        return self.log_strengths(inputs).argmax(axis=0)

    def to_record(self) -> dict[str, Any]:
        """Return the axes, the sets and the rules as JSON data."""
        inputs = zip(self.axes, self.centres.tolist(), self.widths.tolist(), strict=True)
        sets = [{**axis.to_record(), "centres": centres, "widths": widths} for axis, centres, widths in inputs]
        rules = [{"if": list(map(list, terms)), "then": "high" if is_high else "low"} for terms, is_high in self.rules]
        return {"inputs": sets, "rules": rules}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "RuleBase":
        """Rebuild the rule base, and check that its sets are in range and both outcomes have a rule."""
        given = record["inputs"]
        if len(given) != inputs or len(record["rules"]) > MOST_RULES:
            raise ValueError("it has the wrong number of inputs or too many rules")
        count = len(given[0]["centres"])
        if count not in SET_NAMES or any(len(entry[key]) != count for entry in given for key in ("centres", "widths")):
            raise ValueError("it has an impossible number of fuzzy sets")
        centres = np.array([finite_numbers(entry["centres"], rising=True) for entry in given])
        widths = np.array([finite_numbers(entry["widths"]) for entry in given])
        if (centres != centres.clip(0, 1)).any() or (widths != widths.clip(NARROWEST, WIDEST)).any():
            raise ValueError("a fuzzy set is out of range")
        rules = [_read_rule(entry, inputs, count) for entry in record["rules"]]
        if len({rule.is_high for rule in rules}) < 2:
            raise ValueError("an outcome has no rule")
        return cls([Axis.from_record(entry) for entry in given], centres, widths, rules)


class Point(NamedTuple):
    """One point of the Pareto front: a rule base and its errors."""

    rule_base: RuleBase
    error: float  # What the search minimises: the RMSE, with the cost of the terms.
    rmse: float


def _read_rule(record: dict[str, Any], inputs: int, sets: int) -> Rule:
    if not 0 < len(record["if"]) <= inputs or record["then"] not in ("low", "high"):
        raise ValueError("a rule has impossible terms or an unknown outcome")
    terms = tuple(Term(*pair) for pair in record["if"])
    if not all(type(n) is int and 0 <= n < end for term in terms for n, end in zip(term, (inputs, sets), strict=True)):
        raise ValueError("a rule names a set that does not exist")
    return Rule(terms, record["then"] == "high")
