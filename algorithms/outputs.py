"""A run's destinations. Files are staged, so they appear together when the run has succeeded."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsDataSourceUri,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsPoint,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingUtils,
)
from qgis.PyQt.QtCore import QMetaType

from ..core.errors import HeadscarpError
from ..core.progress import Progress
from ..core.raster.writer import check_raster_name
from ..core.staging import Staging
from ..core.workflow.points import Points
from .styles import Style, apply_on_loading, save_style

NOT_A_FILE = r"TEMPORARY_OUTPUT$|\w\w+:"  # Such as memory:, ogr: or postgres:, but not a drive letter.


class Outputs:
    """Every path is claimed at the start, so a bad one costs no run."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        values: dict[str, Any],
        context: QgsProcessingContext,
        staging: Staging,
        input_tables: Sequence[tuple[str, str | None]],
    ) -> None:
        self._algorithm, self._given, self._context = algorithm, values, context
        self.results: dict[str, Any] = {}
        self._staged: dict[str, Path] = {}
        for parameter in algorithm.destinationParameterDefinitions():
            name, kind = parameter.name(), parameter.type()
            is_layer = kind in ("rasterDestination", "sink")
            resolve = algorithm.parameterAsOutputLayer if is_layer else algorithm.parameterAsFileOutput
            if kind == "sink" and re.match(NOT_A_FILE, destination := _text(values.get(name))):
                _check_table(destination, input_tables)
                self.results[name] = None  # QGIS names it when it is made.
            elif values.get(name) and (target := resolve(values, name, context)):
                self.results[name] = target
                if kind == "rasterDestination":
                    check_raster_name(Path(target))
                if kind != "folderDestination":
                    self._staged[name] = staging.path(target)

    def __contains__(self, name: str) -> bool:
        return name in self.results

    def __getitem__(self, name: str) -> Path:
        return self._staged[name]

    def get(self, name: str) -> Path | None:
        return self._staged.get(name)

    def style(self, name: str, style: Style) -> None:
        if path := self.get(name):
            save_style(style, path)
            apply_on_loading(self.results[name], self._context)

    def write_points(self, name: str, points: Points, progress: Progress) -> None:
        layout = _fields(points.columns), Qgis.WkbType.Point, QgsCoordinateReferenceSystem.fromWkt(points.crs)
        if path := self.get(name):
            sink, _ = QgsProcessingUtils.createFeatureSink(str(path), self._context, *layout)
        else:
            sink, self.results[name] = self._algorithm.parameterAsSink(self._given, name, self._context, *layout)
        feature, written = QgsFeature(layout[0]), True
        for (x, y), *attributes in progress.each(list(zip(points.xy, *points.columns.values(), strict=True))):
            feature.setGeometry(QgsGeometry(QgsPoint(x, y)))
            feature.setAttributes(attributes)
            written = written and sink.addFeature(feature)
        written, cause = written and sink.flushBuffer(), sink.lastError()
        del sink  # Closes the file.
        if not written:
            raise HeadscarpError(f"{name} could not be written: {cause}. Check the disk, or choose a GeoPackage.")


def _text(destination: Any) -> str:
    return str(destination.sink.staticValue() if hasattr(destination, "sink") else destination or "")


def _check_table(destination: str, tables: Sequence[tuple[str, str | None]]) -> None:
    """A GeoPackage that holds inputs may take a new layer, but not lose one of them."""
    uri = QgsDataSourceUri(destination.removeprefix("ogr:"))
    for path, layer in tables:
        same_file = Path(path).resolve() == Path(uri.database()).resolve()
        if same_file and (layer or Path(path).stem).casefold() == uri.table().casefold():
            raise HeadscarpError(f"The output layer '{uri.table()}' is also an input. Choose another name.")


def _fields(columns: Mapping[str, Sequence[object]]) -> QgsFields:
    fields = QgsFields()
    for name, values in columns.items():
        kinds = {str: QMetaType.Type.QString, float: QMetaType.Type.Double}
        fields.append(QgsField(name, kinds.get(type(values[0]) if values else int, QMetaType.Type.Int)))
    return fields
