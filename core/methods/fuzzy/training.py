"""The two estimators, which differ only in how they rank."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from headscarp.core.common.progress import Progress
from headscarp.core.estimators import Estimator
from headscarp.core.methods.fuzzy import FuzzyOptions
from headscarp.core.methods.fuzzy.ranking import Ranking, enora_levels, nsga2_levels
from headscarp.core.methods.fuzzy.rules import Point, RuleBase
from headscarp.core.methods.fuzzy.search import Search
from headscarp.core.methods.learning.rows import Rows

CLOSE = 0.005  # An error within this share of the best is not worth more rules.


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyClassifier(Estimator, FuzzyOptions):
    """After `fit`, `front_` is the Pareto front, and `predictor_` the rule base chosen from it."""

    ranking: ClassVar[Ranking]
    loss_name: ClassVar[str] = "RMSE"

    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> RuleBase:
        rows = rows.merged()
        search = Search(rows, self, type(self).ranking, generator, progress)
        self.front_, self.loss_curve_ = search.run(), search.losses
        base = self._chosen(self.front_).rule_base
        if len(base.rules) < self.rule_count:
            progress.log(f"The Pareto front has no point with {self.rule_count} rules. Using {len(base.rules)}.")
        return _in_reading_order(base, rows)

    def _chosen(self, front: list[Point]) -> Point:
        if self.rule_count:
            return [point for point in front if len(point.rule_base.rules) <= self.rule_count][-1]
        return next(point for point in front if point.error <= front[-1].error * (1 + CLOSE))


class Nsga2FuzzyClassifier(FuzzyClassifier):
    """Fuzzy rules evolved by NSGA-II, in which every individual competes with all others."""

    ranking = nsga2_levels


class EnoraFuzzyClassifier(FuzzyClassifier):
    """Fuzzy rules evolved by ENORA, in which an individual competes only within its radial slot."""

    ranking = enora_levels


def _in_reading_order(base: RuleBase, rows: Rows) -> RuleBase:
    """Rules for high susceptibility first, and within an outcome those that decide most."""
    decided = np.bincount(base.deciding(rows.inputs), rows.weights, len(base.rules))
    ranked = sorted(zip(base.rules, decided, strict=True), key=lambda pair: (not pair[0].is_high, -pair[1]))
    return replace(base, rules=[rule for rule, _ in ranked])
