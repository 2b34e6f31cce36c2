"""The alternating decision tree, and four ensembles of it."""

from dataclasses import dataclass

from headscarp.core.errors import BadValue
from headscarp.core.methods.method import Method
from headscarp.core.settings import Checked, number

MAX_TESTS = 200  # In one tree.
MAX_MEMBERS = 500


@dataclass(eq=False)
class TreeOptions(Checked):
    iterations: int = number(10, 1, MAX_TESTS)
    # Weka's ensembles do not take weights for amounts of evidence, as a map's are, and its trees cannot tell values
    # within a millionth apart. The estimators follow it there unless told not to; maps never do.
    as_weka: bool = False


@dataclass(eq=False)
class EnsembleOptions(TreeOptions):
    members: int = number(10, 1, MAX_MEMBERS)


@dataclass(eq=False)
class MultiBoostOptions(EnsembleOptions):
    subcommittees: int = number(3, 1, MAX_MEMBERS)

    def check(self) -> None:
        super().check()
        if self.subcommittees > self.members:
            raise BadValue(
                f"SUBCOMMITTEES is {self.subcommittees}, but MEMBERS is {self.members}. "
                "Each sub-committee needs a member, so choose no more of them than there are members."
            )


@dataclass(eq=False)
class RealAdaBoostOptions(EnsembleOptions):
    members: int = number(3, 1, MAX_MEMBERS)
    shrinkage: float = number(1.0, 0.01, 1)


FAMILY = [
    Method(id, title, f"adtree.training.{name}Classifier", f"adtree.tree_ensembles.{ensemble}", options, is_trees=True)
    for id, title, name, ensemble, options in (
        ("adtree", "Alternating decision tree (ADTree)", "AdTree", "Average", TreeOptions),
        ("baggingadtree", "ADTree with bagging", "BaggingAdTree", "Average", EnsembleOptions),
        ("daggingadtree", "ADTree with dagging", "DaggingAdTree", "Average", EnsembleOptions),
        ("multiboostadtree", "ADTree with MultiBoostAB", "MultiBoostAdTree", "Vote", MultiBoostOptions),
        ("realadaboostadtree", "ADTree with RealAdaBoost", "RealAdaBoostAdTree", "Sum", RealAdaBoostOptions),
    )
]
