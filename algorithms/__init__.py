"""The Processing provider: QGIS parameters in, calls to the core, outputs and styles out.

QGIS builds every dialog at load, so these modules import the core's heavy parts only when they run.
"""
