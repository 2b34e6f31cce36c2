"""Landslide susceptibility without QGIS. Importing this package loads nothing heavy."""
