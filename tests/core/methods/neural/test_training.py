import os
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize, rosen
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

from headscarp.core import AbcAnnClassifier, AnnClassifier, PsoAnnClassifier
from headscarp.core.common.arrays import logistic
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.neural.food_sources import NetworkFoodSources
from headscarp.core.methods.neural.loss import Loss
from headscarp.core.methods.neural.marquardt import jacobian, levenberg_marquardt
from headscarp.core.methods.neural.network import Network, Shape
from headscarp.core.methods.neural.sampled_loss import screened
from headscarp.core.methods.swarms.bees import bee_colony
from headscarp.core.methods.swarms.particles import ParticleSwarm

each_trainer = pytest.mark.parametrize("kind", [AnnClassifier, PsoAnnClassifier, AbcAnnClassifier])


def interaction(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (rows, 4))
    return x * [1, 100, 1, 1] + 1000, random.logistic(size=rows) < 8 * x[:, 0] * x[:, 1] + x[:, 2]


def loss_of(rows=200, neurons=3):
    random = np.random.default_rng(1)
    features = np.vstack([random.normal(size=(4, rows)), np.ones(rows)])
    table = Rows(features, features[0] + random.logistic(size=rows) > 0, random.random(rows), np.zeros(5, bool))
    return Loss.from_features(features, table, neurons, 0.1), random


@pytest.mark.parametrize("seed", range(3))
def test_the_jacobian_matches_finite_differences(seed):
    random, shape = np.random.default_rng(seed), Shape(4, 1 + seed)
    weights, features = random.normal(size=shape.size), random.normal(size=(4, 9))
    expected = approx_fprime(weights, lambda changed: logistic(shape.forward(changed, features)[1]))
    np.testing.assert_allclose(jacobian(shape, weights, features)[1].T, expected, atol=1e-6)


def test_the_network_is_scikit_learns_perceptron():
    x, y = interaction(300)
    network = AnnClassifier(hidden_neurons=3, random_state=0).fit(x, y).predictor_
    features = network.scaling(x.T)[:-1].T
    inward, outward, bias = network.shape.parts(network.weights)
    theirs = MLPClassifier((3,), activation="tanh").partial_fit(features, y, classes=[False, True])
    theirs.coefs_, theirs.intercepts_ = [inward[:, :-1].T, outward[:, None]], [inward[:, -1], bias[None]]
    np.testing.assert_allclose(network.predict(x.T), theirs.predict_proba(features)[:, 1], atol=1e-12)
    assert np.abs(features).max() == 1


def test_levenberg_marquardt_reaches_the_minimum_that_scipy_finds():
    loss, random = loss_of(neurons=1)
    [start] = loss.random_networks(1, random)
    [best] = islice(levenberg_marquardt(loss, start), 49, 50)
    assert best.cost == pytest.approx(
        minimize(lambda weights: loss(weights[None])[0], start.astype(float)).fun, abs=1e-5
    )


def rastrigin(x):
    return (10 + (x - 1) ** 2 - 10 * np.cos(2 * np.pi * (x - 1))).sum(axis=-1)


@pytest.mark.parametrize("cost", [rastrigin, lambda x: rosen(x.T)])
def test_the_swarm_finds_known_minima(cost):
    random = np.random.default_rng(0)
    search = ParticleSwarm(0.7, 1.5, 1.5, 5, 2).search(lambda x, _: cost(x), random.uniform(-5, 5, (60, 2)), random)
    np.testing.assert_allclose(next(islice(search, 300, None)).position, 1, atol=1e-3)


class Points:
    def __init__(self, random):
        self.positions = random.uniform(-5, 5, (20, 6))
        self.costs, self.scouts = rastrigin(self.positions), 0

    def try_moves(self, source, coordinate, value):
        self.source, self.tried = source, self.positions[source]
        self.tried[np.arange(len(source)), coordinate] = value
        return rastrigin(self.tried)

    def keep(self, moves):
        self.positions[self.source[moves]] = self.tried[moves]
        self.costs = rastrigin(self.positions)

    def scout(self, source, random):
        self.positions[source] = random.uniform(-5, 5, 6)
        self.costs, self.scouts = rastrigin(self.positions), self.scouts + 1


