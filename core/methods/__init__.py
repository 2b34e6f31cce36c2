"""The catalogue of methods, by id. The dialogs read it when QGIS starts, so nothing heavy is imported."""

from .ensemble import options as ensemble
from .families import SINGLE_METHODS

METHODS = {**SINGLE_METHODS, **{method.id: method for method in ensemble.FAMILY}}
