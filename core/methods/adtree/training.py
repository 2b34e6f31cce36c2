"""The five methods as scikit-learn estimators."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import log
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from headscarp.core.common.arrays import Floats, Ints
from headscarp.core.common.progress import Progress
from headscarp.core.errors import BadValue
from headscarp.core.estimators import Estimator
from headscarp.core.methods.adtree import EnsembleOptions, MultiBoostOptions, RealAdaBoostOptions, TreeOptions
from headscarp.core.methods.adtree.candidate_splits import CandidateSplits
from headscarp.core.methods.adtree.growing import grow, half_log_odds
from headscarp.core.methods.adtree.tree import Tree
from headscarp.core.methods.adtree.tree_ensembles import Average, Sum, TreeEnsemble, Vote
from headscarp.core.methods.learning.rows import Rows

WEKA_SMALL = 1e-6  # Weka takes numbers this close for equal.
MAX_WEIGHT = 1e12  # In all. Far beyond it, rounding swamps the 1 that is added to each class.
MAX_CARDS = 10**9 - 1  # That NumPy can deal.


@dataclass(frozen=True)
class Table:
    rows: Rows
    copies: Floats  # How many rows each stands for when rows are counted, drawn or dealt.
    cuts: CandidateSplits


@dataclass(eq=False, repr=False, kw_only=True)
class TreeEstimator(Estimator, TreeOptions):
    as_weka: bool = True

    is_random: ClassVar[bool] = False

    @abstractmethod
    def _committee(self, table: Table, generator: Generator, progress: Progress) -> TreeEnsemble: ...

    def _learn(self, rows: Rows, generator: Generator, progress: Progress) -> TreeEnsemble:
        if rows.weights.sum() > MAX_WEIGHT:
            raise BadValue(f"The weights add up to over {MAX_WEIGHT:.0e}. Scale them so that a typical row weighs 1.")
        # To scikit-learn a whole weight is that many copies of the row, and 0 is no row.
        are_copies = not self.as_weka or not (rows.weights % 1).any()
        rows = rows.merged() if are_copies and self.is_random else rows[rows.weights > 0]
        cuts = CandidateSplits.from_rows(rows, WEKA_SMALL if self.as_weka else 0)
        return self._committee(
            Table(rows, rows.weights if are_copies else np.ones(len(rows)), cuts), generator, progress
        )

    def _average(self, table: Table, samples: Iterable[Floats], steps: list[Progress]) -> Average:
        """Of a tree for each sample, which is a weight for every row."""
        trees = [
            grow(table.cuts.within(weights > 0), weights, self.iterations, step)
            for weights, step in zip(samples, steps, strict=True)
        ]
        return Average(trees, [1.0] * len(trees))

    def _reweighted(self, table: Table, weights: Floats, progress: Progress) -> tuple[Tree, Floats]:
        """A tree from these weights, scaled to the given total, and its margin on each row."""
        tree = grow(table.cuts, weights * (table.rows.weights.sum() / weights.sum()), self.iterations, progress)
        return tree, tree.margin(tree.answers(table.cuts.inputs))


@dataclass(eq=False, repr=False, kw_only=True)
class AdTreeClassifier(TreeEstimator):
    """One alternating decision tree (Freund and Mason 1999). The score is the logistic of its margin."""

    def _committee(self, table: Table, generator: Generator, progress: Progress) -> Average:
        return Average([grow(table.cuts, table.rows.weights, self.iterations, progress)], [1.0])


@dataclass(eq=False, repr=False, kw_only=True)
class BaggingAdTreeClassifier(TreeEstimator, EnsembleOptions):
    """The mean of trees that each learn from a bootstrap sample (Breiman 1996)."""

    is_random = True

    def _committee(self, table: Table, generator: Generator, progress: Progress) -> Average:
        size, chances = max(1, round(table.copies.sum())), table.rows.weights / table.rows.weights.sum()
        bags = (generator.multinomial(size, chances).astype(float) for _ in range(self.members))
        return self._average(table, bags, progress.split(*[1] * self.members))


@dataclass(eq=False, repr=False, kw_only=True)
class DaggingAdTreeClassifier(TreeEstimator, EnsembleOptions):
    """The mean of trees that each learn from one of several disjoint, stratified folds (Ting and Witten 1997)."""

    is_random = True

    def _committee(self, table: Table, generator: Generator, progress: Progress) -> Average:
        rows = table.rows
        cards = np.minimum(np.ceil(table.copies), MAX_CARDS // len(rows)).astype(np.int64)
        if self.members > cards.sum():
            raise BadValue(
                f"MEMBERS is {self.members}, but there are only {cards.sum()} training rows to deal into folds. "
                "Choose fewer members."
            )
        folds = (rows.weights * hand / cards for hand in self._deal(cards, rows, generator))
        return self._average(table, folds, progress.split(*[1] * self.members))

    def _deal(self, cards: Ints, rows: Rows, generator: Generator) -> Iterator[Ints]:
        """How many of each row's cards each fold gets. The dealing runs on from one class into the next."""
        piles = [cards * rows.is_landslide, cards * ~rows.is_landslide]
        if generator.random() * cards.sum() >= piles[0].sum():  # The class of the first card leads.
            piles.reverse()
        leading, total = piles[0].sum(), cards.sum()
        for fold in range(self.members):
            first, both = (len(range(fold, count, self.members)) for count in (leading, total))
            hands = list(map(generator.multivariate_hypergeometric, piles, (first, both - first)))
            piles = [pile - hand for pile, hand in zip(piles, hands, strict=True)]
            yield hands[0] + hands[1]