def test_the_colony_finds_a_known_minimum_and_keeps_it_through_scouting():
    random = np.random.default_rng(0)
    bests = list(islice(bee_colony(points := Points(random), 100, random), 800))
    np.testing.assert_allclose(bests[-1].position, 1, atol=1e-3)
    assert points.scouts and (np.diff([best.cost for best in bests]) <= 0).all()


def test_a_bees_shortcut_costs_what_the_whole_network_does():
    loss, random = loss_of()
    sources = NetworkFoodSources(loss, 10, random)
    list(islice(bee_colony(sources, 20, random), 300))
    np.testing.assert_allclose(sources.costs, loss(sources.positions), atol=1e-5)


def test_screening_costs_the_promising_moves_exactly():
    loss, random = loss_of(rows=4000)
    networks = loss.random_networks(100, random)
    exact = loss(networks)
    costs = screened(loss, random)(networks, np.full(100, np.median(exact)))
    passed = np.isfinite(costs)
    np.testing.assert_allclose(costs[passed], exact[passed], atol=1e-6)
    assert passed.sum() == 26 and passed[np.argsort(exact)[:10]].all()


@each_trainer
def test_an_interaction_is_learned_that_logistic_regression_misses(kind):
    (x, y), (fresh, truth) = interaction(600), interaction(3000, seed=1)
    ours, theirs = (
        roc_auc_score(truth, model.fit(x, y).predict_proba(fresh)[:, 1])
        for model in (kind(random_state=0), LogisticRegression(max_iter=1000))
    )
    assert ours > 0.83 and theirs < 0.65


@each_trainer
def test_the_loss_curve_is_the_training_error_of_every_iteration(kind):
    x, y = interaction(200)
    model = kind(hidden_neurons=2, iterations=40, patience=0, weight_decay=0, random_state=0).fit(x, y)
    assert len(model.loss_curve_) == 40 and (np.diff(model.loss_curve_) <= 0).all()
    assert model.loss_curve_[-1] == pytest.approx(np.mean((model.predict_proba(x)[:, 1] - y) ** 2), abs=1e-5)
    assert len(model.set_params(iterations=5000, patience=5).fit(x, y).loss_curve_) < 1000


@each_trainer
def test_more_weights_than_rows_and_a_constant_input_still_rank_rightly(kind):
    x = np.column_stack([np.arange(6.0), np.full(6, 7), np.arange(6.0) * 2])
    scores = kind(hidden_neurons=10, iterations=100, random_state=0).fit(x, x[:, 0] > 2).predict_proba(x)[:, 1]
    assert 0 < scores[:3].max() < 0.5 < scores[3:].min() < 1


def test_sizes_past_the_limits_are_refused():
    x = np.random.default_rng(0).random((10, 100))
    with pytest.raises(ValueError, match="10,201 weights"):
        AnnClassifier(hidden_neurons=100).fit(x, np.arange(10) % 2)
    with pytest.raises(ValueError, match=r"SWARM_SIZE is 2\.5"):
        PsoAnnClassifier(swarm_size=2.5).fit(x, np.arange(10) % 2)


def test_importing_pyswarms_leaves_no_trace(tmp_path):
    script = """
import logging, os
from headscarp.core.methods.swarms import particles
print(logging.root.handlers, logging.root.level, os.listdir(), os.environ.get("LOG_CFG"))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True, env=os.environ)
    assert printed.strip() == "[] 30 [] None"


def test_many_classes_enter_as_their_evidence_and_noise_as_next_to_none():
    random = np.random.default_rng(0)
    codes = random.integers(0, 100, (6000, 2))
    y = random.random(len(codes)) < np.where(codes[:, 0] < 30, 0.85, 0.35)
    fitted = AnnClassifier(categorical_features=[0, 1], random_state=0).fit(codes[:3000], y[:3000])
    real, noise = fitted.predictor_.scaling.parts
    assert fitted.predictor_.scaling.size == 2 and np.std(real.evidence) > 4 * np.std(noise.evidence)
    assert np.mean(fitted.predict(codes[3000:]) == y[3000:]) > 0.68  # The best possible is 0.71.
    again = Network.from_record(fitted.predictor_.to_record(), 2)
    np.testing.assert_allclose(again.predict(codes.T.astype(float)), fitted.predict_proba(codes)[:, 1])
