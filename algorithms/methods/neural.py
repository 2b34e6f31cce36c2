"""The three trainers of one network."""

from ..parameters.kinds import Parameter, advanced
from .base import ModelAlgorithm

ITERATIONS = "ITERATIONS", "Most iterations", "Training may stop sooner; see the patience."
PATIENCE = "PATIENCE", "Patience (iterations)", "Stop after this many without a gain of 0.1 %. 0 runs every iteration."
STOPPING = ITERATIONS, PATIENCE


class NetworkAlgorithm(ModelAlgorithm):
    """The base of the algorithms that train a neural network."""

    page = "neural.md"
    neurons_help = "More can follow more intricate patterns, and need more landslides."

    def trainer_parameters(self) -> list[Parameter]:
        """Return the parameters that only this trainer has."""
        return []

    def own_parameters(self) -> list[Parameter]:
        neurons = self.option("HIDDEN_NEURONS", "Hidden neurons", self.neurons_help)
        stopping = (self.option(*texts) for texts in STOPPING)
        decay = "More gives a smoother model. 0 is the plain squared error, which overfits."
        weight_decay = self.option("WEIGHT_DECAY", "Weight decay", decay)
        return advanced(neurons, *stopping, weight_decay, *self.trainer_parameters())


class Ann(NetworkAlgorithm):
    """Maps landslide susceptibility with a neural network, trained by Levenberg–Marquardt.

    Unlike class weights, a network can learn that two factors matter only together. This is the quickest of the
    three trainers. The report gives its weights and its formula.
    """

    neurons_help = "0 tries 1 to 10, and takes the best on samples held back from training."


class PsoAnn(NetworkAlgorithm):
    """Maps landslide susceptibility with a neural network, trained by particle swarm optimisation.

    Each particle is a whole network, drawn towards its own best weights and the swarm's. The report gives the
    weights, the formula and the convergence.
    """

    def trainer_parameters(self) -> list[Parameter]:
        return [
            self.option("SWARM_SIZE", "Particles", "More search more widely, and take longer."),
            self.option("INERTIA", "Inertia", "The share of its speed that a particle keeps."),
            self.option("COGNITIVE", "Pull towards a particle's own best", "Often written c₁."),
            self.option("SOCIAL", "Pull towards the swarm's best", "Often written c₂."),
        ]


class AbcAnn(NetworkAlgorithm):
    """Maps landslide susceptibility with a neural network, trained by an artificial bee colony.

    Each food source is a whole network, and a bee changes one of its weights at a time. The report gives the
    weights, the formula and the convergence.
    """

    def trainer_parameters(self) -> list[Parameter]:
        limit = "A source that fails this often is replaced. 0 is the number of sources times that of weights."
        return [
            self.option("COLONY_SIZE", "Bees", "They tend half as many food sources."),
            self.option("ABANDON_LIMIT", "Failures before a source is abandoned", limit),
        ]
