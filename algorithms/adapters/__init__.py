"""From QGIS's layers and parameters to the core's plain data, and from its results back to QGIS."""
