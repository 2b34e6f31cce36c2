from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from headscarp.algorithms.base import Algorithm, icon_path
from headscarp.algorithms.checking.compare_maps import CompareMaps
from headscarp.algorithms.checking.validate import Validate
from headscarp.algorithms.factors.terrain import TerrainFactors
from headscarp.algorithms.factors.vectors import CategoryFactor, DensityFactor, DistanceFactor, KrigingFactor
from headscarp.algorithms.methods import adtree, baselines, fuzzy
from headscarp.algorithms.methods.bivariate import FrequencyRatio, StatisticalIndex, WeightsOfEvidence
from headscarp.algorithms.methods.neural import AbcAnn, Ann, PsoAnn
from headscarp.algorithms.screening.samples import Samples
from headscarp.algorithms.screening.tools import Multicollinearity, PsoImportance, SizeSweep
from headscarp.algorithms.start.example_data import ExampleData
from headscarp.algorithms.start.study import Study
from headscarp.algorithms.using import decisions
from headscarp.algorithms.using.apply_model import ApplyModel
from headscarp.algorithms.using.classify import Classify
from headscarp.core.version import VERSION

ALGORITHMS: tuple[type[Algorithm], ...] = (
    *(Study, ExampleData),
    *(TerrainFactors, DistanceFactor, DensityFactor, CategoryFactor, KrigingFactor),
    *(Samples, Multicollinearity, PsoImportance, SizeSweep),
    *(StatisticalIndex, FrequencyRatio, WeightsOfEvidence),
    *(Ann, PsoAnn, AbcAnn),
    *fuzzy.ALGORITHMS,
    *adtree.ALGORITHMS,
    *baselines.ALGORITHMS,
    *(Validate, CompareMaps, Classify, ApplyModel),
    *decisions.ALGORITHMS,
)


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "headscarp"

    def name(self) -> str:
        return "Headscarp"

    def versionInfo(self) -> str:
        return VERSION

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return icon_path("headscarp")

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())
