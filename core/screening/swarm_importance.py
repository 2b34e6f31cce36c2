"""Factor importance by particle swarms (Razavi-Termeh et al. 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..common.arrays import Bools, Floats
from ..common.progress import Progress
from ..methods.swarms.convergence import until_converged
from ..methods.swarms.particles import ParticleSwarm
from ..settings import ImportanceSettings
from .subset_errors import SubsetErrors

SWARM = ParticleSwarm(inertia=0.7, cognitive=1.5, social=1.5, bound=np.inf, top_speed=1)


@dataclass(frozen=True)
class SwarmImportance:
    """The best subset of the factors that a swarm found for each size."""

    subsets: Bools  # Size, factor.
    curves: Sequence[Sequence[float]]  # Per size, the least error so far.

    @classmethod
    def search(
        cls, errors: SubsetErrors, settings: ImportanceSettings, seed: int, progress: Progress
    ) -> "SwarmImportance":
        """Run one swarm for each size k. A particle has a key for each factor, and its k largest are its subset."""
        generator, count = np.random.default_rng(seed), errors.factors
        subsets, curves = [np.zeros(count, bool)], []
        for size, step in enumerate(progress.split(*[1] * count), 1):
            keys = generator.random((settings.swarm_size, count))
            # A few particles start from the best smaller subset, which is usually close.
            keys[::10] += subsets[-1]
            search = SWARM.search(partial(_costs, errors, size, step), keys, generator)
            bests = list(until_converged(search, settings.iterations, settings.patience, step))
            subsets.append(_subsets(bests[-1].position, size))
            curves.append([float(best.cost) for best in bests])
        return cls(np.array(subsets[1:]), curves)

    @property
    def importance(self) -> Floats:
        """The percentage of the best subsets that hold each factor."""
        return 100 * self.subsets.mean(axis=0)

    @property
    def errors(self) -> list[float]:
        """The error of the best subset of each size."""
        return [curve[-1] for curve in self.curves]


def _subsets(keys: Floats, size: int) -> Bools:
    return np.argsort(np.argsort(-keys, kind="stable")) < size


def _costs(errors: SubsetErrors, size: int, progress: Progress, keys: Floats, to_beat: Floats) -> Floats:
    costs = []
    for subset in _subsets(keys, size):
        progress.check()
        costs.append(errors(subset))
    return np.array(costs)
