import numpy as np
import pytest
from osgeo import gdal
from qgis.core import Qgis
from scipy import ndimage

from builders import CELL, NORTH, SHAPE, TRANSFORM, WEST, field, read
from headscarp.core.common.progress import Progress
from headscarp.core.raster import stack
from headscarp.core.settings import BASIC_TERRAIN_FACTORS, TERRAIN_FACTORS
from headscarp.core.terrain.depressions import fill_depressions
from runs import Log, refused, run

HILLS = 500 + 150 * field(11, blur=7) + field(12, blur=1)
FOOT = 1200 / 3937
IN_FEET = {"transform": (6.5e6, CELL / FOOT, 0, 1.9e6, 0, -CELL / FOOT), "crs": "EPSG:2229"}
INNER = np.s_[1:-1, 1:-1]


def derive(area, elevation, placing=None, **parameters):
    dem = elevation if isinstance(elevation, str) else area.raster("dem", elevation, **placing or {})
    result = run("terrainfactors", DEM=dem, **area.outputs(OUTPUT="tif"), **parameters)
    names = [band["description"] for band in gdal.Info(result["OUTPUT"], format="json")["bands"]]
    return dict(zip(names, result.map.reshape(len(names), *result.map.shape[-2:]), strict=True))


def assert_same(found, expected, share=0.995):
    """A hair's difference in a height can turn a stream, so a few cells may differ."""
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        close = np.isclose(found[name], values, rtol=5e-3, atol=2e-2 * values.std())
        assert close.mean() >= share, name


def test_slope_and_aspect_agree_with_gdaldem(area):
    bands = derive(area, np.round(HILLS / 3))
    assert tuple(bands) == BASIC_TERRAIN_FACTORS and np.isfinite(list(bands.values())).all()
    for name in ("slope", "aspect"):
        gdal.DEMProcessing(area.folder / "gdal.tif", area.folder / "dem.tif", name).Close()
        expected = np.nan_to_num(read(area.folder / "gdal.tif"), nan=-1)
        np.testing.assert_allclose(bands[name][INNER], expected[INNER], atol=1e-3)
    assert (bands["aspect"] == -1).any()


@pytest.mark.parametrize("transform", [TRANSFORM, (WEST, 10, 0, NORTH, 0, -25), (WEST, 6, 8, NORTH, 8, -6)])
def test_a_plane_keeps_its_slope_to_the_edge_and_beside_holes_on_any_grid(area, transform):
    rows, columns = np.indices(SHAPE)
    _, a, b, _, c, d = transform
    plane = 2000 + 0.3 * (a * columns + b * rows) + 0.4 * (c * columns + d * rows)
    plane[30:40, 50:70] = np.nan
    bands = derive(area, plane, {"transform": transform})
    known = ~np.isnan(plane)
    assert all((np.isnan(values) == ~known).all() for values in bands.values())
    np.testing.assert_allclose(bands["slope"][known], np.degrees(np.arctan(0.5)), atol=1e-3)
    np.testing.assert_allclose(bands["aspect"][known], 180 + np.degrees(np.arctan2(3, 4)), atol=1e-3)
    np.testing.assert_allclose(bands["curvature"][known], 0, atol=1e-5)


def test_curvatures_of_a_quadratic_surface(area):
    rows, columns = np.indices(SHAPE)
    x, y = 10 * (columns - 60.3), -20 * (rows - 45.6)
    xx, yy, xy = -4e-4, 2e-4, 3e-4
    bands = derive(area, xx * x**2 / 2 + yy * y**2 / 2 + xy * x * y, {"transform": (WEST, 10, 0, NORTH, 0, -20)})
    p, q = xx * x + xy * y, yy * y + xy * x
    profile = -(xx * p * p + 2 * xy * p * q + yy * q * q) / (p * p + q * q)
    plan = -(xx * q * q - 2 * xy * p * q + yy * p * p) / (p * p + q * q)
    for name, expected in {"profile_curvature": profile, "plan_curvature": plan, "curvature": plan + profile}.items():
        np.testing.assert_allclose(bands[name][INNER], expected[INNER], atol=1e-6)


