"""The default study beside scikit-learn's default random forest: its map, and its time."""

import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from areas import opened
from osgeo import gdal, ogr
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from timing import disk_peak, median_seconds, processing_run, qgis_process, sized, start_up

from headscarp.core.common.progress import Progress
from headscarp.core.example.files import write_example
from headscarp.core.mapping.finishing import MapOutputs
from headscarp.core.methods.study_defaults import STUDY_SETTINGS, STUDY_TERRAIN_SETTINGS, StudyOptions
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.opening import open_bands
from headscarp.core.sampling.cells import cell_folds
from headscarp.core.sampling.dem_values import elevation_and_slope
from headscarp.core.sampling.design import sample
from headscarp.core.settings import SLOPING_DEGREES, ExampleSettings, Settings, TerrainSettings
from headscarp.core.workflow.make_factors import derive_terrain
from headscarp.core.workflow.study import run_study


def simulated(folder, size=None):
    write_example(folder, ExampleSettings(size or sized(400, 100)), Progress())
    names = ("geology", "land_cover", "rainfall", "stream_distance", "road_distance")
    factors = [str(folder / f"{name}.tif") for name in names]
    return {"DEM": str(folder / "dem.tif"), "FACTORS": factors, "INVENTORY": str(folder / "landslides.gpkg")}


def areas_of(folder, arguments):
    return json.loads(Path(arguments.areas).read_text()) if arguments.areas else {"simulated": simulated(folder)}


def forest(training, seed, jobs=None):
    samples = training.landslide_samples() + training.stable_samples()
    return RandomForestClassifier(random_state=seed, n_jobs=jobs).fit(samples.values.T, samples.is_landslide)


def training_regions(design, grid, fold):
    """As polygons of whole cells."""
    mask = gdal.GetDriverByName("MEM").Create("", grid.width, grid.height)
    mask.SetGeoTransform(grid.transform)
    mask.WriteArray((cell_folds(design.split, grid, grid.whole) != fold).astype(np.uint8))
    with ogr.GetDriverByName("GPKG").CreateDataSource("/vsimem/regions.gpkg") as polygons:
        layer = polygons.CreateLayer("regions")
        gdal.Polygonize(mask.GetRasterBand(1), mask.GetRasterBand(1), layer, -1)
        return Features("regions", grid.crs, [bytes(row.GetGeometryRef().ExportToWkb()) for row in layer])


def from_outside(folder, arguments):
    """The study sees only the training regions. Its map is read back, and scored in the other."""
    print(
        f"\nSpatial AUC over {arguments.seeds} seeds: study, forest, gain; again from {SLOPING_DEGREES}° up; and again"
        " with the forest on the study's own factors"
    )
    gains = []
    for name, area in areas_of(folder, arguments).items():
        layers, inventories = opened(area)
        derive_terrain(layers, folder / "plain.tif", TerrainSettings(derive=("elevation", "slope", "aspect")))
        plain = replace(
            layers, factors=[Raster(str(folder / "plain.tif"))] * area.get("ADD_TERRAIN", True) + layers.factors
        )
        derive_terrain(layers, folder / "all.tif", STUDY_TERRAIN_SETTINGS)
        equal = replace(layers, derived=open_bands(Raster(str(folder / "all.tif"))))
        aucs = np.array([_one_seed(layers, plain, equal, inventories, seed, folder) for seed in range(arguments.seeds)])
        gains.append((aucs[..., 0] - aucs[..., 1]).mean(axis=0))
        cells = (f"{ours.mean():.3f} {theirs.mean():.3f} {(ours - theirs).mean():+.3f} ± {(ours - theirs).std():.3f}"
                 for ours, theirs in aucs.transpose(1, 2, 0))  # fmt: skip
        print(f"{name:12}{'     '.join(cells)}", flush=True)
    print("mean gain   {:+.3f}; on sloping ground {:+.3f}; on equal factors {:+.3f}".format(*np.mean(gains, axis=0)))