@dataclass(eq=False, repr=False, kw_only=True)
class MultiBoostAdTreeClassifier(TreeEstimator, MultiBoostOptions):
    """AdaBoost.M1 that starts afresh from random weights for each sub-committee (Webb 2000).

    The score is the share of the vote. It ranks as Weka's probability does, but does not round to 0 or 1.
    """

    is_random = True

    def _committee(self, table: Table, generator: Generator, progress: Progress) -> Vote:
        weights = table.rows.weights
        trees: list[Tree] = []
        member_weights: list[float] = []
        for step in progress.split(*[1] * self.members):
            tree, margin = self._reweighted(table, weights, step)
            wrong = (margin > 0) != table.rows.is_landslide
            error = float(weights[wrong].sum() / weights.sum())
            if not WEKA_SMALL <= error < 0.5 - WEKA_SMALL:
                return Vote(trees or [tree], member_weights or [1.0])
            trees.append(tree)
            member_weights.append(log((1 - error) / error))
            if len(trees) % (self.members // self.subcommittees):
                weights = weights / np.where(wrong, 2 * error, 2 * (1 - error))
            else:  # The sum of -ln(0.9999 u) over a row's copies.
                weights = generator.standard_gamma(table.copies) - log(0.9999) * table.copies
        return Vote(trees, member_weights)


@dataclass(eq=False, repr=False, kw_only=True)
class RealAdaBoostAdTreeClassifier(TreeEstimator, RealAdaBoostOptions):
    """Boosting that adds up the trees' half log-odds (Friedman, Hastie and Tibshirani 2000)."""

    def _committee(self, table: Table, generator: Generator, progress: Progress) -> Sum:
        given, signs = table.rows.weights, np.where(table.rows.is_landslide, 1, -1)
        start = half_log_odds(complex(given[signs > 0].sum(), given[signs < 0].sum()))
        ensemble, agreement = Sum([], [], start, float(given.sum())), signs * start
        trees = []
        for step in progress.split(*[1] * self.members):
            # Less the least agreement, or on a separable table every weight would vanish.
            tree, margin = self._reweighted(table, given * np.exp(agreement.min() - agreement), step)
            gain = signs * self.shrinkage * ensemble.contribution(margin)
            if (table.copies * gain).sum() < 0:
                break
            trees.append(tree)
            agreement += gain
        return replace(ensemble, trees=trees, member_weights=[float(self.shrinkage)] * len(trees))
