"""The search for fuzzy rules beside pymoo's NSGA-II, on simulated tables.

The peer has the same objectives, limits and first population. In its plain form it has its default operators, and
scores one rule base at a time by one Float32 matrix product. At its best it scores the whole population with our own
code, and its operators treat terms and outcomes as choices.
"""

import time
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.mutation import Mutation
from pymoo.core.problem import ElementwiseProblem, Problem
from pymoo.indicators.hv import HV
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.optimize import minimize
from threadpoolctl import threadpool_limits
from timing import sized

from headscarp.core import EnoraFuzzyClassifier, Nsga2FuzzyClassifier
from headscarp.core.common.progress import Progress
from headscarp.core.methods.fuzzy.fitness import Fitness
from headscarp.core.methods.fuzzy.options import FuzzyOptions
from headscarp.core.methods.fuzzy.population import Population
from headscarp.core.methods.fuzzy.ranking import nsga2_levels
from headscarp.core.methods.fuzzy.search import Search
from headscarp.core.methods.fuzzy.sets import NARROWEST, WIDEST, similarity
from headscarp.core.methods.learning.rows import Rows

FACTORS, SEEDS = 12, sized(5, 1)
OPTIONS = FuzzyOptions(
    generations=sized(300, 2), patience=0, term_cost=0
)  # The plain RMSE keeps most rules, so it is slowest.
RULES, TERMS, SETS = OPTIONS.max_rules, OPTIONS.max_terms, OPTIONS.sets_per_factor
REALS = 2 * FACTORS * SETS  # The genes that are centres and widths.
OURS = {"nsga2fuzzy": Nsga2FuzzyClassifier, "enorafuzzy": EnoraFuzzyClassifier}


def table(rows, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(FACTORS, rows))
    odds = 1.5 * x[0] - x[1] + x[2] * x[3] + 0.7 * (1 - x[4] ** 2) + 0.5 * x[5]
    return x, random.logistic(size=rows) < odds


class RuleProblem(ElementwiseProblem):
    """Genes: the centres, the widths, each rule's terms, and each rule's outcome (low, no rule or high)."""

    def __init__(self, x, y, search):
        places = np.array([axis.place(row) for axis, row in zip(search.axes, x, strict=True)])
        self.powers = np.vstack([places**2, places, np.ones(len(y))]).astype(np.float32)
        self.y = y.astype(np.float32)
        bands, sets = search.variation.limits.bands, np.ones(FACTORS * SETS)
        lower = [bands[:, :-1].ravel(), NARROWEST * sets, np.full(RULES * TERMS, -FACTORS / 2), np.zeros(RULES)]
        upper = [bands[:, 1:].ravel(), WIDEST * sets, np.full(RULES * TERMS, len(sets) - 1e-9), np.full(RULES, 3)]
        super().__init__(n_var=sum(map(len, lower)), n_obj=2, n_ieq_constr=1, xl=np.hstack(lower), xu=np.hstack(upper))

    def _evaluate(self, genes, out, *args, **kwargs):
        centres, widths = genes[: 2 * FACTORS * SETS].reshape(2, FACTORS, SETS)
        terms, outcome = genes[2 * FACTORS * SETS : -RULES].reshape(RULES, TERMS), genes[-RULES:]
        rule, place = np.nonzero(terms >= 0)
        factor, chosen = np.divmod(terms[rule, place].astype(int), SETS)
        centre, curve = np.zeros((2, RULES, FACTORS), np.float32)
        centre[rule, factor], curve[rule, factor] = centres[factor, chosen], -0.5 / widths[factor, chosen] ** 2
        polynomials = np.column_stack([curve, -2 * curve * centre, (curve * centre**2).sum(axis=1)])
        low, high = (polynomials[side & curve.any(axis=1)] for side in (outcome < 1, outcome > 2))
        if not (len(low) and len(high)):
            out["F"], out["G"] = [1, RULES], 1
            return
        odds = (high @ self.powers).max(axis=0) - (low @ self.powers).max(axis=0)
        misses = 0.5 + 0.5 * np.tanh(odds / 2) - self.y
        out["F"] = [np.sqrt(misses @ misses / len(misses)), len(low) + len(high)]
        out["G"] = similarity(centres, widths).max() - OPTIONS.max_similarity


