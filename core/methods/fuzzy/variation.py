"""From parents to children, the whole population at once. An operator changes the children that chose it."""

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
    limits: Limits
    usable: Ints  # The inputs that a rule may name.
    max_terms: int
    generator: np.random.Generator

    def operators(self, count: int) -> Ints:
        return np.column_stack([self._draw(CROSSOVERS, count), self._draw(MUTATIONS, count)])

    def children(self, population: Population) -> tuple[Population, Ints]:
        """With their parents. The population is listed best first, so the lower position wins a tournament."""
        size = len(population)
        parents, mates = self.generator.integers(size, size=(2, 2, size)).min(axis=0)
        children = population[parents]
        np.copyto(children.operators, self.operators(size), where=self.generator.random((size, 2)) < REDRAW)
        crossover, mutation = children.operators.T
        lengths = population.lengths()
        rule, free = self._pick(lengths[parents] > 0), lengths[parents].argmin(axis=1)
        term = self._pick(children.terms[np.arange(size), rule] > 0)

        [who] = (crossover == TAKE_SETS).nonzero()
        for own, theirs in (children.centres, population.centres), (children.widths, population.widths):
            own[who, term[who]] = theirs[mates[who], term[who]]
        [who] = (mutation == SHIFT_SET).nonzero()
        self._shift(children, who, term[who], children.terms[who, rule[who], term[who]] - 1)
        self._reword(children, rule, free, term)
        [who] = (crossover == TAKE_RULE).nonzero()
        taken = mates[who], self._pick(lengths[mates[who]] > 0)
        place = who, self.generator.integers(lengths.shape[1], size=len(who))
        children.terms[place], children.is_high[place] = population.terms[taken], population.is_high[taken]

        [who] = self._is_broken(children).nonzero()
        children.terms[who], children.is_high[who] = population.terms[parents[who]], population.is_high[parents[who]]
        return children, parents

    def _reword(self, children: Population, rule: Ints, free: Ints, term: Ints) -> None:
        terms, mutation = children.terms, children.operators[:, 1]
        # A new rule starts as a copy, of either outcome, with one term swapped.
        [who] = (mutation == ADD_RULE).nonzero()
        terms[who, free[who]] = terms[who, rule[who]]
        children.is_high[who, free[who]] = children.is_high[who, rule[who]] ^ (self.generator.random(len(who)) < 0.3)
        rule = np.where(mutation == ADD_RULE, free, rule)
        [who] = (mutation == DROP_RULE).nonzero()
        terms[who, rule[who]] = 0
        swaps = (mutation == SWAP_TERM) | (mutation == ADD_RULE)
        is_full = np.count_nonzero(terms[np.arange(len(rule)), rule], axis=1) >= self.max_terms
        [who] = (swaps | (mutation == DROP_TERM) | (mutation == ADD_TERM) & is_full).nonzero()
        terms[who, rule[who], term[who]] = 0
        [who] = (swaps | (mutation == ADD_TERM)).nonzero()
        sets = children.centres.shape[2]
        terms[who, rule[who], self._draw(self.usable, len(who))] = self._draw(np.arange(1, sets + 1), len(who))

    def _shift(self, children: Population, who: Ints, inputs: Ints, sets: Ints) -> None:
        before = children.centres[who, inputs], children.widths[who, inputs]
        centres, widths = before[0].copy(), before[1].copy()
        step = STEPS[0] * (STEPS[1] / STEPS[0]) ** self.generator.random(len(who))
        along, wider = step * self.generator.standard_normal((2, len(who)))
        centres[np.arange(len(who)), sets] += along / 2
        widths[np.arange(len(who)), sets] *= np.exp(wider)
        repaired = self.limits.repaired(inputs, sets, (centres, widths), before)
        children.centres[who, inputs], children.widths[who, inputs] = repaired

    def _is_broken(self, children: Population) -> Bools:
        is_rule = children.lengths() > 0
        return ~((is_rule & children.is_high).any(axis=1) & (is_rule & ~children.is_high).any(axis=1))

    def _pick(self, allowed: Bools) -> Ints:
        """One allowed column of each row."""
        return (self.generator.random(allowed.shape, np.float32) + allowed).argmax(axis=1)

    def _draw(self, options: Ints, count: int) -> Ints:
        return options[(self.generator.random(count) * len(options)).astype(int)]
