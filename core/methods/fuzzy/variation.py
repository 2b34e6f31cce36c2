"""Crossover and mutation, for the whole population at once. An operator changes the children that chose it."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Bools, Ints
from .population import Population
from .sets import Limits

NO_CROSSOVER, TAKE_RULE, TAKE_SETS = range(3)
ADD_RULE, DROP_RULE, ADD_TERM, DROP_TERM, SWAP_TERM, SHIFT_SET = range(6)
# Each is listed as often as it is likely to be drawn.
CROSSOVERS = np.repeat([NO_CROSSOVER, TAKE_RULE, TAKE_SETS], [6, 1, 1])
MUTATIONS = np.repeat([ADD_RULE, DROP_RULE, ADD_TERM, DROP_TERM, SWAP_TERM, SHIFT_SET], [1, 1, 2, 1, 1, 6])
REDRAW = 0.5  # The chance that a child does not keep its parent's choice of an operator.
STEPS = 0.03, 0.5  # The smallest and the largest typical shift of a set.


@dataclass(frozen=True)
class Variation:
    """The operators that make children from parents, within the limits on sets and terms."""

    limits: Limits
    usable: Ints  # The inputs that a rule may name.
    max_terms: int
    generator: np.random.Generator

    def operators(self, count: int) -> Ints:
        """Draw a crossover and a mutation for each of `count` individuals."""
        return np.column_stack([self._draw(CROSSOVERS, count), self._draw(MUTATIONS, count)])

    def children(self, population: Population) -> tuple[Population, Ints]:
        """Return a generation of children, and the position of each one's parent.

        The population is listed best first, so the lower position wins a tournament.
        """
        size = len(population)
        parents, mates = self.generator.integers(size, size=(2, 2, size)).min(axis=0)
        children = population[parents]
        np.copyto(children.operators, self.operators(size), where=self.generator.random((size, 2)) < REDRAW)
        crossover, mutation = children.operators.T
        lengths = population.lengths()
        rule, free = self._pick(lengths[parents] > 0), lengths[parents].argmin(axis=1)
        term = self._pick(children.terms[np.arange(size), rule] > 0)

        [chosen] = (crossover == TAKE_SETS).nonzero()
        for own, theirs in (children.centres, population.centres), (children.widths, population.widths):
            own[chosen, term[chosen]] = theirs[mates[chosen], term[chosen]]
        [chosen] = (mutation == SHIFT_SET).nonzero()
        self._shift(children, chosen, term[chosen], children.terms[chosen, rule[chosen], term[chosen]] - 1)
        self._mutate_rules(children, rule, free, term)
        [chosen] = (crossover == TAKE_RULE).nonzero()
        taken = mates[chosen], self._pick(lengths[mates[chosen]] > 0)
        place = chosen, self.generator.integers(lengths.shape[1], size=len(chosen))
        children.terms[place], children.is_high[place] = population.terms[taken], population.is_high[taken]

        [chosen] = self._is_broken(children).nonzero()
        children.terms[chosen] = population.terms[parents[chosen]]
        children.is_high[chosen] = population.is_high[parents[chosen]]
        return children, parents

    def _mutate_rules(self, children: Population, rule: Ints, free: Ints, term: Ints) -> None:
        terms, mutation = children.terms, children.operators[:, 1]
        # A new rule starts as a copy, of either outcome, with one term swapped.
        [chosen] = (mutation == ADD_RULE).nonzero()
        terms[chosen, free[chosen]] = terms[chosen, rule[chosen]]
        is_flipped = self.generator.random(len(chosen)) < 0.3
        children.is_high[chosen, free[chosen]] = children.is_high[chosen, rule[chosen]] ^ is_flipped
        rule = np.where(mutation == ADD_RULE, free, rule)
        [chosen] = (mutation == DROP_RULE).nonzero()
        terms[chosen, rule[chosen]] = 0
        swaps = (mutation == SWAP_TERM) | (mutation == ADD_RULE)
        is_full = np.count_nonzero(terms[np.arange(len(rule)), rule], axis=1) >= self.max_terms
        [chosen] = (swaps | (mutation == DROP_TERM) | (mutation == ADD_TERM) & is_full).nonzero()
        terms[chosen, rule[chosen], term[chosen]] = 0
        [chosen] = (swaps | (mutation == ADD_TERM)).nonzero()
        sets = children.centres.shape[2]
        new_sets = self._draw(np.arange(1, sets + 1), len(chosen))
        terms[chosen, rule[chosen], self._draw(self.usable, len(chosen))] = new_sets

    def _shift(self, children: Population, chosen: Ints, inputs: Ints, sets: Ints) -> None:
        before = children.centres[chosen, inputs], children.widths[chosen, inputs]
        centres, widths = before[0].copy(), before[1].copy()
        step = STEPS[0] * (STEPS[1] / STEPS[0]) ** self.generator.random(len(chosen))
        along, wider = step * self.generator.standard_normal((2, len(chosen)))
        centres[np.arange(len(chosen)), sets] += along / 2
        widths[np.arange(len(chosen)), sets] *= np.exp(wider)
        repaired = self.limits.repaired(inputs, sets, (centres, widths), before)
        children.centres[chosen, inputs], children.widths[chosen, inputs] = repaired

    def _is_broken(self, children: Population) -> Bools:
        is_rule = children.lengths() > 0
        return ~((is_rule & children.is_high).any(axis=1) & (is_rule & ~children.is_high).any(axis=1))

    def _pick(self, allowed: Bools) -> Ints:
        """Draw one allowed column of each row."""
        return (self.generator.random(allowed.shape, np.float32) + allowed).argmax(axis=1)

    def _draw(self, options: Ints, count: int) -> Ints:
        return options[(self.generator.random(count) * len(options)).astype(int)]
