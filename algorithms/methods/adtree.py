"""The alternating decision tree, and its four ensembles."""

from typing import ClassVar

from ..base import Algorithm
from ..parameters.kinds import Parameter
from .base import ModelAlgorithm


class TreeAlgorithm(ModelAlgorithm):
    """The base of the algorithms that grow alternating decision trees."""

    page = "adtree.md"

    def tags(self) -> list[str]:
        return [*super().tags(), "adtree", "alternating decision tree", "weka"]

    def own_parameters(self) -> list[Parameter]:
        help = "Each adds one test to a tree. More follow the training data more closely, and are harder to read."
        return [self.option("ITERATIONS", "Boosting iterations per tree", help)]


class EnsembleAlgorithm(TreeAlgorithm):
    """The base of the algorithms that combine several alternating decision trees."""

    members_help: ClassVar[str]

    def own_parameters(self) -> list[Parameter]:
        return [*super().own_parameters(), self.option("MEMBERS", "Number of trees", self.members_help)]


class AdTree(TreeAlgorithm):
    """Maps landslide susceptibility with one alternating decision tree (ADTree).

    The tree is a short list of tests on the factors, some of which apply only after others. Each answer adds
    evidence for or against a landslide. The report draws the tree, so every score can be traced by hand. The map has
    few distinct scores; bagging gives a smoother and usually better one.
    """


class BaggingAdTree(EnsembleAlgorithm):
    """Maps landslide susceptibility with bagged alternating decision trees.

    Each tree learns from a bootstrap sample of the training data, and a cell's score is the trees' mean. Of the five
    tree methods, try this one first.
    """

    members_help = "More give a steadier map, and take longer."


class DaggingAdTree(EnsembleAlgorithm):
    """Maps landslide susceptibility with dagged alternating decision trees.

    The training data are dealt into separate folds, each tree learns from one fold only, and a cell's score is the
    trees' mean. It suits large inventories.
    """

    members_help = "Also the number of folds. With more, each tree sees fewer landslides."


class MultiBoostAdTree(EnsembleAlgorithm):
    """Maps landslide susceptibility with alternating decision trees boosted by MultiBoostAB.

    Each tree attends to the samples that the one before got wrong, and each sub-committee starts afresh from random
    weights. A cell's score is the share of the trees' weighted vote that calls it a landslide.
    """

    members_help = "At most. Boosting ends early if a tree is perfect, or no better than chance."

    def own_parameters(self) -> list[Parameter]:
        help = "The weights are drawn anew after each. With 1, it is AdaBoost. No more than the number of trees."
        return [*super().own_parameters(), self.option("SUBCOMMITTEES", "Sub-committees", help)]


class RealAdaBoostAdTree(EnsembleAlgorithm):
    """Maps landslide susceptibility with alternating decision trees boosted by RealAdaBoost.

    Each tree attends to the samples that those before it fit worst, and a cell's score follows from the sum of the
    trees' log-odds.
    """

    members_help = "At most. Boosting ends early if a tree does more harm than good."

    def own_parameters(self) -> list[Parameter]:
        help = "Multiplies each tree's evidence. Below 1 it guards against overfitting, and needs more trees."
        return [*super().own_parameters(), self.option("SHRINKAGE", "Shrinkage", help)]


ALGORITHMS: list[type[Algorithm]] = [AdTree, BaggingAdTree, DaggingAdTree, MultiBoostAdTree, RealAdaBoostAdTree]
