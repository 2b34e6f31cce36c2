"""From a DEM and geometries to factor arrays."""
