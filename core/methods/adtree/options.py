"""The family's parameters and defaults, and its entries in the catalogue. Nothing heavy is imported."""

from dataclasses import dataclass
from functools import partial

from ...errors import BadValue
from ...settings import number
from ..learning.options import LearnerOptions
from ..learning.predictor import Learn, Predictor
from ..method import Method

MAX_TESTS = 200  # In one tree.
MAX_MEMBERS = 500


@dataclass(eq=False)
class TreeOptions(LearnerOptions):
    """One tree is grown, with one test for each iteration."""

    iterations: int = number(10, 1, MAX_TESTS)
    # Weka's ensembles do not take weights for amounts of evidence, as a map's are, and its trees cannot tell values
    # within a millionth apart. The estimators follow it there unless told not to; maps never do.
    as_weka: bool = False
    is_trees = scores_low = True

    def learner(self) -> Learn:
        from .training import single_tree

        return partial(single_tree, self)

    @staticmethod
    def predictor_type() -> type[Predictor]:
        from .tree_ensembles import Average

        return Average


@dataclass(eq=False)
class BaggingOptions(TreeOptions):
    """Each tree learns from a bootstrap sample."""

    members: int = number(10, 1, MAX_MEMBERS)

    def learner(self) -> Learn:
        from .training import bagging

        return partial(bagging, self)


class DaggingOptions(BaggingOptions):
    """Each tree learns from one of several disjoint folds."""

    def learner(self) -> Learn:
        from .training import dagging

        return partial(dagging, self)


@dataclass(eq=False)
class MultiBoostOptions(TreeOptions):
    """Trees are boosted in sub-committees, and vote."""

    members: int = number(10, 1, MAX_MEMBERS)
    subcommittees: int = number(3, 1, MAX_MEMBERS)

    def check(self) -> None:
        super().check()
        if self.subcommittees > self.members:
            raise BadValue(
                f"SUBCOMMITTEES is {self.subcommittees}, but MEMBERS is {self.members}. "
                "Each sub-committee needs a member, so choose no more of them than there are members."
            )

    def learner(self) -> Learn:
        from .training import multiboost

        return partial(multiboost, self)

    @staticmethod
    def predictor_type() -> type[Predictor]:
        from .tree_ensembles import Vote

        return Vote


@dataclass(eq=False)
class RealAdaBoostOptions(TreeOptions):
    """Trees are boosted, and their log odds are added up."""

    members: int = number(3, 1, MAX_MEMBERS)
    shrinkage: float = number(1.0, 0.01, 1)

    def learner(self) -> Learn:
        from .training import real_adaboost

        return partial(real_adaboost, self)

    @staticmethod
    def predictor_type() -> type[Predictor]:
        from .tree_ensembles import Sum

        return Sum


SOURCES = {
    "adtree": "Freund and Mason (1999). The alternating decision tree learning algorithm. Proceedings of the 16th "
    "International Conference on Machine Learning, 124–133.",
    "baggingadtree": "Breiman (1996). Bagging predictors. Machine Learning 24, 123–140.",
    "daggingadtree": "Ting and Witten (1997). Stacking bagged and dagged models. Proceedings of the 14th International"
    " Conference on Machine Learning, 367–375.",
    "multiboostadtree": "Webb (2000). MultiBoosting: a technique for combining boosting and wagging. Machine Learning "
    "40, 159–196.",
    "realadaboostadtree": "Friedman, Hastie and Tibshirani (2000). Additive logistic regression: a statistical view of"
    " boosting. Annals of Statistics 28, 337–407.",
}
FAMILY = [
    Method("adtree", "Alternating decision tree (ADTree)", TreeOptions, SOURCES["adtree"]),
    Method("baggingadtree", "ADTree with bagging", BaggingOptions, SOURCES["baggingadtree"]),
    Method("daggingadtree", "ADTree with dagging", DaggingOptions, SOURCES["daggingadtree"]),
    Method("multiboostadtree", "ADTree with MultiBoostAB", MultiBoostOptions, SOURCES["multiboostadtree"]),
    Method("realadaboostadtree", "ADTree with RealAdaBoost", RealAdaBoostOptions, SOURCES["realadaboostadtree"]),
]
