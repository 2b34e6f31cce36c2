import pickle

import numpy as np
import pytest
from osgeo import gdal

from builders import CELL, NORTH, SHAPE, WEST, field, raster, read
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Kind
from headscarp.core.raster import alignment
from headscarp.core.raster.band import Raster
from headscarp.core.raster.layers import Layers, changed
from headscarp.core.raster.opening import open_band


def stack_of(folder, path, kind=Kind.CONTINUOUS):
    grid = Raster(raster(folder / "grid.tif", np.zeros(SHAPE, np.uint8)))
    return Layers(grid=grid).stack([changed(open_band(Raster(str(path))), kind=kind)], Progress())[0]


def whole(stack):
    return stack.read(stack.grid.whole).values[0]


def sized(cell, shift=0):
    return WEST + shift, cell, 0, NORTH - shift, 0, -cell


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("source", ["shifted", "coarser", "finer", "degrees"])
def test_values_do_not_depend_on_the_window(tmp_path, monkeypatch, source, kind):
    values = np.round(300 * field(0, (250, 300)))
    values[40:60, 50:80] = np.nan
    transform = {"shifted": sized(CELL, CELL / 2), "coarser": sized(37, -50)}.get(source, sized(3.7, 21))
    path = raster(tmp_path / "a.tif", values, transform)
    if source == "degrees":
        path = gdal.Warp(tmp_path / "b.tif", path, dstSRS="EPSG:4326", dstNodata=-1e4).GetDescription()
    stack = stack_of(tmp_path, path, kind)
    expected, pieces = whole(stack), np.empty(SHAPE, np.float32)
    monkeypatch.setattr(alignment, "SOURCE_CELLS", 2000)
    for window in stack.grid.whole.tiles(23, 31):
        pieces[window.within(stack.grid.whole)] = stack.read(window).values[0]
    assert np.isfinite(expected).mean() > 0.5
    np.testing.assert_allclose(pieces, expected, rtol=1e-6)


def test_interpolation_agrees_with_gdalwarp(tmp_path):
    path = raster(tmp_path / "a.tif", field(0, (40, 50)), sized(37, -50))
    bounds = WEST, NORTH - SHAPE[0] * CELL, WEST + SHAPE[1] * CELL, NORTH
    gdal.Warp(tmp_path / "b.tif", path, outputBounds=bounds, xRes=CELL, yRes=CELL, resampleAlg="bilinear").Close()
    np.testing.assert_allclose(whole(stack_of(tmp_path, path)), read(tmp_path / "b.tif"), atol=1e-6)


def test_finer_cells_are_averaged_without_their_undeclared_nodata(tmp_path):
    values = field(0, (270, 360))
    values[::6, ::6] = np.nan
    stack = stack_of(tmp_path, raster(tmp_path / "a.tif", np.nan_to_num(values, nan=-9999), sized(CELL / 3)))
    np.testing.assert_allclose(whole(stack), np.nanmean(values.reshape(90, 3, 120, 3), axis=(1, 3)), atol=1e-5)


@pytest.mark.parametrize("cell", [3, 25])
@pytest.mark.parametrize(("kind", "pair"), [(Kind.CATEGORICAL, (1, 9)), (Kind.CIRCULAR, (5, 355))])
def test_codes_and_directions_are_never_blended(tmp_path, cell, kind, pair):
    values = np.random.default_rng(0).choice(np.float32(pair), (300, 400))
    assert set(np.unique(whole(stack_of(tmp_path, raster(tmp_path / "a.tif", values, sized(cell)), kind)))) == set(pair)


def test_a_stack_is_plain_data(tmp_path):
    stack = stack_of(tmp_path, raster(tmp_path / "a.tif", field(0)))
    np.testing.assert_array_equal(whole(stack), whole(pickle.loads(pickle.dumps(stack))))


@pytest.mark.parametrize(
    ("crs", "transform", "metres"),
    [
        ("EPSG:32633", (WEST, 10, 0, NORTH, 0, -20), (10, 20)),
        ("EPSG:2229", (6e6, 100, 0, 2e6, 0, -100), (30.48, 30.48)),
        ("EPSG:4326", (10, 1e-3, 0, 60.045, 0, -1e-3), (55.8, 111.41)),
        ("EPSG:3857", (0, 100, 0, 8_404_238, 0, -100), (50.13, 50.04)),
        ("EPSG:32633", (WEST, 6, 8, NORTH, 8, -6), (10, 10)),
        ("", (0, 2, 0, 0, 0, -2), (2, 2)),
    ],
)
def test_cells_are_measured_in_metres_on_the_ground(tmp_path, crs, transform, metres):
    grid = open_band(Raster(raster(tmp_path / "a.tif", field(0), transform, crs))).grid
    assert grid.cell_metres == pytest.approx(metres, rel=3e-4)
