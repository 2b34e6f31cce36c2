import numpy as np
import pytest
from osgeo import gdal

from builders import SHAPE, box, point, raster, vector, xy
from headscarp.core.common.progress import Progress
from headscarp.core.geometry.cell_runs import CellRuns
from headscarp.core.geometry.grid import Window
from headscarp.core.geometry.shapes import Shapes
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.opening import open_band


def burn(folder, shapes, all_touched=False):
    """Our area, its grid, and GDAL's answer."""
    blank, layer = (raster(folder / "grid.tif", np.zeros(SHAPE, np.uint8)), vector(folder / "shapes.gpkg", shapes))
    with gdal.Open(blank, gdal.GA_Update) as dataset:
        gdal.Rasterize(dataset, layer, burnValues=[1], allTouched=all_touched)
        expected = dataset.ReadAsArray() > 0
    grid = open_band(Raster(blank)).grid
    return (
        CellRuns.from_shapes(Shapes.from_features(Features.open(layer), Progress()), grid, Progress()),
        grid,
        expected,
    )


def path(positions):
    return ", ".join("{} {}".format(*xy(*position)) for position in positions)


@pytest.mark.parametrize("seed", range(10))
def test_polygons_cover_the_cells_that_gdal_burns(tmp_path, seed):
    rings = np.random.default_rng(seed).uniform(-30, 150, (3, 2, 7, 2))  # They cross themselves and the edge.
    shapes = [f"POLYGON (({path([*outer, outer[0]])}), ({path([*inner, inner[0]])}))" for outer, inner in rings]
    area, grid, expected = burn(tmp_path, shapes)
    np.testing.assert_array_equal(area.covers(grid.whole), expected)
    np.testing.assert_array_equal(area.covers(Window(11, 17, 30, 40)), expected[11:41, 17:57])


@pytest.mark.parametrize("seed", range(10))
def test_lines_cover_the_cells_that_gdal_touches(tmp_path, seed):
    line = np.random.default_rng(seed).uniform(-30, 150, (6, 2))
    area, grid, expected = burn(tmp_path, [f"LINESTRING ({path(line)})"], all_touched=True)
    np.testing.assert_array_equal(area.covers(grid.whole), expected)


def test_small_and_overlapping_shapes_keep_their_cells(tmp_path):
    area, grid, _ = burn(tmp_path, [box(1.1, 2.1, 1.3, 2.3), box(1, 2, 2, 4), point(1, 3), point(-1, 3)])
    assert sorted(zip(*area.cells(grid), strict=True)) == [(0, 122), (1, 122), (1, 123), (2, 123)]


def test_a_reach_grows_the_area_across_windows(tmp_path):
    area, _, _ = burn(tmp_path, [point(9, 9)])
    assert np.argwhere(area.covers(Window(10, 10, 5, 5), reach=(2, 1))).tolist() == [[0, 0]]


@pytest.mark.parametrize("reach", [(0,), (1, 1), (9, 8, 6, 0)])
def test_single_cells_are_held_as_a_window_is_covered(tmp_path, reach):
    corners = np.random.default_rng(0).integers(-3, SHAPE, (30, 2)).tolist()
    area, grid, _ = burn(tmp_path, [box(row, column, row + 5, column + 12) for row, column in corners])
    expected = area.covers(grid.whole, reach).ravel()
    np.testing.assert_array_equal(area.holds(grid.cells(grid.whole).ravel(), grid, reach), expected)
