"""The parameters that several algorithms share, each worded once."""

from collections.abc import Sequence

from ...core.settings import CUTS, ELEVATION_UNITS, TERRAIN_FACTORS, Settings
from .kinds import (
    Parameter,
    Source,
    advanced,
    amount,
    band,
    choice,
    field,
    file_output,
    flag,
    on_request,
    points_output,
    raster,
    raster_output,
    rasters,
    setting,
    text,
    vector,
    vectors,
)

CUTS_HELP = (
    "natural_breaks: the most uniform classes. geometric: widths that grow by one ratio. "
    "quantile: equal areas. equal: equal widths."
)


def factors(further: bool = False) -> list[Parameter]:
    return [
        rasters(
            "FACTORS",
            "Further factors (rainfall, NDVI…)" if further else "Factors (slope, elevation, rainfall…)",
            "Rasters on any grid. Every band is a factor. Class codes and directions are recognised by their values.",
        ),
        rasters("CATEGORICAL", "Factors of classes (geology, land cover…)", "Rasters of class codes."),
        rasters(
            "CIRCULAR",
            "Factors of direction (aspect)",
            "Rasters of degrees from north; −1 is flat, and so is nodata on level ground.",
        ),
    ]


def inventory() -> list[Parameter]:
    return [
        vector("INVENTORY", "Landslides", "Points, lines or polygons, in any CRS."),
        field(
            "LABEL_FIELD",
            "Field that marks landslide (1) or stable (0)",
            "1/0, true/false or yes/no. Leave it empty if every feature is a landslide. Stable points are used as "
            "given; stable polygons are where non-landslide cells are drawn.",
            of="INVENTORY",
        ),
        *advanced(all_landslides()),
        vector(
            "SURVEYED_AREA",
            "Area surveyed for landslides",
            "All samples, counts and tests come from inside. The map still covers the whole grid.",
            Source.VectorPolygon,
            optional=True,
        ),
    ]


def all_landslides() -> Parameter:
    help = "A run stops if a field of 1 and 0 looks like a label that you did not choose. Set this if it is none."
    return flag("ALL_LANDSLIDES", "Every feature is a landslide", help)


def nodata() -> Parameter:
    help = (
        "Undeclared codes such as −9999, the padding round a clipped raster and the sea are found in the data. To keep "
        "them as data, type none. To add a value, type it. For single layers, write as in: dem: 0; slope: none"
    )
    return text("NODATA", "Nodata values that the layers do not declare", help)


def continuous() -> Parameter:
    help = "Their names, with commas between. They are then never taken for classes or directions."
    return text("CONTINUOUS", "Factors that are quantities", help)


def landslide_id() -> Parameter:
    help = "Features that share a value, such as a scarp and its body, are one landslide."
    return field("ID_FIELD", "Field that identifies a landslide", help, of="INVENTORY")


def dem(help: str, optional: bool = True) -> list[Parameter]:
    unit = "auto takes the unit that the file states, or else metres. It stops and asks where that is in doubt."
    return [
        raster("DEM", "Elevation model (DEM)", help, optional),
        *advanced(
            band("DEM_BAND", "DEM band", "DEM"),
            choice("ELEVATION_UNIT", "Unit of the DEM's heights", unit, ELEVATION_UNITS, ELEVATION_UNITS[0]),
        ),
    ]


def seed() -> Parameter:
    return setting("SEED", "Random seed", "The same seed gives the same result, and the same tests for every method.")


def validation() -> list[Parameter]:
    return [
        setting(
            "VALIDATION",
            "Validation",
            "spatial: predict each region from the others; the honest test. random: hold out a random share, as "
            "most papers do; it flatters. none: no test.",
        ),
        *advanced(
            setting("FOLDS", "Regions, for spatial validation", "Landslides are clustered into this many regions."),
            setting("TEST_SHARE", "Test share, for random validation (%)", "The map is made from the rest."),
            seed(),
        ),
    ]


def grid() -> list[Parameter]:
    return advanced(
        raster("GRID", "Raster that gives the grid", "By default the DEM, or else the finest factor.", optional=True),
        amount("CELL_SIZE", "Cell size (m)", "By default that of the grid."),
        vector(
            "MASK", "Limit the map to", "Polygons. Cells outside get no value.", Source.VectorPolygon, optional=True
        ),
        text(
            "FACTOR_NAMES", "Factor names", "One for each factor, in the order of the three lists, with commas between."
        ),
        text("EXCLUDE", "Factors to leave out", "Their names, with commas between."),
        nodata(),
    )


def sampling(default: str) -> list[Parameter]:
    return advanced(
        landslide_id(),
        setting(
            "SAMPLING",
            "Cells taken from each landslide",
            "auto: each method's usual. " * (default == "auto")
            + "centre, highest (needs the DEM) or all. Tests always take one cell per landslide.",
            default=default,
            options=(*["auto"] * (default == "auto"), "centre", "highest", "all"),
        ),
        setting(
            "NON_LANDSLIDE_RATIO",
            "Non-landslide cells per landslide sample",
            "For training. 0 draws a few thousand, which steadies the result; most papers use 1.",
        ),
        setting(
            "BUFFER",
            "Gap between landslides and non-landslide cells (m)",
            "For training only. Even at 0 they never touch.",
        ),
    )


