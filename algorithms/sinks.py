"""Points into any vector destination of QGIS."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsDataSourceUri,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsPoint,
    QgsProcessingContext,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QMetaType

from ..core.errors import HeadscarpError
from ..core.progress import Progress
from ..core.staging import write_error
from ..core.workflow.points import Points

NOT_A_FILE = r"TEMPORARY_OUTPUT$|\w\w+:"  # Such as memory:, ogr: or postgres:, but not a drive letter.
SPREADSHEETS = (".csv", ".xlsx", ".ods")

Tables = Sequence[tuple[str, str | None]]  # Files, each with the layer that is read from it; None for its first.


def is_file(destination: Any, inputs: Tables) -> bool:
    """A GeoPackage that holds inputs may take a new layer, but not lose one of them."""
    text = str(destination.sink.staticValue() if hasattr(destination, "sink") else destination)
    if not re.match(NOT_A_FILE, text):
        return True
    uri = QgsDataSourceUri(text.removeprefix("ogr:"))
    for path, layer in inputs:
        if Path(path).resolve() == Path(uri.database()).resolve():
            name = layer or QgsProviderRegistry.instance().querySublayers(path)[0].name()
            if name.casefold() == uri.table().casefold():
                raise HeadscarpError(f"The output layer '{name}' is also an input. Choose another name.")
    return False


def check_vector_name(path: Path) -> None:
    if not path.suffix or not QgsVectorFileWriter.driverForExtension(path.suffix):
        raise HeadscarpError(f"'{path.name}' does not end like a vector file. Use an ending such as .gpkg.")


def layout(points: Points) -> tuple[QgsFields, Qgis.WkbType, QgsCoordinateReferenceSystem]:
    fields = QgsFields()
    for name, values in points.columns.items():
        real = isinstance(next(iter(values), 0), float)
        fields.append(QgsField(name, QMetaType.Type.Double if real else QMetaType.Type.Int))
    return fields, Qgis.WkbType.Point, QgsCoordinateReferenceSystem.fromWkt(points.crs)


def fill(sink: QgsFeatureSink, points: Points, name: str, progress: Progress) -> None:
    feature, written = QgsFeature(layout(points)[0]), True
    for (x, y), *attributes in progress.each(list(zip(points.xy, *points.columns.values(), strict=True))):
        feature.setGeometry(QgsGeometry(QgsPoint(x, y)))
        feature.setAttributes(attributes)
        written = written and sink.addFeature(feature)
    if not (written and sink.flushBuffer()):
        raise write_error(name, sink.lastError())


def write_file(path: Path, points: Points, context: QgsProcessingContext, progress: Progress) -> None:
    if path.suffix.lower() in SPREADSHEETS:
        points = points.for_spreadsheet()
    fill(QgsProcessingUtils.createFeatureSink(str(path), context, *layout(points))[0], points, path.name, progress)
    # Most formats write when they close, where QGIS drops any error.
    if points.xy and sum(1 for _ in QgsVectorLayer(str(path)).getFeatures()) != len(points.xy):
        raise write_error(path.name, "it came out incomplete")
