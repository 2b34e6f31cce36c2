"""The usual statistical and machine-learning methods, and the ensemble."""

from ..parameters.kinds import Parameter, advanced
from .base import ModelAlgorithm


class Baseline(ModelAlgorithm):
    """The base of the regressions, forests and ensemble, which share a page of the manual."""

    page = "methods.md#the-baselines-and-the-ensemble"


class LogisticRegression(Baseline):
    """Maps landslide susceptibility by logistic regression.

    The log odds of a landslide rise or fall in a straight line with each factor. It is the usual yardstick, and
    hard to beat with few landslides.
    """

    def own_parameters(self) -> list[Parameter]:
        return advanced(self.option("PENALTY", "Penalty", "More pulls the effect of each factor towards none."))


class Additive(LogisticRegression):
    """Maps landslide susceptibility by an additive model: logistic regression with a curve for each factor.

    A curve can rise and fall, as when the steepest slopes are bare rock. Factors that show little effect are
    shrunk towards none, so it bears many factors and few landslides.
    """


class RandomForest(Baseline):
    """Maps landslide susceptibility by a random forest: the mean of many decision trees.

    It learns how factors act together. Its trees are kept smaller than is usual, which carries over better to
    other ground.
    """

    def own_parameters(self) -> list[Parameter]:
        leaf = "A leaf holds at least this times the root of twice the number of landslides, in landslides' weight."
        return advanced(
            self.option("TREES", "Trees", "More take longer."),
            self.option("MAX_DEPTH", "Greatest depth of a tree", "The most tests on the way to a leaf."),
            self.option("LEAF_SIZE", "Leaf size", leaf),
        )


class ExtraTrees(RandomForest):
    """Maps landslide susceptibility by extremely randomised trees.

    It is a forest whose thresholds are drawn at random, which gives a smoother map than a random forest's.
    """


class GradientBoosting(RandomForest):
    """Maps landslide susceptibility by gradient boosting.

    Each small tree corrects the errors of those before it. It does best with a large inventory.
    """

    def own_parameters(self) -> list[Parameter]:
        rate = self.option("LEARNING_RATE", "Learning rate", "The share of each correction that is made.")
        return [*super().own_parameters(), *advanced(rate)]


class Ensemble(Baseline):
    """Maps landslide susceptibility by the mean of unlike methods, whose errors partly cancel.

    Each member runs with its own defaults. The default three are those that a study recommends.
    """

    def own_parameters(self) -> list[Parameter]:
        return [self.option("METHODS", "Methods to average", "Unlike ones gain most.")]


ALGORITHMS = LogisticRegression, Additive, RandomForest, ExtraTrees, GradientBoosting, Ensemble
