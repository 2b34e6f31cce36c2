"""Geometries as arrays of vertices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from osgeo import gdal, ogr

from ..arrays import Bools, Floats, Ints
from ..errors import HeadscarpError
from ..progress import Progress
from . import crs as systems
from .features import Features
from .grid import Extent, Grid
from .placement import true_crs

POINT, LINE, POLYGON = 0, 1, 2
VERTEX_BYTES = 16


@dataclass(frozen=True)
class Shapes:
    """Straight segments that make up a layer. A point is a segment of no length."""

    features: Features
    extent: Extent
    crs: str  # That the features' coordinates are read in.
    vertices: Floats
    ends: Ints  # Per vertex: where the segment that starts at it ends, and its part.
    part: Ints
    feature: Ints  # Per part: a single point, line or polygon.
    dimension: Ints

    @classmethod
    def of(cls, features: Features, progress: Progress, count_invalid: bool = False) -> "Shapes":
        paths: list[tuple[int, int]] = []
        parts: list[tuple[int, int]] = []
        vertices: list[bytes] = []
        invalid = 0
        with gdal.quiet_errors():
            for number, wkb in enumerate(progress.each(features.geometries)):
                geometry = _flat_geometry(wkb)
                invalid += count_invalid and geometry.GetDimension() == POLYGON and not _is_valid(geometry)
                for part in _parts(geometry):
                    for path in _paths(part):
                        paths.append((len(parts), len(path) // VERTEX_BYTES))
                        vertices.append(path)
                    parts.append((number, part.GetDimension()))
        if not vertices:
            raise HeadscarpError(
                f"'{features.name}' has no feature with a geometry. Check its filter and selection. "
                "For a table of coordinates, run 'Create points layer from table' first."
            )
        if invalid:
            progress.note(f"Invalid polygons in '{features.name}', repaired: {invalid:,}.")
        if empty := len(features.geometries) - len({feature for feature, _ in parts}):
            progress.note(f"Features with no geometry in '{features.name}', skipped: {empty:,}.")
        points = np.frombuffer(b"".join(vertices), "<f8").reshape(-1, 2)
        part, length = np.array(paths).T
        feature, dimension = np.array(parts).T
        # Each vertex starts a segment. The last of a path closes its ring, or else stays where it is.
        ends, last = np.arange(len(points)) + 1, np.cumsum(length) - 1
        ends[last] = np.where(dimension[part] == POLYGON, last - length + 1, last)
        crs = features.crs if systems.is_earthly(features.crs) else ""
        extent = Extent.around(f"'{features.name}'", crs, np.nan_to_num(points))
        return cls(features, extent, crs, points, ends, np.repeat(part, length), feature, dimension)

    def placed(self, grid: Grid, progress: Progress) -> "Shapes":
        return replace(self, crs=true_crs(self.extent, grid, progress))

    def having(self, dimension: int) -> Bools:
        """Which features have a part of this dimension."""
        return np.isin(np.arange(len(self.features.geometries)), self.feature[self.dimension == dimension])

    def on_grid(self, points: Floats, grid: Grid) -> Floats:
        """Points of this layer as columns and rows."""
        return grid.from_map(systems.reproject(points, self.crs, grid.crs))

    def segments(self, grid: Grid) -> tuple[Floats, Floats, Ints]:
        """The two ends of each segment as columns and rows, and its part. Parts with no place are left out."""
        vertices = self.on_grid(self.vertices, grid)
        placed = ~np.isin(self.part, self.part[np.isnan(vertices).any(axis=1)])
        return vertices[placed], vertices[self.ends[placed]], self.part[placed]

    def inner_points(self, features: Ints, progress: Progress) -> Floats:
        points = []
        with gdal.quiet_errors():
            for number in progress.each(features.tolist()):
                geometry = _flat_geometry(self.features.geometries[number])
                try:
                    inner = (geometry if geometry.IsValid() else geometry.MakeValid()).PointOnSurface()
                    points.append(inner.GetPoint_2D())
                except RuntimeError:  # Too few vertices to have an inside.
                    west, east, south, north = geometry.GetEnvelope()
                    points.append(((west + east) / 2, (south + north) / 2))
        return np.reshape(points, (-1, 2))


def _flat_geometry(wkb: bytes) -> ogr.Geometry:
    if not wkb:
        return ogr.Geometry(ogr.wkbPoint)
    geometry = ogr.CreateGeometryFromWkb(wkb)
    if geometry.HasCurveGeometry():
        geometry = geometry.GetLinearGeometry()
    geometry.FlattenTo2D()
    return geometry


def _is_valid(geometry: ogr.Geometry) -> bool:
    try:
        return geometry.IsValid()
    except RuntimeError:  # GEOS refuses even to look at open or collapsed rings.
        return False


def _parts(geometry: ogr.Geometry) -> Iterator[ogr.Geometry]:
    if geometry.GetGeometryType() not in (ogr.wkbPoint, ogr.wkbLineString, ogr.wkbPolygon, ogr.wkbTriangle):
        for member in geometry:
            yield from _parts(member)
    elif not geometry.IsEmpty():
        yield geometry


def _paths(part: ogr.Geometry) -> Iterator[bytes]:
    """The coordinates of a point, a line or each ring. Cutting them from WKB spares a Python object per vertex."""
    wkb, dimension = part.ExportToWkb(ogr.wkbNDR), part.GetDimension()
    if dimension != POLYGON:
        yield wkb[5 if dimension == POINT else 9 :]
    start = 9
    while dimension == POLYGON and start < len(wkb):
        stop = start + 4 + VERTEX_BYTES * int.from_bytes(wkb[start : start + 4], "little")
        if stop > start + 4:
            yield wkb[start + 4 : stop]
        start = stop
