"""The conversion of QGIS's layers and parameters to the core's plain data, and of its results back to QGIS."""
