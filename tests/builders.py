"""Small simulated layers, and runs on them through `processing.run`."""

from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr
from scipy import ndimage

gdal.UseExceptions()

SHAPE = (90, 120)
WEST, NORTH, CELL = 500_000, 4_000_000, 10
TRANSFORM = (WEST, CELL, 0, NORTH, 0, -CELL)
UTM = "EPSG:32633"

DATA = Path(__file__).with_name("data")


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


class Feedback:
    """What the core tells whoever runs it, kept for a test to read."""

    def __init__(self, cancel_at=np.inf):
        self.text, self.percents, self._cancel_at = "", [0], cancel_at

    def setProgress(self, percent):
        self.percents.append(percent)

    def isCanceled(self):
        return self.percents[-1] >= self._cancel_at

    def pushInfo(self, text):
        self.text += text + "\n"
