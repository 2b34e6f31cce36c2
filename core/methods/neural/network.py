"""One hidden layer of tanh units and a logistic output: score = 1 / (1 + exp(−b − Σ v·tanh(w·x)))."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, finite_numbers, logistic
from ..learning.predictor import LANE
from ..learning.scaling import Scaling
from .options import MAX_NEURONS


class Shape(NamedTuple):
    """The layout of a network's weights in one vector: each neuron's w, bias and v in turn, and then b."""

    features: int  # With the row of ones.
    neurons: int

    @property
    def size(self) -> int:
        """The number of weights."""
        return self.neurons * (self.features + 1) + 1

    def parts(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """Return views of w by (…, neuron, feature), v by (…, neuron) and b, for one network or many."""
        neurons = weights[..., :-1].reshape(*weights.shape[:-1], self.neurons, self.features + 1)
        return neurons[..., :-1], neurons[..., -1], weights[..., -1]

    def forward(self, weights: Floats, features: Floats) -> tuple[Floats, Floats]:
        """Return the neurons' outputs by (…, neuron, row), and the log odds by (…, row)."""
        inward, outward, bias = self.parts(weights)
        hidden = inward.reshape(-1, self.features) @ features
        hidden = np.tanh(hidden, out=hidden).reshape(*features.shape[:-2], *outward.shape, features.shape[-1])
        log_odds = (outward[..., None, :] @ hidden)[..., 0, :]
        log_odds += bias[..., None]
        return hidden, log_odds


@dataclass(frozen=True)
class Network:
    """A trained network, with the scaling of its inputs."""

    scaling: Scaling
    weights: Floats
    # How training went, which a model file does not keep: the least mean squared error after each iteration, and
    # each size's errors on the training rows and the held-back ones.
    loss_curve: Sequence[float] = ()
    sweep: Mapping[int, tuple[float, float]] = field(default_factory=dict)

    @property
    def shape(self) -> Shape:
        """The numbers of features and neurons, which follow from the scaling and the weights."""
        features = self.scaling.size + 1
        return Shape(features, len(self.weights) // (features + 1))

    def predict(self, inputs: Floats) -> Floats:
        """Return scores from 0 to 1 for inputs by (input, row)."""
        features = self.scaling(inputs)
        if not features.shape[1] % LANE:  # Small products stay on this thread, where large ones would start others.
            features = features.reshape(len(features), -1, LANE).swapaxes(0, 1)
        return logistic(self.shape.forward(self.weights.astype(inputs.dtype), features)[1].ravel())

    def to_record(self) -> dict[str, Any]:
        """Return the scaling and the weights as JSON data."""
        return {"scaling": self.scaling.to_record(), "weights": self.weights.tolist()}

    @classmethod
    def from_record(cls, record: dict[str, Any], inputs: int) -> "Network":
        """Rebuild the network, and check that the number of weights fits its inputs."""
        network = cls(Scaling.from_record(record["scaling"], inputs), finite_numbers(record["weights"]))
        if network.shape.size != len(network.weights) or not 0 < network.shape.neurons <= MAX_NEURONS:
            raise ValueError("the weights do not match the factors")
        return network
