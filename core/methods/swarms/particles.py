"""Particle swarm optimisation (Kennedy and Eberhart 1995). The only module that touches pyswarms.

Its optimiser classes keep every position ever visited and cannot be cancelled, so this loops over its backend.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...common.arrays import Floats
from .convergence import Best


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep pyswarms from setting up logging, as it does on import and whenever one of its objects is made."""
    before = os.environ.get("LOG_CFG")
    os.environ["LOG_CFG"] = str(Path(__file__).with_name("quiet.yaml"))
    try:
        yield
    finally:
        del os.environ["LOG_CFG"]
        os.environ.update({} if before is None else {"LOG_CFG": before})


with _quietly():
    from pyswarms import backend

    _STAR = backend.topology.Star()

# From positions, and the costs that they have to beat, to their costs. One that fails may be given as infinite.
Cost = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class ParticleSwarm:
    """The coefficients of a particle swarm.

    Each step is v ← inertia·v + cognitive·r₁·(own best − x) + social·r₂·(swarm's best − x), and then x ← x + v.
    """

    inertia: float
    cognitive: float
    social: float
    bound: float  # On each coordinate,
    top_speed: float  # and on its change.

    def search(self, cost: Cost, start: Floats, generator: np.random.Generator) -> Iterator[Best]:
        """Yield the swarm's best after each step, without end. `start` is given by (particle, coordinate)."""
        swarm = backend.Swarm(start, np.zeros_like(start), pbest_cost=np.full(len(start), np.inf))
        while True:
            swarm.current_cost = cost(swarm.position, swarm.pbest_cost)
            swarm.pbest_pos, swarm.pbest_cost = backend.compute_pbest(swarm)
            swarm.best_pos, swarm.best_cost = _STAR.compute_gbest(swarm)
            yield Best(swarm.best_pos, swarm.best_cost)
            # Its own velocity rule draws from NumPy's global generator, which other runs and plugins share.
            own, shared = generator.random((2, *start.shape), np.float32)
            own *= self.cognitive * (swarm.pbest_pos - swarm.position)
            shared *= self.social * (swarm.best_pos - swarm.position)
            swarm.velocity = np.clip(self.inertia * swarm.velocity + own + shared, -self.top_speed, self.top_speed)
            swarm.position = np.clip(_STAR.compute_position(swarm), -self.bound, self.bound)
