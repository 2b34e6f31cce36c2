"""Whole runs against the floor: one thread reading every factor once and writing one raster."""

import numpy as np
from osgeo import gdal, ogr, osr
from scipy import ndimage
from timing import median_seconds, processing_run, qgis_process, start_up

from headscarp.core.methods import METHODS
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.workflow.susceptibility import map_susceptibility

TILED = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"]
STORAGE = {"tiled DEFLATE": TILED, "striped, uncompressed": []}
CELL = 10
FREQUENCY_RATIO = "headscarp:frequencyratio"


def utm():
    system = osr.SpatialReference()
    system.ImportFromEPSG(32633)
    return system


def create(path, shape, kind, options):
    dataset = gdal.GetDriverByName("GTiff").Create(str(path), shape[1], shape[0], 1, kind, options)
    dataset.SetGeoTransform((400_000, CELL, 0, 5_000_000, 0, -CELL))
    dataset.SetSpatialRef(utm())
    return dataset


def simulate(folder, shape, options, landslides=1000):
    """Nine continuous factors, an aspect and two of classes, and round landslides of about nine cells."""
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(1)
    paths = [str(folder / f"factor{number}.tif") for number in range(12)]
    for number, path in enumerate(paths):
        coarse = random.random((shape[0] // 40, shape[1] // 40), np.float32)
        values = ndimage.zoom(coarse, np.divide(shape, coarse.shape), order=1)
        if number < 10:
            values = (0.9 * values + 0.1 * random.random(shape, np.float32)) * 360
        with create(path, shape, gdal.GDT_Float32 if number < 10 else gdal.GDT_Byte, options) as dataset:
            dataset.WriteArray(values if number < 10 else (1 + 12 * values).astype(np.uint8))
            dataset.GetRasterBand(1).SetNoDataValue(-9999 if number < 10 else 0)
    with ogr.GetDriverByName("GPKG").CreateDataSource(str(folder / "landslides.gpkg")) as dataset:
        layer = dataset.CreateLayer("landslides", utm(), ogr.wkbPolygon)
        dataset.StartTransaction()
        for down, across in random.random((landslides, 2)) * shape * CELL:
            feature = ogr.Feature(layer.GetLayerDefn())
            feature.SetGeometry(
                ogr.CreateGeometryFromWkt(f"POINT ({400_000 + across} {5_000_000 - down})").Buffer(17, 3)
            )
            layer.CreateFeature(feature)
        dataset.CommitTransaction()
    return {
        "FACTORS": paths[:9],
        "CIRCULAR": paths[9:10],
        "CATEGORICAL": paths[10:],
        "INVENTORY": str(folder / "landslides.gpkg"),
        "OUTPUT": str(folder / "map.tif"),
        "CLASSES": str(folder / "classes.tif"),
    }


def floor(parameters, folder):
    for path in parameters["CATEGORICAL"] + parameters["CIRCULAR"] + parameters["FACTORS"]:
        with gdal.Open(path) as dataset:
            values = dataset.ReadAsArray()
    with create(folder / "floor.tif", values.shape, gdal.GDT_Float32, TILED) as dataset:
        dataset.WriteArray(values)


def core(parameters, folder):
    layers = Layers(*([Raster(uri) for uri in parameters[key]] for key in ("FACTORS", "CATEGORICAL", "CIRCULAR")))
    inventories = Inventories(Features.open(parameters["INVENTORY"]))
    map_susceptibility(METHODS["frequencyratio"], layers, inventories, folder / "map.tif", folder / "classes.tif")


def speed(folder):
    print("\nfrequencyratio with 12 factors, spatial validation and classes: seconds (× the floor)")
    cases = [((3000, 3000), name, 1000) for name in STORAGE]
    cases += [((3000, 3000), "tiled DEFLATE", 100_000), ((700, 1300), "tiled DEFLATE", 100)]
    for number, (shape, storage, landslides) in enumerate(cases):
        print(f"{shape[0]} × {shape[1]} cells, {storage}, {landslides:,} landslides")
        _time_case(simulate(folder / str(number), shape, STORAGE[storage], landslides), folder)


def _time_case(given, folder):
    seconds = median_seconds(
        {
            "floor": lambda: floor(given, folder),
            "core": lambda: core(given, folder),
            "processing.run": lambda: processing_run(FREQUENCY_RATIO, given),
            "qgis_process": lambda: qgis_process(FREQUENCY_RATIO, given),
            "report": lambda: qgis_process(FREQUENCY_RATIO, {**given, "REPORT": str(folder / "report.html")}),
            "start-up": start_up,
        }
    )
    report, start = seconds.pop("report") - seconds["qgis_process"], seconds.pop("start-up")
    seconds["qgis_process"] -= start
    print("  " + ", ".join(f"{name} {taken:.2f} ({taken / seconds['floor']:.1f}×)" for name, taken in seconds.items()))
    print(f"  qgis_process is given without its start-up of {start:.2f}; the report adds {report:.2f}")


def memory(folder):
    print("\nPeak memory of qgis_process, on 6400 × 6400 cells and 12 factors: MB")
    for number, (storage, options) in enumerate(STORAGE.items()):
        given = simulate(folder / str(number), (6400, 6400), options)
        model, report = {"MODEL": str(folder / "model.json")}, {"REPORT": str(folder / "report.html")}
        factors = {key: value for key, value in given.items() if key != "INVENTORY"}
        runs = {
            "frequencyratio": {**given, **model, **report, "DEM": given["FACTORS"][0]},
            "applymodel": {**factors, **model},
            "classify": {"INPUT": given["OUTPUT"], "OUTPUT": given["CLASSES"]},
            "validate": {"INPUT": given["OUTPUT"], "INVENTORY": given["INVENTORY"], **report},
        }
        peaks = (f"{name} {qgis_process(f'headscarp:{name}', parameters):.0f}" for name, parameters in runs.items())
        print(f"  {storage}: {', '.join(peaks)}")
