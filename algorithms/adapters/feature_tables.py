"""Features on their way to a vector output."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

from qgis.core import Qgis, QgsCoordinateReferenceSystem, QgsFeature, QgsField, QgsFields, QgsGeometry, QgsPoint
from qgis.PyQt.QtCore import QMetaType

from ...core.common.progress import Progress
from ...core.common.table_files import spreadsheet_safe
from ...core.mapping.sample_points import Points

KINDS = {int: QMetaType.Type.Int, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
SHORTEST_LIMIT = 10  # Of a field's name, in a shapefile.


@dataclass(frozen=True)
class FeatureTable:
    fields: QgsFields
    kind: Qgis.WkbType
    crs: QgsCoordinateReferenceSystem
    features: Iterable[QgsFeature]  # They may be made as they are read, and only once.
    count: int
    has_own_key: bool = False  # Whether a field named fid can be a GeoPackage's key.

    @classmethod
    def from_rows(
        cls,
        columns: Mapping[str, type],
        kind: Qgis.WkbType,
        crs: str,
        rows: Iterable[tuple[QgsGeometry, list[Any]]],
        count: int,
    ) -> "FeatureTable":
        fields = _fields(QgsField(name, KINDS[own]) for name, own in columns.items())

        def features() -> Iterator[QgsFeature]:
            for geometry, attributes in rows:
                feature = QgsFeature()
                feature.setGeometry(geometry)
                feature.setAttributes(attributes)
                yield feature

        return cls(fields, kind, QgsCoordinateReferenceSystem.fromWkt(crs), features(), count)

    @classmethod
    def from_points(cls, points: Points) -> "FeatureTable":
        columns = {
            name: float if isinstance(next(iter(own), 0), float) else int for name, own in points.columns.items()
        }
        rows = ((QgsGeometry(QgsPoint(*xy)), own) for xy, *own in zip(points.xy, *points.columns.values(), strict=True))
        return cls.from_rows(columns, Qgis.WkbType.Point, points.crs, rows, len(points.xy))

    def extended(self, columns: Mapping[str, tuple[str, type, Sequence[Any]]]) -> tuple["FeatureTable", dict[str, str]]:
        """With further columns, each a label, a type and values. Also the names that these get, beside the old."""
        fields, names = QgsFields(self.fields), {}
        for name, (label, kind, _) in columns.items():
            names[name] = _free_name(name, fields)
            field = QgsField(names[name], KINDS[kind])
            field.setAlias(label if names[name] == name else f"{label} ({names[name]})")
            fields.append(field)

        def features() -> Iterator[QgsFeature]:
            for feature, *more in zip(self.features, *(values for _, _, values in columns.values()), strict=True):
                feature.setAttributes(feature.attributes() + more)
                yield feature

        return replace(self, fields=fields, features=features()), names

    def for_spreadsheet(self) -> "FeatureTable":
        """With no heading or text that is a formula."""
        headings = {name: str(spreadsheet_safe(name)) for name in self.fields.names()}

        def safe(feature: QgsFeature) -> QgsFeature:
            feature.setAttributes(list(map(spreadsheet_safe, feature.attributes())))
            return feature

        return replace(self.renamed(headings), features=map(safe, self.features))

    def renamed(self, names: Mapping[str, str]) -> "FeatureTable":
        fields = QgsFields(self.fields)
        for old, new in names.items():
            fields.rename(fields.indexOf(old), new)
        return replace(self, fields=fields)

    def reserved(self) -> dict[str, str]:
        """Fields with the name of a GeoPackage's key or shapes, each with another name that is free."""
        own = ("geom",) if self.has_own_key else ("geom", "fid")
        return {name: _free_name(name.lower(), self.fields) for name in self.fields.names() if name.lower() in own}


def is_key(fields: QgsFields, features: Sequence[QgsFeature]) -> bool:
    """Whether there is a field named fid with a whole number of its own for each feature. Merged layers repeat them."""
    if "fid" not in fields.names():
        return False
    index = fields.indexOf("fid")
    values = [feature.attributes()[index] for feature in features]
    return set(map(type, values)) == {int} and min(values) >= 0 and len(set(values)) == len(values)


def batches(features: Iterable[QgsFeature], progress: Progress) -> Iterator[list[QgsFeature]]:
    """Large enough to cross into QGIS cheaply, and small enough to cancel between."""
    rest = iter(features)
    while batch := list(islice(rest, 500)):
        progress.check()
        yield batch


def _fields(each: Iterable[QgsField]) -> QgsFields:
    fields = QgsFields()
    for field in each:
        fields.append(field)
    return fields


def _free_name(name: str, fields: QgsFields) -> str:
    taken = {own.casefold()[:SHORTEST_LIMIT] for own in fields.names()}
    endings = (f"_{number}" * (number > 1) for number in count(1))
    return next(free for end in endings if (free := name[: SHORTEST_LIMIT - len(end)] + end) not in taken)
