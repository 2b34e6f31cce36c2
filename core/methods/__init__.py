"""The catalogue of methods, with their defaults. The dialogs read it at load, so nothing heavy is imported."""

from headscarp.core.methods.ensemble import ENSEMBLE, SINGLE_METHODS
from headscarp.core.methods.method import ConfiguredMethod, Method, load

__all__ = ["ENSEMBLE", "METHODS", "SINGLE_METHODS", "ConfiguredMethod", "Method", "load"]

METHODS = {**SINGLE_METHODS, ENSEMBLE.id: ENSEMBLE}
