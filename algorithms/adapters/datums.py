"""The datum transformations that the user chose in the project, which QGIS's own tools follow too."""

from qgis.core import Qgis, QgsCoordinateReferenceSystem, QgsCoordinateTransformContext

from ...core.geometry.crs import inverse


def as_wkt(crs: QgsCoordinateReferenceSystem) -> str:
    """Return the CRS in GDAL's preferred WKT, or an empty string if it is invalid."""
    return crs.toWkt(Qgis.CrsWktVariant.PreferredGdal) if crs.isValid() else ""


def chosen_operations(crs: QgsCoordinateReferenceSystem, context: QgsCoordinateTransformContext) -> dict[str, str]:
    """Return the chosen PROJ pipelines from this CRS, keyed by the WKT of the CRS that each leads to."""
    operations = {}
    for name in {name for pair in context.coordinateOperations() for name in pair}:
        other = QgsCoordinateReferenceSystem(name)
        if pipeline := context.calculateCoordinateOperation(crs, other):
            is_reversed = context.mustReverseCoordinateOperation(crs, other)
            operations[as_wkt(other)] = inverse(pipeline) if is_reversed else pipeline
    return operations
