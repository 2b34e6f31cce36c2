"""Coordinate reference systems, held as WKT. An empty text means that there is none."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

import numpy as np
from osgeo import gdal, osr

from ..common import parallel
from ..common.arrays import Floats

Result = TypeVar("Result")

_lasting = ThreadPoolExecutor(parallel.THREADS) if int(gdal.VersionInfo()) < 3_10_03_00 else None


def transforming(work: Callable[[], Result]) -> Result:
    """Do work that transforms coordinates.

    Before 3.10.3, GDAL's cached transformations can point into a thread that has ended, and then crash a later one
    (OSGeo/gdal pull request 11846). There, the work goes to threads that never end.
    """
    return _lasting.submit(work).result() if _lasting else work()


def reference(crs: str) -> osr.SpatialReference:
    """A new object each time, since threads cannot share one. Its axes are always x, y."""
    result = osr.SpatialReference(crs)
    result.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return result


def as_text(spatial_reference: osr.SpatialReference | None) -> str:
    return spatial_reference.ExportToWkt(["FORMAT=WKT2_2019"]) if spatial_reference else ""


@lru_cache
def wgs84() -> str:
    return as_text(reference(osr.SRS_WKT_WGS84_LAT_LONG))


@lru_cache
def is_earthly(crs: str) -> bool:
    return bool(crs and (reference(crs).IsProjected() or reference(crs).IsGeographic()))


@lru_cache
def is_geographic(crs: str) -> bool:
    return bool(crs and reference(crs).IsGeographic())


@lru_cache
def is_same(crs: str, other: str) -> bool:
    return crs == other or bool(crs and other and reference(crs).IsSame(reference(other)))


@lru_cache
def is_standard(crs: str) -> bool:
    """Whether an authority such as EPSG knows it, which a malformed .prj file never achieves."""
    if not is_earthly(crs):
        return False
    system = reference(crs)
    return bool(system.GetAuthorityCode(None)) or any(sure >= 70 for _, sure in system.FindMatches())


def describe(crs: str) -> str:
    if not crs:
        return "no CRS"
    system = reference(crs)
    code = system.GetAuthorityCode(None)
    return f"{system.GetName()}, {system.GetAuthorityName(None)}:{code}" if code else system.GetName()


def reproject(points: Floats, crs: str, target: str, operation: str = "") -> Floats:
    """Rows of x, y in the target CRS; NaN where it has no place for them. PROJ picks the operation if none is given."""
    if is_same(crs, target) or not len(points):
        return points
    return transforming(lambda: _reprojected(points, crs, target, operation))


def _reprojected(points: Floats, crs: str, target: str, operation: str) -> Floats:
    with osr.ExceptionMgr(useExceptions=False), gdal.quiet_errors():
        options = osr.CoordinateTransformationOptions()
        if operation:  # It takes x, y as they are, and GDAL would swap them for a CRS that lists latitude first.
            options.SetOperation(operation)
        ends = (None, None) if operation else (reference(crs), reference(target))
        transformation = osr.CreateCoordinateTransformation(*ends, options)
        if transformation is None:
            return np.full_like(points, np.nan)
        moved = np.array(transformation.TransformPoints(points))[:, :2]
    return np.where(np.isfinite(moved), moved, np.nan)


def operation_to(target: str, operations: Mapping[str, str]) -> str:
    return next((pipeline for crs, pipeline in operations.items() if is_same(crs, target)), "")


def inverse(operation: str) -> str:
    """Of a PROJ pipeline: its steps backwards, each inverted."""
    head, *steps = re.split(r"\+step\b", operation if "+step" in operation else f"+proj=pipeline +step {operation}")
    swapped = {"+omit_fwd": "+omit_inv", "+omit_inv": "+omit_fwd", "+inv": ""}
    inverted = (
        ["+inv" * ("+inv" not in words), *(swapped.get(w, w) for w in words)] for words in map(str.split, steps)
    )
    return " +step ".join([head, *map(" ".join, reversed(list(inverted)))]) if operation else ""


def ground_distance(starts: Floats, ends: Floats, crs: str) -> Floats:
    """Metres on the ellipsoid between pairs of nearby points."""
    system = reference(crs)
    angles = system.CloneGeogCS()
    first, second = (reproject(p, crs, as_text(angles)) * angles.GetAngularUnits() for p in (starts, ends))
    latitude = (first[:, 1] + second[:, 1]) / 2
    eccentricity2 = 1 - (system.GetSemiMinor() / system.GetSemiMajor()) ** 2
    stretch = 1 - eccentricity2 * np.sin(latitude) ** 2
    radius = system.GetSemiMajor() / np.sqrt(stretch)
    east = ((second[:, 0] - first[:, 0] + np.pi) % (2 * np.pi) - np.pi) * radius * np.cos(latitude)
    north = (second[:, 1] - first[:, 1]) * radius * (1 - eccentricity2) / stretch
    return np.hypot(east, north)
