"""The algorithms that turn a vector layer into a factor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from ...core.settings import DENSITY_CELLS, VARIOGRAMS
from ..base import Algorithm, Group, Run
from ..parameters import kinds, shared
from ..parameters.kinds import Parameter, Source, advanced

if TYPE_CHECKING:
    from ...core.factors.from_vectors import Recipe


class VectorFactor(Algorithm):
    """The base of the algorithms that make one factor from a vector layer, on the grid of a raster."""

    toolbox_group = Group.PREPARE
    page = "factors.md#vector-layers"
    layer: ClassVar[tuple[str, Any]]  # The input's label, and its kind of geometry.
    product: ClassVar[str]

    def recipe(self) -> type[Recipe]:
        """Import and return the class that makes the factor."""
        raise NotImplementedError

    def own_parameters(self) -> list[Parameter]:
        """Return the parameters that only this kind of factor has."""
        raise NotImplementedError

    def parameters(self) -> list[Parameter]:
        label, geometry = self.layer
        return [
            kinds.vector("INPUT", label, "In any CRS.", geometry),
            kinds.raster("GRID", "Raster that gives the grid", "Usually the DEM."),
            *self.own_parameters(),
            kinds.text(
                "NAME", "Name of the factor", "As the report will show it. By default, after the layer or field."
            ),
            kinds.raster_output("OUTPUT", self.product, "A factor that any method takes as it is."),
        ]

    def execute(self, run: Run) -> None:
        from ...core.workflow.make_factors import derive_from_features
        from ..adapters.map_outputs import factor_style

        inputs, outputs, progress = run
        features, recipe = inputs.loaded("INPUT", progress), inputs.build(self.recipe(), progress)
        derived = derive_from_features(features, inputs.get("GRID"), recipe, outputs["OUTPUT"], progress)
        outputs.style("OUTPUT", factor_style(derived))


class DistanceFactor(VectorFactor):
    """Maps the distance in metres to the nearest road, river, fault or other feature.

    Features outside the grid count too. Inside a polygon the distance is 0, unless you measure to the
    outlines, as for geological contacts.
    """

    title = "Distance factor"
    layer = "Points, lines or polygons", Source.VectorAnyGeometry
    product = "Distance"

    def recipe(self) -> type[Recipe]:
        from ...core.factors.from_vectors import DistanceTo

        return DistanceTo

    def own_parameters(self) -> list[Parameter]:
        return [kinds.flag("OUTLINES", "Measure to the outlines of polygons", "From inside them too.")]


class DensityFactor(VectorFactor):
    """Maps the kilometres of line, or the number of points, per square kilometre round each cell.

    Polygons count by their outlines. Features outside the grid count too, so do not clip the layer first.
    """

    title = "Density factor"
    layer = "Points or lines", Source.VectorAnyGeometry
    product = "Density"

    def recipe(self) -> type[Recipe]:
        from ...core.factors.from_vectors import DensityOf

        return DensityOf

    def own_parameters(self) -> list[Parameter]:
        return [kinds.amount("RADIUS", "Radius (m)", f"By default about {DENSITY_CELLS} cells.")]


class CategoryFactor(VectorFactor):
    """Turns a map of geology, soil or land cover into a factor of classes.

    The field may hold text or numbers. Its values become the class names in the legend and the report.

    A cell takes the polygon under its centre, or the smaller if two overlap. Under no polygon it has no
    value, and a susceptibility map will have none there either.
    """

    title = "Category factor"
    layer = "Polygons", Source.VectorPolygon
    product = "Categories"

    def recipe(self) -> type[Recipe]:
        from ...core.factors.from_vectors import CategoriesOf

        return CategoriesOf

    def own_parameters(self) -> list[Parameter]:
        return [kinds.field("FIELD", "Field that names the class", "Text or numbers.", of="INPUT", optional=False)]


class KrigingFactor(VectorFactor):
    """Interpolates rainfall, or any other value measured at points, by ordinary kriging.

    The variogram is fitted for you. The log gives it, with the error of predicting each gauge from the
    others. If that is no smaller than the error of their plain mean, the pattern means little.

    Gauges outside the grid count too, and those at one place are averaged. Ten or more are advisable.
    """

    title = "Kriging factor"
    layer = "Gauges", Source.VectorPoint
    product = "Kriged values"

    def recipe(self) -> type[Recipe]:
        from ...core.factors.from_vectors import KrigingOf

        return KrigingOf

    def own_parameters(self) -> list[Parameter]:
        values = kinds.field("FIELD", "Field with the values", "Empty values are skipped.", of="INPUT", optional=False)
        variogram = kinds.choice("VARIOGRAM", "Variogram", "auto: the one that fits best.", VARIOGRAMS, VARIOGRAMS[0])
        return [values, *advanced(variogram, shared.nodata())]
