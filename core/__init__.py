"""Landslide susceptibility without QGIS. Importing this package loads nothing heavy."""

from typing import Any

from headscarp.core.methods import METHODS
from headscarp.core.methods.method import load

_ESTIMATORS = {method.estimator.rpartition(".")[2]: method.estimator for method in METHODS.values() if method.estimator}
__all__ = list(_ESTIMATORS)


def __getattr__(name: str) -> Any:
    """The scikit-learn estimators, each imported at first use."""
    if name not in _ESTIMATORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return load(_ESTIMATORS[name])
