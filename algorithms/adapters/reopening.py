"""The reloading of project layers whose file a run has replaced, which would otherwise show the earlier data."""

from collections.abc import Iterable
from pathlib import Path

from qgis.core import QgsMapLayer, QgsProject, QgsProviderRegistry, QgsRasterLayer
from qgis.PyQt.QtCore import QThread


def reopen_layers(project: QgsProject | None, files: Iterable[Path]) -> None:
    """Reopen the project's layers that read these files. Layers that belong to another thread are left alone."""
    replaced = set(files)
    for layer in project.mapLayers().values() if project and replaced else ():
        path = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path")
        if path and Path(path).resolve() in replaced and layer.thread() == QThread.currentThread():
            _reopen(layer, Path(path))


def _reopen(layer: QgsMapLayer, path: Path) -> None:
    if isinstance(layer, QgsRasterLayer):
        # GDAL saves the earlier file's statistics when it lets go of it, beside what is now the new one.
        sidecar = path.with_name(f"{path.name}.aux.xml")
        own = sidecar.read_bytes() if sidecar.is_file() else None
        layer.setDataSource("", layer.name(), layer.providerType())
        sidecar.unlink(missing_ok=True)
        if own:
            sidecar.write_bytes(own)
        layer.setDataSource(str(path), layer.name(), "gdal", True)
    else:
        layer.reload()
        layer.updateFields()
        layer.updateExtents()
    layer.triggerRepaint()
