"""PSO-ANN and ABC-ANN beside pyswarms and mealpy, on one network, population and number of iterations.

The peers get our own loss, which is the fastest that we know: Float32, one matrix product for many networks, and in
pieces that fit the processor's cache. They also get our scaling, bounds and start.
"""

import logging
import tracemalloc
from contextlib import chdir
from functools import partial

import numpy as np
from timing import median_seconds, sized

from headscarp.core import AbcAnnClassifier, AnnClassifier, PsoAnnClassifier
from headscarp.core.methods.learning.blas import one_blas_thread
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.learning.scaling import Scaling
from headscarp.core.methods.neural.loss import Loss
from headscarp.core.methods.neural.training import BOUND, TOP_SPEED

FACTORS, NEURONS, ITERATIONS, PARTICLES, BEES = sized((12, 5, 300, 400, 150), (12, 5, 2, 10, 10))


def table(rows):
    random = np.random.default_rng(rows)
    x = random.uniform(-1, 1, (rows, FACTORS))
    log_odds = 2 * x[:, 0] - 1.5 * x[:, 1] + 3 * x[:, 2] * x[:, 3] + np.sin(3 * x[:, 4])
    return x, (random.logistic(size=rows) < log_odds).astype(int)


def our_loss(x, y):
    rows = Rows(x.T, y == 1, np.ones(len(y)), np.zeros(FACTORS, bool))
    features = Scaling.from_rows(rows)(rows.inputs)
    features[:-1] -= features[:-1].mean(axis=1, keepdims=True)
    return Loss.from_features(features, rows, NEURONS, 0)


def by_pyswarms(x, y):
    from pyswarms.single import GlobalBestPSO

    np.random.seed(0)  # noqa: NPY002 (pyswarms draws from it)
    ours, loss = PsoAnnClassifier(), our_loss(x, y)
    size, start = loss.shape.size, loss.random_networks(PARTICLES, np.random.default_rng(0))
    options, bounds = {"w": ours.inertia, "c1": ours.cognitive, "c2": ours.social}, np.full(size, BOUND)
    limits = {"bh_strategy": "nearest", "velocity_clamp": (-TOP_SPEED, TOP_SPEED), "init_pos": start}
    swarm = GlobalBestPSO(PARTICLES, size, options, (-bounds, bounds), **limits)
    logging.disable(logging.INFO)
    return swarm.optimize(lambda positions: loss.errors(positions.astype(np.float32)), ITERATIONS, verbose=False)[0]


def by_mealpy(x, y):
    from mealpy import ABC, FloatVar

    loss = our_loss(x, y)
    bounds = FloatVar([-BOUND] * loss.shape.size, [BOUND] * loss.shape.size)
    problem = {"bounds": bounds, "minmax": "min", "log_to": None}
    problem["obj_func"] = lambda weights: loss.errors(weights[None].astype(np.float32))[0]
    # Its population is the food sources, each with an employed bee and an onlooker.
    colony, start = (
        ABC.OriginalABC(ITERATIONS, BEES // 2, n_limits=1000),
        loss.random_networks(BEES // 2, np.random.default_rng(0)),
    )
    return colony.solve(problem, starting_solutions=start.astype(float), seed=0).target.fitness


def by_us(kind, x, y, **options):
    """Without the decay, which the peers lack."""
    model = kind(hidden_neurons=NEURONS, iterations=ITERATIONS, patience=0, weight_decay=0, random_state=0, **options)
    return np.mean((model.fit(x, y).predict_proba(x)[:, 1] - y) ** 2)


def race(jobs):
    errors = {}
    seconds = median_seconds({name: lambda name=name: errors.update({name: jobs[name]()}) for name in jobs}, rounds=1)
    ours = next(iter(seconds.values()))
    for name, taken in seconds.items():
        print(f"  {name:32}{taken:7.2f} s{taken / ours:6.1f}×   MSE {errors[name]:.4f}", flush=True)


@one_blas_thread()
def run(folder):
    for rows in sized((300, 5000), [50]):
        x, y = table(rows)
        print(f"\n{rows:,} rows of {FACTORS} factors, {ITERATIONS} iterations")
        with chdir(folder):  # pyswarms writes report.log.
            race(
                {
                    "PSO-ANN": lambda x=x, y=y: by_us(PsoAnnClassifier, x, y, swarm_size=PARTICLES),
                    "pyswarms": lambda x=x, y=y: by_pyswarms(x, y),
                }
            )
        race(
            {
                "ABC-ANN": lambda x=x, y=y: by_us(AbcAnnClassifier, x, y, colony_size=BEES),
                "mealpy": lambda x=x, y=y: by_mealpy(x, y),
            }
        )
    print("\nPeak memory of training on 100,000 rows, after 5 and after 20 iterations: MB")
    for kind in (AnnClassifier, PsoAnnClassifier, AbcAnnClassifier):
        peaks = []
        for iterations in sized((5, 20), [1]):
            tracemalloc.start()
            kind(iterations=iterations, patience=0).fit(*table(sized(100_000, 50)))
            peaks.append(round(tracemalloc.get_traced_memory()[1] / 1e6))
            tracemalloc.stop()
        print(f"  {kind.__name__}: {peaks}")


def many_classes(folder):
    """Three quantities, and then four more factors of 100 classes, of which one matters."""
    print("\nSeconds to train, without and with four factors of 100 classes")
    random, (x, y) = np.random.default_rng(0), table(sized(3000, 200))
    codes = random.integers(0, 100, (len(y), 4))
    y = np.where(codes[:, 0] < 10, 1, y)
    for kind in (AnnClassifier, PsoAnnClassifier, AbcAnnClassifier):
        model = partial(kind, random_state=0, **sized({}, {"iterations": 1}))
        plain, wide = model(), model(categorical_features=[3, 4, 5, 6])
        jobs = {"plain": partial(plain.fit, x[:, :3], y), "wide": partial(wide.fit, np.hstack([x[:, :3], codes]), y)}
        few, many = median_seconds(jobs, rounds=1).values()
        print(f"  {kind.__name__}: {few:.2f}, {many:.2f} ({many / few:.1f}×)")
