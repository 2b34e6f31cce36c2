"""The three trainers, as scikit-learn estimators."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from headscarp.core.common.arrays import Bools, Floats
from headscarp.core.common.progress import Progress
from headscarp.core.errors import BadValue
from headscarp.core.estimators import Estimator
from headscarp.core.methods.learning.rows import Rows
from headscarp.core.methods.learning.scaling import Scaling
from headscarp.core.methods.neural import (
    MAX_WEIGHTS,
    SWEPT_NEURONS,
    AbcAnnOptions,
    AnnOptions,
    NetworkOptions,
    PsoAnnOptions,
)
from headscarp.core.methods.neural.food_sources import NetworkFoodSources
from headscarp.core.methods.neural.loss import Loss
from headscarp.core.methods.neural.marquardt import levenberg_marquardt
from headscarp.core.methods.neural.network import Network, Shape
from headscarp.core.methods.neural.sampled_loss import screened
from headscarp.core.methods.swarms.bees import bee_colony
from headscarp.core.methods.swarms.convergence import Best, until_converged

BOUND, TOP_SPEED = 4, 0.4  # Of a particle, in each weight.
SWEEP_STEPS = 6
HELD_BACK = 4  # One row in so many judges the sizes of a sweep.


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkClassifier(Estimator, NetworkOptions):
    """After `fit`, `loss_curve_` holds the least mean squared error of the best network so far."""

    loss_name: ClassVar[str] = "Mean squared error"

    @abstractmethod
    def _search(self, loss: Loss, generator: np.random.Generator) -> Iterator[Best]: ...

    def _learn(self, rows: Rows, generator: np.random.Generator, progress: Progress) -> Network:
        rows = rows.merged()
        scaling = Scaling.from_rows(rows)
        if (size := Shape(scaling.size + 1, self.hidden_neurons or max(SWEPT_NEURONS)).size) > MAX_WEIGHTS:
            raise BadValue(
                f"The network would have {size:,} weights, past the limit of {MAX_WEIGHTS:,}. Lower HIDDEN_NEURONS, "
                "leave factors out, or choose ENCODING frequency_ratio."
            )
        features = scaling(rows.inputs)
        # Centred features let a weight change without shifting every score, which all three trainers need.
        centre = np.append(np.average(features[:-1], axis=1, weights=rows.weights), 0)
        features -= centre[:, None]
        loss = Loss.from_features(features, rows, self.hidden_neurons, self.weight_decay)
        loss, weights = self._train(loss, generator, progress)
        inward = loss.shape.parts(weights := weights.astype(float))[0]
        inward[:, -1] -= inward @ centre
        return Network(scaling, weights)

    def _train(self, loss: Loss, generator: np.random.Generator, progress: Progress) -> tuple[Loss, Floats]:
        return loss, self._follow(self._search(loss, generator), loss, progress)

    def _follow(self, search: Iterator[Best], loss: Loss, progress: Progress) -> Floats:
        errors = []
        for best in until_converged(search, self.iterations, self.patience, progress):
            errors.append(best.cost - loss.penalty(best.position))
        self.loss_curve_ = np.minimum.accumulate(errors).tolist()
        self.n_iter_ = len(errors)
        return best.position


@dataclass(eq=False, repr=False, kw_only=True)
class AnnClassifier(AnnOptions, NetworkClassifier):
    """Trained by Levenberg–Marquardt. With `hidden_neurons=0`, `sweep_` holds each size's two errors."""

    def _search(self, loss: Loss, generator: np.random.Generator) -> Iterator[Best]:
        return levenberg_marquardt(loss, loss.random_networks(1, generator)[0])

    def _train(self, loss: Loss, generator: np.random.Generator, progress: Progress) -> tuple[Loss, Floats]:
        self.sweep_: dict[int, tuple[float, float]] = {}
        if self.hidden_neurons:
            return super()._train(loss, generator, progress)
        sweeping, progress = progress.split(2, 1)
        held, networks = _held_back(loss.signs > 0, generator), {0: np.zeros(1, np.float32)}
        for neurons, step in zip(SWEPT_NEURONS, sweeping.split(*SWEPT_NEURONS), strict=True):
            taught, judged = (loss.with_neurons(neurons).on(rows) for rows in (~held, held if held.any() else ~held))
            # Each size grows from the one before, so a few steps tell whether it helps.
            start = taught.random_networks(1, generator)[0]
            start[-len(networks[neurons - 1]) :] = networks[neurons - 1]
            *_, best = until_converged(levenberg_marquardt(taught, start), min(self.iterations, SWEEP_STEPS), 1, step)
            networks[neurons] = best.position
            self.sweep_[neurons] = (
                float(taught.errors(best.position[None])[0]),
                float(judged.errors(best.position[None])[0]),
            )
        neurons = min(self.sweep_, key=lambda neurons: self.sweep_[neurons][1])
        loss = loss.with_neurons(neurons)
        return loss, self._follow(levenberg_marquardt(loss, networks[neurons]), loss, progress)


@dataclass(eq=False, repr=False, kw_only=True)
class PsoAnnClassifier(PsoAnnOptions, NetworkClassifier):
    """Trained by a particle swarm."""

    def _search(self, loss: Loss, generator: np.random.Generator) -> Iterator[Best]:
        from headscarp.core.methods.swarms.particles import ParticleSwarm

        flight = ParticleSwarm(self.inertia, self.cognitive, self.social, BOUND, TOP_SPEED)
        return flight.search(screened(loss, generator), loss.random_networks(self.swarm_size, generator), generator)


@dataclass(eq=False, repr=False, kw_only=True)
class AbcAnnClassifier(AbcAnnOptions, NetworkClassifier):
    """Trained by an artificial bee colony."""

    def _search(self, loss: Loss, generator: np.random.Generator) -> Iterator[Best]:
        return bee_colony(NetworkFoodSources(loss, self.colony_size // 2, generator), self.abandon_limit, generator)


def _held_back(is_landslide: Bools, generator: np.random.Generator) -> Bools:
    held = np.zeros_like(is_landslide)
    for side in (is_landslide, ~is_landslide):
        held[generator.permutation(np.flatnonzero(side))[HELD_BACK - 1 :: HELD_BACK]] = True
    return held
