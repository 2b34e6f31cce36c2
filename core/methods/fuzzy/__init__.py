"""Fuzzy rules, evolved for few errors and few rules."""

from dataclasses import dataclass

from headscarp.core.errors import BadValue
from headscarp.core.methods.method import Method
from headscarp.core.settings import Checked, number

MOST_RULES = 30
SET_NAMES = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}


@dataclass(eq=False)
class FuzzyOptions(Checked):
    population_size: int = number(100, 4, 1000)
    generations: int = number(1000, 1, 100_000)
    patience: int = number(100, 0, 100_000)
    max_rules: int = number(10, 2, MOST_RULES)
    rule_count: int = number(0, 0, MOST_RULES)
    max_terms: int = number(4, 1, 50)
    term_cost: float = number(0.25, 0, 100)
    sets_per_factor: int = number(2, min(SET_NAMES), max(SET_NAMES))
    max_similarity: float = number(0.4, 0, 1)

    def check(self) -> None:
        super().check()
        if self.rule_count == 1 or self.rule_count > self.max_rules:
            raise BadValue(
                f"RULE_COUNT is {self.rule_count}, but a model has from 2 rules (one for each outcome) to MAX_RULES "
                f"({self.max_rules}). Choose a number in that range, or 0 to leave the choice to the method."
            )


FAMILY = [
    Method(
        id,
        title,
        estimator=f"fuzzy.training.{estimator}",
        predictor="fuzzy.rules.RuleBase",
        options=FuzzyOptions,
        packages=("scikit-learn", "scikit-fuzzy"),
    )
    for id, title, estimator in (
        ("nsga2fuzzy", "Fuzzy rules by NSGA-II", "Nsga2FuzzyClassifier"),
        ("enorafuzzy", "Fuzzy rules by ENORA", "EnoraFuzzyClassifier"),
    )
]
