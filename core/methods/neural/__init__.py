"""One network, and three ways to train it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from headscarp.core.methods.method import Method
from headscarp.core.settings import MAX_ITERATIONS, MAX_SWARM, Checked, number

MAX_NEURONS = 100
MAX_WEIGHTS = 3000
SWEPT_NEURONS = range(1, 11)


@dataclass(eq=False)
class NetworkOptions(Checked):
    hidden_neurons: int = number(5, 1, MAX_NEURONS)
    iterations: int = number(1000, 1, MAX_ITERATIONS)
    patience: int = number(50, 0, MAX_ITERATIONS)
    weight_decay: float = number(0.03, 0, 1e6)


@dataclass(eq=False)
class AnnOptions(NetworkOptions):
    hidden_neurons: int = number(0, 0, MAX_NEURONS)
    iterations: int = number(200, 1, MAX_ITERATIONS)
    patience: int = number(3, 0, MAX_ITERATIONS)


@dataclass(eq=False)
class PsoAnnOptions(NetworkOptions):
    swarm_size: int = number(400, 2, MAX_SWARM)
    inertia: float = number(0.25, 0, 1)
    cognitive: float = number(2.0, 0, 4)
    social: float = number(2.0, 0, 4)


@dataclass(eq=False)
class AbcAnnOptions(NetworkOptions):
    colony_size: int = number(150, 4, MAX_SWARM)
    abandon_limit: int = number(0, 0, 10**9)


class Sweep(NamedTuple):
    """The size that `sizesweep` varies."""

    option: str
    label: str
    sizes: Sequence[int]


SWEEPS = {
    "ann": Sweep("hidden_neurons", "Hidden neurons", SWEPT_NEURONS),
    "psoann": Sweep("swarm_size", "Particles", (50, 100, 200, 300, 400, 500)),
    "abcann": Sweep("colony_size", "Bees", (50, 100, 150, 200, 250)),
}
MAX_SIZES = 30


def _trainer(id: str, title: str, estimator: str, options: type[Checked], **more: Any) -> Method:
    # More stable samples slow the swarms, and do not improve the map.
    return Method(
        id, title, f"neural.training.{estimator}", "neural.network.Network", options, non_landslides=2000, **more
    )


FAMILY = [
    _trainer("ann", "Neural network (ANN)", "AnnClassifier", AnnOptions),
    _trainer(
        "psoann",
        "Neural network by particle swarm (PSO-ANN)",
        "PsoAnnClassifier",
        PsoAnnOptions,
        packages=("scikit-learn", "pyswarms"),
        fit_seconds=1.5,
    ),
    _trainer("abcann", "Neural network by bee colony (ABC-ANN)", "AbcAnnClassifier", AbcAnnOptions, fit_seconds=1),
]
