"""Grids, and rasters and shapes read window by window on them. The only code that opens rasters."""

from osgeo import gdal

gdal.UseExceptions()  # QGIS's own Processing providers ask for the same.
