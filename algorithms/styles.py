"""How output rasters look: in a .qml beside the file, and on the layer that QGIS opens after a run."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import ClassVar, TypeAlias

from qgis.core import (
    Qgis,
    QgsColorRampShader,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsMapLayer,
    QgsPalettedRasterRenderer,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsRasterRenderer,
    QgsRasterShader,
    QgsSingleBandPseudoColorRenderer,
)
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomDocument

from ..core.palette import CATEGORIES, SUSCEPTIBILITY, class_colours
from ..core.staging import OUR_MARK

Style: TypeAlias = QgsRasterRenderer


def ramp(low: float, high: float, colours: Sequence[str] = SUSCEPTIBILITY, band: int = 1) -> Style:
    high = high if high > low else low + 1
    stops = [QgsGradientStop(i / (len(colours) - 1), QColor(colour)) for i, colour in enumerate(colours)]
    gradient = QgsGradientColorRamp(stops[0].color, stops[-1].color, False, stops[1:-1])
    function = QgsColorRampShader(low, high, gradient)
    values = [low + (high - low) * stop.offset for stop in stops]
    function.setColorRampItemList(
        [
            QgsColorRampShader.ColorRampItem(value, stop.color, f"{value:.4g}")
            for value, stop in zip(values, stops, strict=True)
        ]
    )
    shader = QgsRasterShader(low, high)
    shader.setRasterShaderFunction(function)
    renderer = QgsSingleBandPseudoColorRenderer(None, band, shader)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    return renderer


def classes(names: Sequence[str]) -> Style:
    return categories(dict(enumerate(names, 1)), class_colours(len(names)))


def categories(labels: Mapping[float, str], colours: Sequence[str] = CATEGORIES) -> Style:
    pairs = zip(labels.items(), cycle(colours))
    entries = [QgsPalettedRasterRenderer.Class(code, QColor(colour), name) for (code, name), colour in pairs]
    return QgsPalettedRasterRenderer(None, 1, entries)


def save_style(style: Style, raster: Path) -> QDomDocument:
    document = QDomDocument("qgis")
    root, pipe = document.createElement("qgis"), document.createElement("pipe")
    root.setAttribute("version", Qgis.version())
    root.setAttribute("styleCategories", "Symbology")
    document.appendChild(root).appendChild(pipe)
    root.appendChild(document.createComment(OUR_MARK))
    style.writeXml(document, pipe)
    raster.with_suffix(".qml").write_text(document.toString(), "utf-8")
    return document


def apply_on_loading(style: QDomDocument, raster: str, context: QgsProcessingContext) -> None:
    """Processing ignores the .qml when it opens an output."""
    if context.willLoadLayerOnCompletion(raster):
        context.layerToLoadOnCompletionDetails(raster).setPostProcessor(_StyleLoader(style))


class _StyleLoader(QgsProcessingLayerPostProcessorInterface):
    waiting: ClassVar[set["_StyleLoader"]] = set()  # QGIS keeps no Python object alive.

    def __init__(self, style: QDomDocument) -> None:
        super().__init__()
        self._style = style
        self.waiting.add(self)

    def postProcessLayer(self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: object) -> None:
        layer.importNamedStyle(self._style)
        layer.triggerRepaint()
        self.waiting.discard(self)
