"""The mean of other methods."""

from collections.abc import Sequence
from dataclasses import dataclass

from headscarp.core.methods import adtree, bivariate, fuzzy, neural
from headscarp.core.methods import regression as baselines
from headscarp.core.methods.method import Method
from headscarp.core.settings import Checked, choice

SINGLE_METHODS = {
    method.id: method for family in (bivariate, neural, fuzzy, adtree, baselines) for method in family.FAMILY
}


@dataclass(eq=False)
class EnsembleOptions(Checked):
    methods: Sequence[str] = choice(("additive", "extratrees"), tuple(SINGLE_METHODS))


ENSEMBLE = Method(
    "ensemble",
    "Ensemble",
    options=EnsembleOptions,
    scorer="ensemble.mean.Ensemble",
    sampling="auto",
    fit_seconds=1,
    cell_nanoseconds=1200,
)
