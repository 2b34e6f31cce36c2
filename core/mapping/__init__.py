"""From a fitted model and its factors to rasters."""