def test_wetness_and_stream_power_of_a_tilted_plane(area):
    rows = np.indices((40, 200))[0]
    bands = derive(area, 500 - 2.0 * rows)
    upslope = CELL * (rows[:, 100] + 1)
    np.testing.assert_allclose(bands["twi"][:, 100], np.log(upslope / 0.2), rtol=1e-4)
    np.testing.assert_allclose(bands["spi"][:, 100], upslope * 0.2, rtol=1e-4)


def test_the_stream_of_a_straight_valley(area):
    rows, columns = np.indices((200, 81))
    given = {"STREAM_THRESHOLD": 0.01, "DENSITY_RADIUS": 200}
    bands = derive(area, 900 - 0.5 * rows + 4.0 * np.abs(columns - 40), **given)
    np.testing.assert_allclose(bands["stream_distance"][100], CELL * np.abs(columns[0] - 40), atol=0.5)
    assert bands["stream_density"][100, 40] == pytest.approx(0.4 / (np.pi * 0.2**2), rel=0.01)
    assert bands["stream_density"][199, 40] == pytest.approx(bands["stream_density"][100, 40], rel=0.05)
    assert bands["stream_density"][100, 5] == 0


def test_sinks_fill_to_the_level_at_which_they_spill():
    pitted = np.pad(HILLS + 8 * field(13, blur=1), 1, constant_values=np.nan)
    ground = np.nan_to_num(pitted, nan=-np.inf)
    water = np.where(np.isnan(pitted), ground, np.inf)  # Flood it all, and drain it (Planchon and Darboux 2002).
    while (water != (drained := np.maximum(ground, ndimage.minimum_filter(water, 3)))).any():
        water = drained
    assert (water > ground).mean() > 0.05
    fill_depressions(pitted, Progress())
    np.testing.assert_array_equal(pitted[INNER], water[INNER])


@pytest.mark.skipif(Qgis.versionInt() < 34400, reason="QGIS fills sinks from 3.44")
def test_sinks_fill_as_in_qgis(area):
    import processing

    pitted = HILLS + 8 * field(13, blur=1)
    given = {"INPUT": area.raster("pits", pitted), "MIN_SLOPE": 0, "OUTPUT_FILLED_DEM": str(area.folder / "filled.tif")}
    expected = read(processing.run("native:fillsinkswangliu", given)["OUTPUT_FILLED_DEM"])
    framed = np.pad(pitted, 1, constant_values=np.nan)
    fill_depressions(framed, Progress())
    assert (expected > pitted).mean() > 0.05
    np.testing.assert_array_equal(framed[INNER], expected)