class WholePopulation(Problem):
    """The same genes, scored all at once."""

    def __init__(self, x, y, search):
        plain = RuleProblem(x, y, search)
        self.fitness = Fitness(Rows(plain.powers[FACTORS:-1], y, np.ones(len(y)), np.zeros(FACTORS, bool)))
        super().__init__(n_var=plain.n_var, n_obj=2, n_ieq_constr=1, xl=plain.xl, xu=plain.xu)

    def _evaluate(self, genes, out, *args, **kwargs):
        centres, widths = genes[:, :REALS].reshape(-1, 2, FACTORS, SETS).swapaxes(0, 1)
        chosen, outcome = genes[:, REALS:-RULES].reshape(-1, RULES, TERMS), genes[:, -RULES:]
        individual, rule, place = np.nonzero((chosen >= 0) & (np.abs(outcome - 1.5) > 0.5)[..., None])
        factor, own = np.divmod(chosen[individual, rule, place].astype(int), SETS)
        terms = np.zeros((len(genes), RULES, FACTORS), np.int8)
        terms[individual, rule, factor] = own + 1
        is_rule, is_high = terms.any(axis=2), outcome > 2
        is_whole = (is_rule & is_high).any(axis=1) & (is_rule & ~is_high).any(axis=1)
        whole = Population(centres, widths, terms, is_high, outcome)[np.flatnonzero(is_whole)]
        errors = np.ones(len(genes))
        errors[is_whole] = self.fitness.squared_errors(whole, Progress()).sum(axis=1) ** 0.5
        out["F"] = np.column_stack([errors, np.where(is_whole, is_rule.sum(axis=1), RULES)])
        out["G"] = np.where(is_whole, similarity(centres, widths).max(axis=1) - OPTIONS.max_similarity, 1)


class ShiftOrRedraw(Mutation):
    """About two sets are shifted a little, and about one term or outcome is drawn anew."""

    def _do(self, problem, genes, *args, random_state=None, **kwargs):
        span, is_real = problem.xu - problem.xl, np.arange(problem.n_var) < REALS
        shifted = (genes + 0.1 * span * random_state.normal(size=genes.shape)).clip(problem.xl, problem.xu)
        changed = np.where(is_real, shifted, problem.xl + span * random_state.random(genes.shape))
        rates = np.where(is_real, 2 / REALS, 1 / (problem.n_var - REALS))
        return np.where(random_state.random(genes.shape) < rates, changed, genes)


def as_genes(population):
    factor = np.argsort(population.terms == 0, kind="stable")[..., :TERMS]
    chosen = np.take_along_axis(population.terms, factor, axis=2)
    terms = np.where(chosen > 0, factor * SETS + chosen - 0.5, -0.5)
    outcome = np.where(chosen.any(axis=2), 0.5 + 2 * population.is_high, 1.5)
    parts = population.centres, population.widths, terms, outcome
    return np.hstack([part.reshape(len(population), -1) for part in parts])


def peer_front(x, y, seed, at_best=False):
    rows = Rows(x, y, np.ones(len(y)), np.zeros(FACTORS, bool)).merged()
    search = Search(rows, OPTIONS, nsga2_levels, np.random.default_rng(seed), Progress())
    suited = {"crossover": UniformCrossover(prob=0.5), "mutation": ShiftOrRedraw(), "eliminate_duplicates": False}
    algorithm = NSGA2(OPTIONS.population_size, sampling=as_genes(search.population), **(suited if at_best else {}))
    problem = (WholePopulation if at_best else RuleProblem)(x, y, search)
    # pymoo counts the first population as a generation.
    return minimize(problem, algorithm, ("n_gen", OPTIONS.generations + 1), seed=seed).F


def our_front(classifier, x, y, seed, options=OPTIONS):
    front = classifier(**vars(options), random_state=seed).fit(x.T, y).front_
    return np.array([(point.rmse, len(point.rule_base.rules)) for point in front])


@threadpool_limits.wrap(1)
def run(folder):
    print(f"\nFuzzy rules: {OPTIONS.population_size} individuals, {OPTIONS.generations} generations, {FACTORS} factors")
    print(f"One thread, CPU time, means of {SEEDS} seeds. The hypervolume is up to RMSE 0.5 and {RULES + 1} rules.")
    print(f"{'rows':>6} {'':12}{'seconds':>9}{'speed':>8}{'hypervolume':>13}{'least RMSE':>12}")
    volume = HV(ref_point=np.array([0.5, RULES + 1]))
    searches = {"pymoo": partial(peer_front, at_best=True), "pymoo, plain": peer_front}
    searches |= {name: lambda *job, c=c: our_front(c, *job) for name, c in OURS.items()}
    for rows in sized((300, 5000), [50]):
        results = {name: [] for name in searches}
        for seed in range(SEEDS):
            for name, search in searches.items():
                start = time.process_time()
                front = search(*table(rows, seed), seed)
                results[name].append((time.process_time() - start, volume(front), front[:, 0].min()))
        means = {name: np.mean(found, axis=0) for name, found in results.items()}
        for name, (seconds, covered, least) in means.items():
            speed = means["pymoo"][0] / seconds
            print(f"{rows:6} {name:12}{seconds:9.2f}{speed:7.1f}×{covered:13.3f}{least:12.4f}", flush=True)

    for name, classifier in OURS.items():
        tracemalloc.start()
        our_front(classifier, *table(sized(100_000, 50), 0), 0, replace(OPTIONS, generations=20))
        print(f"{name} on 100,000 rows allocates at most {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()