def samples() -> list[Parameter]:
    """All that a tool needs to draw the samples that a method would."""
    on_grid = dem("It gives the grid. It is not a factor itself.")
    return [*factors(), *inventory(), *on_grid, *validation(), *sampling("centre"), *grid(), *advanced(continuous())]


def encoding() -> Parameter:
    help = "raw: each factor's own values. frequency_ratio: the ratios of its classes. auto: the best for the method."
    return setting("ENCODING", "How factors enter the model", help)


def factor_classes() -> list[Parameter]:
    return advanced(
        setting("FACTOR_CLASSIFICATION", "How factors are cut into classes", CUTS_HELP),
        setting("FACTOR_CLASSES", "Classes per factor", "For continuous factors."),
        setting("FACTOR_BREAKS", "Your own factor breaks", "For example: slope: 10, 20, 30; dem: 300, 450"),
    )


def map_classes(with_test: bool, default: str = Settings.classification) -> list[Parameter]:
    by_share = " landslide_share: classes that hold set shares of the held-out landslides." * with_test
    shares = " For landslide_share: each class's percentage, as 2, 5, 13, 25, 55." * with_test
    return [
        setting(
            "CLASSIFICATION",
            "How the map is cut into classes",
            f"{CUTS_HELP} manual: your own breaks.{by_share}",
            options=(*CUTS, "manual", *["landslide_share"] * with_test),
            default=default,
        ),
        setting("CLASS_COUNT", "Number of susceptibility classes", "From very low to very high."),
        setting("BREAKS", "Your own class breaks", f"For manual: rising scores, as 0.2, 0.4, 0.6, 0.8.{shares}"),
    ]


def assessment_outputs() -> list[Parameter]:
    return [
        file_output("REPORT", "Report", "One HTML page with the map, its tests and its settings.", "html"),
        file_output("METRICS", "Metrics", "The report's figures, for scripts.", "json"),
    ]


def map_outputs() -> list[Parameter]:
    return [
        raster_output("OUTPUT", "Susceptibility", "A score per cell; higher is more susceptible."),
        raster_output("CLASSES", "Susceptibility classes", "From 1, very low, upwards.", optional=True),
    ]


def training(cells: str, classification: str = Settings.classification) -> list[Parameter]:
    """How a method is sampled, tested and classed. The arguments are the defaults that differ."""
    later = "A later or independent inventory. If given, it is the test, in place of the validation."
    same = "By default the field of the same name as for the landslides, if it has one."
    return [
        *validation(),
        *advanced(vector("TEST_INVENTORY", "Landslides for testing", later, optional=True)),
        *advanced(
            field("TEST_LABEL_FIELD", "Field that marks test landslide (1) or stable (0)", same, of="TEST_INVENTORY")
        ),
        *factor_classes(),
        *advanced(*map_classes(True, classification)),
        *sampling(cells),
        *advanced(setting("BOOTSTRAPS", "Refits for the uncertainty", "Each takes as long as one fold of the test.")),
        *grid(),
        *advanced(continuous()),
    ]


def model_outputs() -> list[Parameter]:
    spread = "The standard deviation of the score over refits to resampled landslides. It takes several times as long."
    return [
        *map_outputs(),
        *assessment_outputs(),
        file_output("MODEL", "Model", "For 'Apply a saved model'.", "json"),
        points_output("TEST_SAMPLES", "Test samples", "The test points with their held-out scores.", optional=True),
        on_request(raster_output("UNCERTAINTY", "Uncertainty", spread, optional=True)),
    ]


def novelty() -> Parameter:
    help = "How many of a cell's factors lie outside what the model saw. Above 0, its score is an extrapolation."
    return on_request(raster_output("NOVELTY", "Novelty", help, optional=True))


def derive(default: Sequence[str]) -> Parameter:
    return choice(
        "DERIVE", "Terrain factors to derive", "One band each; context gives 25.", TERRAIN_FACTORS, list(default)
    )


def sources() -> list[Parameter]:
    """The raw layers of a study."""
    distances = "Each gives a factor of the distance to its features; for polygons, to their outlines."
    names = text("DISTANCE_NAMES", "Names of the layers for distances", "One for each, with commas between.")
    found = [vectors("DISTANCE_TO", "Distance to roads, faults, rivers…", distances), *advanced(names)]
    for name, label in (("GEOLOGY", "Geology"), ("LAND_COVER", "Land cover")):
        found += [
            vector(name, label, "Polygons. Ground under none of them is not mapped.", Source.VectorPolygon, True),
            field(f"{name}_FIELD", f"Field that names the {label.lower()}", "Text or numbers.", of=name),
        ]
    return found
