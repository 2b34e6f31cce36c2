"""When the machine fails a run, the earlier files stay whole."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from kit import Kit
from osgeo import ogr
from qgis.core import QgsPointXY, QgsProject, QgsRasterLayer, QgsVectorLayer

from builders import xy
from runs import Log, in_project, refused, run


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def bound_by_permissions():
    """Root writes anywhere, so on Linux it lays that power down for a while."""
    if sys.platform != "linux" or os.geteuid():
        yield
        return
    library, header, powers = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    library.capget(header, powers)
    library.capset(header, (ctypes.c_uint32 * 6)(powers[0] & ~0b10, *powers[1:]))
    try:
        yield
    finally:
        library.capset(header, powers)


@pytest.mark.skipif(sys.platform == "win32", reason="Folders have no read-only mode there")
@pytest.mark.parametrize("locked", ["folder", "file"])
@pytest.mark.parametrize("name", ["frequencyratio", "applystudy", "zoning"])
def test_a_read_only_place_is_refused(tmp_path, name, locked):
    kit = Kit(tmp_path)
    output = Path(kit.clean(name)["OUTPUT"])
    before, place = contents(output.parent), output if locked == "file" else output.parent
    place.chmod(0o555)
    with bound_by_permissions(), refused("Cannot write"):
        kit.call(name, OUTPUT=output)
    place.chmod(0o755)
    assert contents(output.parent) == before


KILLED = """
import os, sys
from headscarp.core import classify
from osgeo import gdal

gdal.Dataset.WriteArray = lambda *given, write=gdal.Dataset.WriteArray: (write(*given), os._exit(9))
classify(sys.argv[1], sys.argv[2])
"""


def test_a_process_that_dies_in_writing_leaves_the_earlier_files(area):
    first = area.run()
    before = contents(area.folder / "out")
    assert subprocess.run([sys.executable, "-c", KILLED, area.inputs["FACTORS"][0], first["CLASSES"]]).returncode == 9
    after = contents(area.folder / "out")
    assert before.items() < after.items()
    assert all(".headscarp-" in str(path) for path in after.keys() - before.keys())
    area.run(CLASSES=first["CLASSES"]).assert_equals(first)


@pytest.mark.parametrize("has_links", [True, False])
def test_if_one_output_is_locked_none_is_replaced(area, monkeypatch, has_links):
    first, replace = area.run(), Path.replace
    Path(first["OUTPUT"] + ".ovr").write_text("earlier")
    before = contents(area.folder / "out")

    def refuse(*_):
        raise PermissionError(13, "In use")

    def locked(source, target):  # As on Windows, while a spreadsheet has the file open.
        return (refuse if first["WEIGHTS"] in (str(source), str(target)) else replace)(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    with refused("Cannot write to .*weights0.csv: In use.*kept in .*headscarp-result-1"):
        area.run("statisticalindex", **{name: first[name] for name in ("OUTPUT", "CLASSES", "WEIGHTS")})
    (area.folder / "out/headscarp-result-1").rename(area.folder / "kept")
    assert {"output0.tif", "classes0.tif", "weights0.csv"} < {path.name for path in contents(area.folder / "kept")}
    assert contents(area.folder / "out") == before


@pytest.mark.parametrize("room", [2000, 20_000, 60_000])
def test_a_study_that_fills_the_disk_leaves_the_earlier_files(tmp_path, room):
    resource, kit = pytest.importorskip("resource"), Kit(tmp_path)
    outputs = {**kit.outputs(OUTPUT="tif", CLASSES="tif", METRICS="json"), "FOLDER": tmp_path / "out/kept"}
    kit.call("study", **outputs)
    before, limits = contents(tmp_path / "out"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with refused("Cannot write"):
            kit.call("study", SEED=1, **outputs)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("percent", [85, 100])
def test_cancelling_leaves_a_table_in_a_database_as_it_was(area, percent):
    table = f"ogr:dbname='{area.folder / 'db.gpkg'}' table=\"samples\" (geom)"
    run("samples", **area.inputs, NON_LANDSLIDE_RATIO=1, OUTPUT=table)
    assert run("samples", Log(cancel_at=percent), **area.inputs, OUTPUT=table).results == {}
    with ogr.Open(area.folder / "db.gpkg") as database:
        assert database.GetLayer("samples").GetFeatureCount() == 160


def test_the_table_of_an_input_shapefile_is_no_output(area):
    slides = run("samples", **area.inputs, **area.outputs(OUTPUT="shp"))["OUTPUT"]
    with refused("also an input"):
        area.run(INVENTORY=slides, TEST_SAMPLES=Path(slides).with_suffix(".dbf"))


def test_a_map_that_is_open_in_the_project_shows_its_replacement(area, qgis_new_project):
    files = {name: str(path) for name, path in area.outputs(OUTPUT="tif", CLASSES="tif").items()}
    area.run(**files)
    scores, classes = (in_project(QgsRasterLayer(path, "open")) for path in files.values())
    for layer in (scores, classes):
        layer.dataProvider().bandStatistics(1)
        layer.dataProvider().histogram(1)
    new = area.run("statisticalindex", CLASS_COUNT=3, **files)
    assert scores.dataProvider().sample(QgsPointXY(*xy(0.5, 0.5)), 1)[0] == new.map[0, 0]
    assert scores.renderer().classificationMin() < 0 and scores.name() == "open"
    assert [entry.label for entry in classes.renderer().classes()] == ["Low", "Moderate", "High"]
    QgsProject.instance().clear()
    sidecar = Path(files["CLASSES"] + ".aux.xml").read_text()
    assert "Moderate" in sidecar and "Very" not in sidecar and 'MAXIMUM">5' not in sidecar


@pytest.mark.parametrize("ending", ["gpkg", "shp"])
def test_points_that_are_open_in_the_project_show_their_replacement(area, ending, qgis_new_project):
    path = run("samples", **area.inputs, NON_LANDSLIDE_RATIO=1, **area.outputs(OUTPUT=ending))["OUTPUT"]
    layer = in_project(QgsVectorLayer(path, "open"))
    assert layer.featureCount() == 160
    run("samples", **area.inputs, NON_LANDSLIDE_RATIO=2, EXCLUDE="rain", OUTPUT=path)
    assert layer.featureCount() == 240 and "rain" not in layer.fields().names()


def test_running_out_of_memory_is_said_in_words(area, monkeypatch):
    monkeypatch.setattr("headscarp.core.sampling.study_area.StudyArea.open", lambda *_: bytes(2**60))
    with refused("not enough memory"):
        area.run()
