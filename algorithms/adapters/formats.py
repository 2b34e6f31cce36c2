"""The formats that outputs can have."""

from qgis.core import QgsVectorFileWriter

RASTER_ENDINGS = "tif", "tiff"
UNFIT = (
    *("000", "dgn", "dxf", "gpx", "xtf", "sql", "gpkg.zip"),  # These take no fields of ours, or cannot be read back.
    *("json", "txt", "itf", "arrows", "feather", "ipc"),  # QGIS may add another ending to these.
)


def vector_endings() -> list[str]:
    """Return the endings of the vector formats that this QGIS writes and that can hold a result."""
    return [ending for ending in QgsVectorFileWriter.supportedFormatExtensions() if ending not in UNFIT]
