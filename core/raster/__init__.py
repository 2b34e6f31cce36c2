"""Rasters, read and written window by window on a grid. The only code that opens rasters."""

from osgeo import gdal

gdal.UseExceptions()  # QGIS's own Processing providers ask for the same.
