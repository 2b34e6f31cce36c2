"""Every algorithm once through each interface, on inputs of several kinds."""

import time
from pathlib import Path

from areas import TILED, floor, in_another_crs, opened, simulate
from osgeo import gdal
from timing import processing_run, qgis_process, sized, start_up

from headscarp.core.common.progress import Progress
from headscarp.core.example.files import write_example
from headscarp.core.factors import from_vectors as recipes
from headscarp.core.mapping.finishing import MapOutputs
from headscarp.core.mapping.sample_points import training_points
from headscarp.core.methods import METHODS
from headscarp.core.methods.study_defaults import StudyOptions
from headscarp.core.model_file.model import Model
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.design import sample
from headscarp.core.screening.collinearity import Collinearity
from headscarp.core.screening.subset_errors import SubsetErrors
from headscarp.core.screening.swarm_importance import SwarmImportance
from headscarp.core.settings import TRAINING_DRAWS, ExampleSettings, ImportanceSettings, Settings
from headscarp.core.workflow.apply_model import apply_model
from headscarp.core.workflow.classify import classify_map
from headscarp.core.workflow.compare_maps import compare_maps
from headscarp.core.workflow.exposure import assess_exposure
from headscarp.core.workflow.make_factors import derive_from_features, derive_terrain
from headscarp.core.workflow.size_sweep import configured_by_size, sweep_sizes
from headscarp.core.workflow.study import run_study
from headscarp.core.workflow.susceptibility import map_susceptibility
from headscarp.core.workflow.validate import validate_map
from headscarp.core.workflow.zoning import make_zones

FEW = "frequencyratio", "baggingadtree", "applymodel", "validate"
# Shape, storage, landslides, whether some factors are in another CRS, and the algorithms if not all.
CASES = {
    "0.9 million cells, 100 landslides": ((700, 1300), TILED, 100, False, None),
    "9 million cells, 1,000 landslides": ((2100, 4300), TILED, 1000, False, None),
    "9 million cells, striped and uncompressed": ((4300, 2100), [], 1000, False, FEW),
    "9 million cells, 4 factors in another CRS": ((2100, 4300), TILED, 1000, True, FEW),
    "9 million cells, 100,000 landslides": (
        (2100, 4300),
        TILED,
        100_000,
        False,
        (*FEW, "ann", "nsga2fuzzy", "ensemble"),
    ),
}

TINY_CASE = {"A tiny area": ((120, 160), TILED, 30, True, None)}


def run(folder, arguments):
    for number, (title, (shape, storage, landslides, moved, some)) in enumerate(sized(CASES, TINY_CASE).items()):
        given = simulate(folder / str(number), shape, storage, landslides)
        jobs = _jobs(in_another_crs(given) if moved else given, folder / str(number), shape)
        least, start = (min(_timed(job)[0] for _ in range(3)) for job in (lambda g=given: floor(g, folder), start_up))
        print(f"\n{title}. The floor takes {least:.2f} s, and the start-up of {start:.2f} s is left out.")
        print(f"{'seconds (× the floor)':22}{'core':>16}{'processing.run':>16}{'qgis_process':>16}{'peak MB':>9}")
        for name, (parameters, core) in jobs.items():
            # At a tiny size, every algorithm runs but the methods that were not named.
            if name in (some or jobs) and (name in (arguments.methods or jobs) or sized(False, name not in METHODS)):
                parameters = {
                    key: str(value) if isinstance(value, Path) else value for key, value in parameters.items()
                }
                (whole, peak), algorithm = _timed(qgis_process, f"headscarp:{name}", parameters), f"headscarp:{name}"
                seconds = _timed(core)[0], _timed(processing_run, algorithm, parameters)[0], whole - start
                print(
                    f"{name:22}"
                    + "".join(f"{taken:8.2f} ({taken / least:5.1f})" for taken in seconds)
                    + f"{peak:9.0f}",
                    flush=True,
                )


