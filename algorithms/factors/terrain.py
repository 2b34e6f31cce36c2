"""The algorithm that derives terrain factors from a DEM."""

from ...core import settings
from ..base import Algorithm, Group, Run
from ..parameters import shared
from ..parameters.kinds import Parameter, advanced, amount, raster_output, text


class TerrainFactors(Algorithm):
    """Derives terrain factors from a DEM, as one raster of named bands that any method takes as it is.

    <i>slope</i> and <i>aspect</i> are in degrees. The <i>curvatures</i> are per metre, and positive where
    convex. <i>twi</i> is the wetness index and <i>spi</i> the stream power. <i>relief</i> is the range of
    heights nearby. <i>stream_distance</i> (m) and <i>stream_density</i> (km/km²) use streams traced on the DEM.

    <i>context</i> adds 25 bands that describe the ground round each cell at five scales. They suit large
    inventories, and not the methods that add up class weights.

    The DEM may be in any CRS, degrees too. Give one that covers whole catchments.
    """

    title = "Terrain factors"
    toolbox_group = Group.PREPARE
    page = "factors.md#terrain"

    def parameters(self) -> list[Parameter]:
        context = ", ".join(map(str, settings.CONTEXT_CELLS))
        about = "By default about {} cells.".format
        return [
            *shared.dem("Bare-earth elevations, from before the landslides if possible.", optional=False),
            shared.derive(settings.BASIC_TERRAIN_FACTORS),
            *advanced(
                amount("CELL_SIZE", "Cell size (m)", "By default that of the DEM."),
                amount("RELIEF_RADIUS", "Radius for relief (m)", about(settings.RELIEF_CELLS)),
                amount("STREAM_THRESHOLD", "Catchment at which a stream starts (km²)", about(settings.STREAM_CELLS)),
                amount("DENSITY_RADIUS", "Radius for stream density (m)", about(settings.DENSITY_CELLS)),
                text("CONTEXT_RADII", "Radii for context (m)", f"With commas between. {about(context)}"),
                shared.nodata(),
            ),
            raster_output("OUTPUT", "Terrain factors", "One named band per factor."),
        ]

    def execute(self, run: Run) -> None:
        from ...core.raster.layers import Layers
        from ...core.workflow.make_factors import derive_terrain
        from ..adapters.map_outputs import factor_style

        inputs, outputs, progress = run
        chosen = inputs.build(settings.TerrainSettings, progress)
        derived = derive_terrain(inputs.build(Layers, progress), outputs["OUTPUT"], chosen, progress)
        progress.log(f"Bands: {', '.join(factor.name for factor in derived.factors)}.")
        outputs.style("OUTPUT", factor_style(derived))
