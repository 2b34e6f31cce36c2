"""Small simulated layers, and runs on them through `processing.run`."""

import csv
import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, gdal_array, ogr, osr
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsProject
from scipy import ndimage

gdal.UseExceptions()

SHAPE = (90, 120)
WEST, NORTH, CELL = 500_000, 4_000_000, 10
TRANSFORM = (WEST, CELL, 0, NORTH, 0, -CELL)
UTM = "EPSG:32633"


def system(crs):
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def raster(path, values, transform=TRANSFORM, crs=UTM, nodata=None, names=(), driver="GTiff"):
    dataset = gdal.GetDriverByName("MEM").CreateCopy("", gdal_array.OpenArray(np.ascontiguousarray(values)))
    dataset.SetGeoTransform(transform)
    if crs:
        dataset.SetSpatialRef(system(crs))
    for number in range(1, dataset.RasterCount + 1):
        if nodata is not None:
            dataset.GetRasterBand(number).SetNoDataValue(nodata)
        if names:
            dataset.GetRasterBand(number).SetDescription(names[number - 1])
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    gdal.GetDriverByName(driver).CreateCopy(str(path), dataset).Close()
    return str(path)


def vector(path, shapes, crs=UTM, **columns):
    kinds = {int: ogr.OFTInteger, float: ogr.OFTReal, str: ogr.OFTString}
    Path(path).unlink(missing_ok=True)
    with ogr.GetDriverByName("GPKG").CreateDataSource(str(path)) as dataset:
        first = ogr.CreateGeometryFromWkt(shapes[0]).GetGeometryType() if shapes else ogr.wkbPoint
        same = len({shape.split()[0] for shape in shapes if shape}) <= 1
        layer = dataset.CreateLayer(Path(path).stem, system(crs) if crs else None, first if same else ogr.wkbUnknown)
        for name, values in columns.items():
            layer.CreateField(ogr.FieldDefn(name, kinds[type(values[0])]))
        dataset.StartTransaction()
        for number, shape in enumerate(shapes):
            feature = ogr.Feature(layer.GetLayerDefn())
            if shape:
                feature.SetGeometry(ogr.CreateGeometryFromWkt(shape))
            for name, values in columns.items():
                feature[name] = values[number]
            layer.CreateFeature(feature)
        dataset.CommitTransaction()
    return str(path)


def xy(row, column, transform=TRANSFORM):
    return gdal.ApplyGeoTransform(transform, float(column), float(row))


def point(row, column, transform=TRANSFORM):
    return "POINT ({} {})".format(*xy(row + 0.5, column + 0.5, transform))


def box(top, left, bottom, right):
    corners = [xy(*corner) for corner in ((top, left), (top, right), (bottom, right), (bottom, left), (top, left))]
    return f"POLYGON (({', '.join(f'{x} {y}' for x, y in corners)}))"


def read(path):
    """With NaN for nodata."""
    with gdal.Open(str(path)) as dataset:
        values, nodata = dataset.ReadAsArray().astype(float), dataset.GetRasterBand(1).GetNoDataValue()
    return np.where(values == nodata, np.nan, values)


def rows_of(path):
    with ogr.Open(str(path)) as dataset:
        return [{**row.items(), "xy": row.GetGeometryRef().GetPoint_2D()} for row in dataset.GetLayer()]


def field(seed, shape=SHAPE, blur=4):
    """Smooth, from 0 to 1."""
    values = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), blur)
    return ((values - values.min()) / np.ptp(values)).astype(np.float32)


class Log(QgsProcessingFeedback):
    def __init__(self, cancel_at=None):
        super().__init__()
        self.text, self.percents = "", []
        self.progressChanged.connect(self.percents.append)
        if cancel_at is not None:
            self.progressChanged.connect(lambda percent: percent >= cancel_at and self.cancel())

    def pushInfo(self, text):
        self.text += text + "\n"


@dataclass
class Run:
    results: dict
    log: str

    def __getitem__(self, name):
        return self.results[name]

    @property
    def map(self):
        return read(self["OUTPUT"])

    @property
    def metrics(self):
        return json.loads(Path(self["METRICS"]).read_text("utf-8"))

    @property
    def weights(self):
        with Path(self["WEIGHTS"]).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    @property
    def report(self):
        return Path(self["REPORT"]).read_text("utf-8")

    def assert_equals(self, other):
        np.testing.assert_array_equal(self.map, other.map)
        np.testing.assert_array_equal(read(self["CLASSES"]), read(other["CLASSES"]))
        assert self["AUC"] == other["AUC"]


def run(algorithm, feedback=None, **parameters):
    import processing

    feedback = feedback or Log()
    given = {name: str(value) if isinstance(value, Path) else value for name, value in parameters.items()}
    return Run(processing.run(f"headscarp:{algorithm}", given, feedback=feedback), feedback.text)


def in_project(layer):
    """For a layer used in a failing run. QGIS keeps that run's callers alive, and a layer must not outlive QGIS."""
    return QgsProject.instance().addMapLayer(layer)


def refused(words):
    """A message with these words, and no traceback."""
    return pytest.raises(QgsProcessingException, match=f"(?s)^(?!.*Traceback).*{words}")


class Area:
    """Slope, rain and geology, with landslides that favour steep ground and one rock."""

    def __init__(self, folder):
        self.folder = folder
        self.slope, self.rain = 45 * field(1), 800 + 400 * field(2)
        self.geology = np.digitize(field(3), [0.35, 0.5, 0.65]).astype(np.int16)
        chance = np.exp(self.slope / 6 + (self.geology == 2)).astype(float).ravel()
        cells = np.random.default_rng(4).choice(chance.size, 80, replace=False, p=chance / chance.sum())
        self.cells = [divmod(cell, SHAPE[1]) for cell in cells.tolist()]
        self.points = [point(*cell) for cell in self.cells]
        self.inputs = self.layers()
        self._runs = itertools.count()

    def layers(self, folder="in", change=lambda values: values, points=None, **placing):
        files = {
            name: raster(self.folder / folder / f"{name}.tif", change(getattr(self, name)), **placing)
            for name in ("slope", "rain", "geology")
        }
        inventory = vector(self.folder / folder / "slides.gpkg", points or self.points, placing.get("crs", UTM))
        return {"FACTORS": [files["slope"], files["rain"]], "CATEGORICAL": [files["geology"]], "INVENTORY": inventory}

    def raster(self, name, values, **options):
        return raster(self.folder / (name if "." in name else f"{name}.tif"), values, **options)

    def vector(self, shapes, name="other", **options):
        return vector(self.folder / f"{name}.gpkg", shapes, **options)

    def with_rain(self, rain):
        return [self.inputs["FACTORS"][0], rain]

    def outputs(self, **endings):
        number = next(self._runs)
        return {name: self.folder / "out" / f"{name.lower()}{number}.{ending}" for name, ending in endings.items()}

    def run(self, algorithm="frequencyratio", **changes):
        outputs = self.outputs(OUTPUT="tif", CLASSES="tif", METRICS="json", MODEL="json", WEIGHTS="csv")
        return run(algorithm, **{**self.inputs, **outputs, **changes})

    def apply(self, model, **changes):
        factors = {name: self.inputs[name] for name in ("FACTORS", "CATEGORICAL")}
        return run("applymodel", MODEL=model, **{**factors, **self.outputs(OUTPUT="tif", CLASSES="tif"), **changes})