def _timed(job, *arguments):
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def _jobs(given, folder, shape):
    """For each algorithm, its parameters and the same job through the core."""
    (layers, inventories), quiet, settings = opened(given), Progress(), Settings()
    scores, classes, model, tif, csv, gpkg = (
        folder / name for name in ("s.tif", "c.tif", "m.json", "o.tif", "o.csv", "o.gpkg")
    )
    processing_run(
        "headscarp:frequencyratio", {**given, "OUTPUT": str(scores), "CLASSES": str(classes), "MODEL": str(model)}
    )
    dem, slides, gauges = given["FACTORS"][0], given["INVENTORY"], str(folder / "gauges.gpkg")
    query = "SELECT ST_Centroid(geom) AS geom, fid * 37 % 100 AS rain FROM landslides LIMIT 100"
    gdal.VectorTranslate(gauges, slides, SQLStatement=query).Close()
    units = str(folder / "units.gpkg")
    query = "SELECT ST_Buffer(geom, 300) AS geom, fid % 12 AS unit FROM landslides LIMIT 1000"
    gdal.VectorTranslate(units, slides, SQLStatement=query).Close()
    side, two = round((shape[0] * shape[1]) ** 0.5), given["FACTORS"][:2]

    def sampled(draws=TRAINING_DRAWS):
        return sample(layers, inventories, settings, draws, quiet)

    def from_features(layer, recipe, **more):
        return {"INPUT": layer, "GRID": dem, "OUTPUT": tif, **more}, lambda: derive_from_features(
            Features.open(layer), Raster(dem), recipe, tif
        )

    def zones():
        with make_zones(Raster(str(classes))) as made:
            return list(made)

    def mapped(method):
        return given, lambda: map_susceptibility(method, layers, inventories, tif, Path(given["CLASSES"]))

    methods = sized(StudyOptions(), StudyOptions(["frequencyratio"]))
    table, ann = {**given, "OUTPUT": csv}, METHODS["ann"]
    return {
        "exampledata": (
            {"SIZE": side, "FOLDER": folder / "example"},
            lambda: write_example(folder / "example", ExampleSettings(side), quiet),
        ),
        "terrainfactors": ({"DEM": dem, "OUTPUT": tif}, lambda: derive_terrain(Layers(dem=Raster(dem)), tif)),
        "distancefactor": from_features(slides, recipes.DistanceTo()),
        "densityfactor": from_features(slides, recipes.DensityOf()),
        "categoryfactor": from_features(units, recipes.CategoriesOf("unit"), FIELD="unit"),
        "krigingfactor": from_features(gauges, recipes.KrigingOf("rain"), FIELD="rain"),
        "samples": (
            {**given, "OUTPUT": gpkg},
            lambda: training_points((found := sampled())[1].everything, found[0].stack.grid),
        ),
        "multicollinearity": (table, lambda: Collinearity.from_training(sampled()[1].final)),
        "psoimportance": (
            table,
            lambda: SwarmImportance.search(SubsetErrors(sampled()[1].final), ImportanceSettings(), 0, quiet),
        ),
        "sizesweep": (
            {**table, "SIZES": sized("", "1")},
            lambda: sweep_sizes(
                configured_by_size(ann.configured(settings), sized("", "1")), sampled(ann.non_landslides)[1], quiet
            ),
        ),
        **{id: mapped(method) for id, method in METHODS.items()},
        "study": (
            {"DEM": dem, "INVENTORY": slides, "OUTPUT": tif, "METHODS": list(methods.methods)},
            lambda: run_study(Layers(dem=Raster(dem)), inventories, MapOutputs(tif), options=methods),
        ),
        "applymodel": (
            {**given, "MODEL": model},
            lambda: apply_model(Model.load(model), layers, tif, Path(given["CLASSES"])),
        ),
        "classify": ({"INPUT": scores, "OUTPUT": tif}, lambda: classify_map(Raster(str(scores)), tif)),
        "validate": ({"INPUT": dem, "INVENTORY": slides}, lambda: validate_map(Raster(dem), inventories)),
        "comparemaps": (
            {"INPUTS": two, "INVENTORY": slides},
            lambda: compare_maps(list(map(Raster, two)), inventories),
        ),
        "zoning": ({"INPUT": classes, "OUTPUT": gpkg}, zones),
        "exposure": (
            {"INPUT": classes, "ASSETS": slides, "OUTPUT": gpkg},
            lambda: assess_exposure(Raster(str(classes)), Features.open(slides)),
        ),
    }