def test_relief_and_context_agree_with_scipy(area):
    given = {"DERIVE": ["slope", "relief", "context"], "RELIEF_RADIUS": 65, "CONTEXT_RADII": "60"}
    bands = derive(area, HILLS, {"transform": (WEST, 10, 0, NORTH, 0, -20)}, **given)
    rows, columns = np.mgrid[-3:4, -6:7]
    disc, box = {"footprint": np.hypot(20 * rows, 10 * columns) <= 65}, {"size": (7, 13)}
    heights, slope = HILLS.astype(float), bands["slope"]
    expected = {
        "relief": ndimage.maximum_filter(heights, **disc) - ndimage.minimum_filter(heights, **disc),
        "above_mean_60m": heights - ndimage.uniform_filter(heights, **box),
        "above_lowest_60m": heights - ndimage.minimum_filter(heights, **box),
        "below_highest_60m": ndimage.maximum_filter(heights, **box) - heights,
        "mean_slope_60m": ndimage.uniform_filter(slope, **box),
        "slope_spread_60m": ndimage.generic_filter(slope, np.std, **box),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(bands[name][3:-3, 6:-6], values[3:-3, 6:-6], atol=2e-3, err_msg=name)
    assert bands["above_mean_60m"][0, 0] == pytest.approx(heights[0, 0] - heights[:4, :7].mean(), abs=1e-3)


def test_no_factor_depends_on_the_window(area, monkeypatch):
    holed = np.where(field(14) > 0.8, np.nan, HILLS)
    whole = derive(area, holed, DERIVE=list(TERRAIN_FACTORS))
    monkeypatch.setattr(stack, "plan_windows", lambda grid, *_: grid.whole.tiles(37, 50))
    np.testing.assert_equal(derive(area, holed, DERIVE=list(TERRAIN_FACTORS)), whole)
    assert len(whole) == 11 + 25


@pytest.mark.parametrize(
    "placing",
    [IN_FEET, {"transform": (10, CELL / 55_800, 0, 60.004, 0, -CELL / 111_412), "crs": "EPSG:4326"}, {"crs": ""}],
)
def test_the_same_ground_in_feet_in_degrees_and_with_no_crs(area, placing):
    everything = {"DERIVE": list(TERRAIN_FACTORS), "ELEVATION_UNIT": "metres"}
    assert_same(derive(area, HILLS, placing, **everything), derive(area, HILLS, **everything))


def test_heights_in_feet(area):
    gentle, expected = HILLS / 10, derive(area, HILLS / 10, DERIVE="slope")
    assert_same(derive(area, gentle / FOOT, ELEVATION_UNIT="feet", DERIVE="slope"), expected)
    assert_same(derive(area, gentle / FOOT, {**IN_FEET, "crs": "EPSG:2229+6360"}, DERIVE="slope"), expected)


@pytest.mark.parametrize("elevation", [np.zeros((30, 30)), np.full((30, 30), 7.0), HILLS[:1], HILLS[:2, :2]])
def test_level_and_tiny_dems_give_finite_factors(area, elevation):
    assert np.isfinite(list(derive(area, elevation, DERIVE=list(TERRAIN_FACTORS)).values())).all()


def test_a_model_takes_the_bands_as_they_are(area):
    terrain = run("terrainfactors", DEM=area.raster("dem", HILLS), **area.outputs(OUTPUT="tif"))["OUTPUT"]
    result = area.run(FACTORS=[terrain], CATEGORICAL=[])
    assert tuple(result.metrics["factors"]) == BASIC_TERRAIN_FACTORS
    assert "North-east" in {row["class"] for row in result.weights if row["factor"] == "aspect"}


def test_hopeless_requests_are_refused(area, monkeypatch):
    for names in ("slope", "twi"):
        with refused("'dem' has no cell with a value"):
            derive(area, HILLS * np.nan, DERIVE=names)
    with refused("largest catchment is"):
        derive(area, HILLS, STREAM_THRESHOLD=50)
    with refused("RELIEF_RADIUS is 0.01 m.*in metres"):
        derive(area, HILLS, RELIEF_RADIUS=0.01)
    with refused("DERIVE is 'tpi'"):
        derive(area, HILLS, DERIVE="tpi")
    monkeypatch.setattr(gdal, "GetUsablePhysicalRAM", lambda: 200_000)
    with refused("Set CELL_SIZE to 18 m"):
        derive(area, HILLS)
    assert not list((area.folder / "out").iterdir())
    assert derive(area, HILLS, CELL_SIZE=18)["twi"].shape == (50, 67)


@pytest.mark.parametrize("percent", [3, 12, 30, 60])
def test_cancelling_leaves_nothing(area, percent):
    result = run("terrainfactors", Log(percent), DEM=area.raster("dem", HILLS), **area.outputs(OUTPUT="tif"))
    assert "Cancelled" in result.log and not list((area.folder / "out").iterdir())
