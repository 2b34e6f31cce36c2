"""Many rule bases, as arrays whose first dimension is the individual."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from .axes import Axis
from .rules import Rule, RuleBase, Term


@dataclass(frozen=True)
class Population:
    """The fuzzy sets, the rules and the choice of operators of every individual."""

    centres: Floats  # Individual, input, set.
    widths: Floats
    terms: Ints  # Individual, rule, input: the set from 1, or 0 if the rule leaves the input out.
    is_high: Bools  # Individual, rule.
    operators: Ints  # Individual: its own choice of crossover and of mutation.

    def lengths(self) -> Ints:
        """Count the terms of each rule, by (individual, rule). A rule with none is an unused slot."""
        return np.einsum("pri->pr", np.sign(self.terms), dtype=np.int16)

    def rule_base(self, individual: int, axes: Sequence[Axis]) -> RuleBase:
        """Return one individual as a `RuleBase`."""
        rules = []
        for sets, is_high in zip(self.terms[individual].tolist(), self.is_high[individual].tolist(), strict=True):
            if terms := tuple(Term(number, chosen - 1) for number, chosen in enumerate(sets) if chosen):
                rules.append(Rule(terms, is_high))
        return RuleBase(axes, self.centres[individual].copy(), self.widths[individual].copy(), rules)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, chosen: Ints) -> "Population":
        return Population(*(array.take(chosen, axis=0) for array in vars(self).values()))

    def __add__(self, other: "Population") -> "Population":
        return Population(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))
