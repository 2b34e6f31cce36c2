"""The formats that outputs can have."""

from qgis.core import QgsVectorFileWriter

RASTER_ENDINGS = "tif", "tiff"
# These take no fields of ours or cannot be read back, or else QGIS writes them under another ending.
UNFIT = "000", "dgn", "dxf", "gpx", "sql", "gpkg.zip", "json"


def vector_endings() -> list[str]:
    """Return the endings of the vector formats that this QGIS writes and that can hold a result."""
    return [ending for ending in QgsVectorFileWriter.supportedFormatExtensions() if ending not in UNFIT]
