"""The rules that judge a raster by its data: undeclared nodata, its kind, and the unit of its heights."""
