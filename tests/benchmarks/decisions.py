"""Zoning against GDAL's sieve and polygonize, and exposure against QGIS's zonal histogram."""

from math import ceil
from pathlib import Path

import numpy as np
from areas import TILED, create, utm
from osgeo import gdal, ogr
from scipy import ndimage
from timing import median_seconds, processing_run, qgis_process, sized

BUILDINGS = sized(100_000, 50)
MIN_AREA = 0.5


def simulate(folder, side, cell):
    """Speckled classes, hills, and oblong or L-shaped houses of 8 to 25 m at any angle."""
    folder.mkdir(exist_ok=True)
    random, shape = np.random.default_rng(1), (side, side)
    transform = 400_000, cell, 0, 5_000_000, 0, -cell
    paths = {name: str(folder / name) for name in ("classes.tif", "dem.tif", "houses.gpkg")}

    def smooth(cells):
        coarse = random.random((side // cells, side // cells), np.float32)
        return ndimage.zoom(coarse, side / len(coarse), order=1)

    score = smooth(40) + 0.5 * smooth(5) + 0.15 * random.random(shape, np.float32)
    with create(paths["classes.tif"], shape, gdal.GDT_Byte, TILED) as dataset:
        dataset.SetGeoTransform(transform)
        dataset.WriteArray(1 + np.digitize(score, np.quantile(score[::7, ::7], (0.3, 0.55, 0.75, 0.9))))
        dataset.GetRasterBand(1).SetNoDataValue(0)
    with create(paths["dem.tif"], shape, gdal.GDT_Float32, TILED) as dataset:
        dataset.SetGeoTransform(transform)
        dataset.WriteArray(600 * smooth(100) + 30 * smooth(10))
    by_size = np.array([0, 1, 1 + 1j, 1j, 0]), np.array([0, 1, 1 + 0.5j, 0.5 + 0.5j, 0.5 + 1j, 1j, 0])
    with ogr.GetDriverByName("GPKG").CreateDataSource(paths["houses.gpkg"]) as dataset:
        layer = dataset.CreateLayer("houses", utm(), ogr.wkbPolygon)
        layer.CreateField(ogr.FieldDefn("address", ogr.OFTString))
        dataset.StartTransaction()
        for number, (across, down, length, width, turn) in enumerate(random.random((BUILDINGS, 5))):
            plan = by_size[number % 3 == 0]
            corners = (plan.real * (8 + 17 * length) + 1j * plan.imag * (8 + 7 * width)) * np.exp(2j * np.pi * turn)
            corners += complex(400_000 + across * side * cell, 5_000_000 - down * side * cell)
            ring = ", ".join(f"{corner.real} {corner.imag}" for corner in corners)
            feature = ogr.Feature(layer.GetLayerDefn())
            feature["address"] = f"House {number}"
            feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POLYGON (({ring}))"))
            layer.CreateFeature(feature)
        dataset.CommitTransaction()
    return paths.values()


def sieve_and_polygonize(classes, cell, output):
    """At GDAL's best: the raster in memory, and one transaction."""
    Path(output).unlink(missing_ok=True)
    raster = gdal.Translate("", classes, format="MEM")
    band = raster.GetRasterBand(1)
    gdal.SieveFilter(band, None, band, ceil(MIN_AREA * 1e4 / cell**2), 4)
    with ogr.GetDriverByName("GPKG").CreateDataSource(output) as dataset:
        layer = dataset.CreateLayer("zones", utm(), ogr.wkbPolygon)
        layer.CreateField(ogr.FieldDefn("class", ogr.OFTInteger))
        dataset.StartTransaction()
        gdal.Polygonize(band, None, layer, 0)
        dataset.CommitTransaction()


def run(folder):
    """The zonal histogram is slower where buildings are smaller than a cell, so both cases are timed."""
    for side, cell in sized(((2000, 30), (2000, 10), (6400, 30), (6400, 10)), [(200, 10)]):
        _time_case(folder / f"{side}-{cell}", side, cell)


def _time_case(folder, side, cell):
    classes, dem, houses = simulate(folder, side, cell)
    output, peer = str(folder / "ours.gpkg"), str(folder / "peer.gpkg")
    exposure = {"INPUT": classes, "ASSETS": houses, "OUTPUT": output}
    ours = {
        "zoning": ("headscarp:zoning", {"INPUT": classes, "MIN_AREA": MIN_AREA, "OUTPUT": output}),
        "exposure": ("headscarp:exposure", exposure),
        "exposure with a DEM": ("headscarp:exposure", {**exposure, "DEM": dem}),
    }
    histogram = {"INPUT_RASTER": classes, "RASTER_BAND": 1, "INPUT_VECTOR": houses, "OUTPUT": peer}
    jobs = {
        "GDAL": lambda: sieve_and_polygonize(classes, cell, peer),
        "zonal histogram": lambda: processing_run("native:zonalhistogram", histogram),
        **{name: lambda call=call: processing_run(*call) for name, call in ours.items()},
    }
    seconds = median_seconds(jobs)
    print(f"\n{side} × {side} simulated cells of {cell} m and {BUILDINGS:,} buildings, to a GeoPackage")
    for name, call in ours.items():
        other = "GDAL" if name == "zoning" else "zonal histogram"
        print(
            f"  {name} {seconds[name]:.2f} s, {other} {seconds[other]:.2f} s: {seconds[name] / seconds[other]:.2f} "
            f"of its time; qgis_process peaks at {qgis_process(*call):.0f} MB"
        )
