"""The factors and the table of samples, which fitting and validation work on. It knows no grid and no GDAL."""