def _one_seed(layers, plain, equal, inventories, seed, folder):
    study_area, design = sample(plain, inventories, Settings(seed=seed, non_landslide_ratio=1), 0, Progress())
    with_all = sample(equal, inventories, Settings(seed=seed, non_landslide_ratio=1), 0, Progress())[1]
    aucs = [[], [], []]
    for fold in design.split.folds:
        seen = replace(inventories, surveyed_area=training_regions(design, study_area.stack.grid, fold))
        # Neither the other methods nor the study's own test change the recommended map.
        settings, options = replace(STUDY_SETTINGS, validation="none", seed=seed), StudyOptions(["ensemble"])
        run_study(layers, seen, MapOutputs(folder / "map.tif"), None, settings, options)
        test = design.test[design.test.fold == fold]
        with gdal.Open(str(folder / "map.tif")) as dataset:
            scores = dataset.ReadAsArray().ravel()
        ours, same = scores[test.id], with_all.test[with_all.test.fold == fold]
        pair = scores[same.id], forest(with_all.training(fold), seed).predict_proba(same.values.T)[:, 1]
        aucs[2].append([roc_auc_score(same.is_landslide, own) for own in pair])
        theirs = forest(design.training(fold), seed).predict_proba(test.values.T)[:, 1]
        sloping = elevation_and_slope(study_area.dem, test.id, Progress())[1] >= SLOPING_DEGREES
        for found, among in zip(aucs[:2], (np.ones_like(sloping), sloping), strict=True):
            if len(set(test.is_landslide[among])) == 2:
                found.append([roc_auc_score(test.is_landslide[among], own[among]) for own in (ours, theirs)])
    return [np.mean(found, axis=0) for found in aucs]


def speed(folder, arguments):
    print("\nA default study with its report, and the default forest alone on its factors: seconds")
    for name, area in areas_of(folder, arguments).items():
        _time_area(name, {**area, **sized({}, {"METHODS": ["frequencyratio"]})}, folder)
    for side in sized([3163], []):
        _time_area("10 million", simulated(folder / "large", side), folder)


def province(folder):
    """One run, since it takes minutes."""
    area = simulated(folder / "area", sized(10_000, 100))
    # Without GRID, the study would average so fine a DEM to a tenth as many cells.
    area = {"DEM": area["DEM"], "GRID": area["DEM"], "INVENTORY": area["INVENTORY"]}
    outputs = {"OUTPUT": "map.tif", "CLASSES": "classes.tif", **sized({"REPORT": "report.html"}, {})}
    given = {**area, **{key: str(folder / "out" / file) for key, file in outputs.items()}}
    with disk_peak(folder / "out") as disk:
        start = time.perf_counter()
        peak = qgis_process("headscarp:study", {**given, **sized({}, {"METHODS": ["adtree"]})})
        seconds = time.perf_counter() - start
    cells = np.prod(gdal.Info(given["OUTPUT"], format="json")["size"])
    print(
        f"\nA study of {cells:,} cells: {seconds:.0f} s, {peak:.0f} MB, and {disk[0] / cells:.1f} bytes a cell on disk"
    )


def _time_area(name, area, folder):
    given = {
        **area,
        **{key: str(folder / file) for key, file in (("OUTPUT", "a.tif"), ("CLASSES", "b.tif"), ("REPORT", "c.html"))},
    }
    processing_run("headscarp:study", {**given, "METHODS": ["frequencyratio"], "FOLDER": str(folder / name)})
    layers, inventories = opened(area)
    layers = replace(
        layers, factors=[Raster(str(path)) for path in sorted((folder / name).glob("factor_*.tif"))] + layers.factors
    )
    study_area, design = sample(layers, inventories, Settings(non_landslide_ratio=1), 0, Progress())

    def forest_alone():
        """It is spared sampling, and writing its map."""
        for fold in design.split.folds:
            forest(design.training(fold), 0, -1).predict_proba(design.test[design.test.fold == fold].values.T)
        block = study_area.stack.read(study_area.stack.grid.whole)
        forest(design.final, 0, -1).predict_proba(block.values[:, block.valid].T)

    seconds = median_seconds(
        {
            "forest": forest_alone,
            "processing.run": lambda: processing_run("headscarp:study", given),
            "qgis_process": lambda: qgis_process("headscarp:study", given),
            "start-up": start_up,
        },
        rounds=1,
    )
    print(
        f"{name:12}"
        + ", ".join(f"{job} {taken:.1f} ({taken / seconds['forest']:.1f}×)" for job, taken in seconds.items()),
        flush=True,
    )
