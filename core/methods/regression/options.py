"""The family's parameters and defaults, and its entries in the catalogue. Nothing heavy is imported."""

from dataclasses import dataclass
from functools import partial

from ...settings import number
from ..learning.options import LearnerOptions
from ..learning.predictor import Learn, Predictor
from ..method import Method


@dataclass(eq=False)
class LogisticOptions(LearnerOptions):
    """The log odds are a straight line in each factor, under a ridge penalty."""

    penalty: float = number(0.01, 0.0001, 1e6)

    def learner(self) -> Learn:
        from .training import logistic_regression

        return partial(logistic_regression, self)

    @staticmethod
    def predictor_type() -> type[Predictor]:
        from .curves import Curves

        return Curves


@dataclass(eq=False)
class AdditiveOptions(LogisticOptions):
    """The log odds are a sum of one curve for each factor."""

    penalty: float = number(0.2, 0.0001, 1e6)

    def learner(self) -> Learn:
        from .training import additive_model

        return partial(additive_model, self)


SOURCES = {
    "logisticregression": "Cox (1958). The regression analysis of binary sequences. Journal of the Royal Statistical "
    "Society B 20, 215–242.",
    "additive": "Hastie and Tibshirani (1986). Generalized additive models. Statistical Science 1, 297–318.",
}
_method = partial(Method, fit_seconds=0.1)
FAMILY = [
    _method(
        "logisticregression", "Logistic regression", LogisticOptions, SOURCES["logisticregression"], takes_context=False
    ),
    _method("additive", "Additive model", AdditiveOptions, SOURCES["additive"]),
]
