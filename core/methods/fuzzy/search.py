"""The elitist (μ + λ) loop that both algorithms share."""

from dataclasses import replace
from math import ceil

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ..learning.rows import Rows
from .axes import Axis
from .first_population import first_population
from .fitness import Fitness
from .options import FuzzyOptions
from .population import Population
from .ranking import Ranking, best_first
from .rules import Point
from .sets import Limits
from .variation import Variation

LEAST_EVIDENCE = 50  # With less, one term would cost more than any can gain.
STALL = 0.002  # A smaller relative gain does not restart the patience.
SCREENED_ROWS = 2000  # From this many rows of equal weight, a part of them tells which children are hopeless.
PROMISING = 0.2  # The share of the children that is then scored on all rows.


class Search:
    """One evolutionary search for rule bases with a small error and few rules."""

    def __init__(
        self, rows: Rows, options: FuzzyOptions, ranking: Ranking, generator: np.random.Generator, progress: Progress
    ) -> None:
        self._options, self._ranking, self._progress = options, ranking, progress
        self.axes = [Axis.from_column(rows, column) for column in progress.still().each(range(len(rows.inputs)))]
        places = np.array([axis.place(values) for axis, values in zip(self.axes, rows.inputs, strict=True)])
        progress.check()
        rows, total = replace(rows, inputs=places), float(rows.weights.sum())
        varies = np.ptp(places, axis=1) > 0
        limits = Limits.from_places(places, rows.weights, options.sets_per_factor, options.max_similarity)
        self.variation = Variation(limits, np.flatnonzero(varies | ~varies.any()), options.max_terms, generator)
        self.population = first_population(rows, options.population_size, options.max_rules, self.variation)
        self.losses: list[float] = []
        self._fitness = Fitness(rows)
        self._screens = np.square(rows.weights / total).sum() * SCREENED_ROWS < 1
        self._term_cost = options.term_cost / max(total, LEAST_EVIDENCE)
        # By number of rules, the best so far. Crowding alone does not keep each of them alive.
        self._errors = np.full(options.max_rules + 1, np.inf)
        self._best: dict[int, tuple[Population, int, float]] = {}
        self._least_rmse = np.inf

    def run(self) -> list[Point]:
        """Evolve the population until it stalls or the generations end, and return the front by rising size."""
        options = self._options
        self._select_survivors(self.population, self._evaluate(self.population))
        to_beat, gained_at = np.inf, 0
        for generation in self._progress.each(range(options.generations)):
            children, parents = self.variation.children(self.population)
            if self._screens:
                children = self._promising(children, parents, generation % self._fitness.parts)
            self._select_survivors(self.population + children, np.vstack([self._scores, self._evaluate(children)]))
            self.losses.append(self._least_rmse)
            if (error := np.minimum.accumulate(self._errors[2:]).mean()) <= to_beat:
                to_beat, gained_at = error * (1 - STALL) - 1e-6, generation
            elif generation - gained_at == options.patience:
                break
        return [
            Point(population.rule_base(individual, self.axes), float(self._errors[count]), rmse)
            for count, (population, individual, rmse) in sorted(self._best.items())
            if self._errors[count] < self._errors[:count].min()
        ]

    def _promising(self, children: Population, parents: Ints, part: int) -> Population:
        """Keep the children that seem nearest the front.

        Each is assumed to differ from its parent on all rows as it does on one part of them.
        """
        known = self._scores[parents, 2:]
        change = self._fitness.squared_errors(children, self._progress, part)[:, 0] - known[:, part]
        guess = np.maximum(known.sum(axis=1) + change * self._fitness.parts, 0)
        errors, counts = self._objectives(children, guess)
        is_same = (errors == self._scores[parents, 0]) & (counts == self._scores[parents, 1])
        order = np.lexsort((errors - self._errors[counts], is_same))
        return children[order[: ceil(len(children) * PROMISING)]]

    def _select_survivors(self, candidates: Population, scores: Floats) -> None:
        size = self._options.population_size
        survivors = best_first(scores[:, :2].T, self._ranking, size)[:size]
        self.population, self._scores = candidates[survivors], scores[survivors]

    def _evaluate(self, population: Population) -> Floats:
        """Return each individual's two objectives and its squared error on each part, and record new bests."""
        by_part = self._fitness.squared_errors(population, self._progress)
        squared = by_part.sum(axis=1)
        errors, counts = self._objectives(population, squared)
        for individual in np.flatnonzero(errors < self._errors[counts]).tolist():
            if errors[individual] < self._errors[count := int(counts[individual])]:
                self._errors[count] = errors[individual]
                self._best[count] = population, individual, float(squared[individual] ** 0.5)
        self._least_rmse = min(self._least_rmse, float(squared.min() ** 0.5))
        return np.column_stack([errors, counts, by_part])

    def _objectives(self, population: Population, squared: Floats) -> tuple[Floats, Ints]:
        """Return the error, with the cost of the terms, and the number of rules."""
        lengths = population.lengths()
        return np.sqrt(squared + self._term_cost * lengths.sum(axis=1)), (lengths > 0).sum(axis=1)
