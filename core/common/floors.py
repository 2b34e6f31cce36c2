"""The oldest Python and GDAL that Headscarp runs on. This module must itself run on older ones."""

import sys

OLDEST = {"Python": (3, 10), "GDAL": (3, 8)}


def python_is_too_old() -> bool:
    """Return whether the rest of Headscarp cannot even be imported."""
    return sys.version_info[:2] < OLDEST["Python"]


def unmet_floors() -> str:
    """Return a sentence that says what Headscarp needs if Python or GDAL is too old, and otherwise ""."""
    from osgeo import gdal

    found = {"Python": sys.version_info[:2], "GDAL": tuple(map(int, gdal.__version__.split(".")[:2]))}
    if not (old := [name for name in OLDEST if found[name] < OLDEST[name]]):
        return ""
    needs, has = (" and ".join("{} {}.{}".format(name, *of[name]) for name in old) for of in (OLDEST, found))
    return f"Headscarp needs at least {needs}, but this QGIS has {has}, so install a newer build of QGIS."
