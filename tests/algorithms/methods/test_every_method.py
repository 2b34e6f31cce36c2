"""What must hold for each method that learns, whatever its mathematics."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from builders import SHAPE, field, point, read
from headscarp.core.common import packages, parallel
from headscarp.core.methods import METHODS
from headscarp.core.methods.bivariate import options as bivariate
from headscarp.core.raster import windows
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.settings import Settings
from headscarp.core.workflow.susceptibility import map_susceptibility
from runs import Log, refused

each_learner = pytest.mark.parametrize(
    "method", [id for id, method in METHODS.items() if method not in bivariate.FAMILY]
)
QUICK = {
    "ITERATIONS": 15,
    "GENERATIONS": 15,
    "SWARM_SIZE": 40,
    "COLONY_SIZE": 40,
    "TREES": 20,
    "NON_LANDSLIDE_RATIO": 5,
}
MARKUP = "<script>&"


@each_learner
@pytest.mark.parametrize("encoding", ["raw", "frequency_ratio"])
def test_it_maps_reports_and_is_saved_whole(area, method, encoding):
    aspect = area.raster("aspect", np.where(field(5) < 0.1, -1, 360 * field(5)))
    given = {"CIRCULAR": [aspect], "FACTOR_NAMES": f"slope, {MARKUP}, geology, aspect"}
    trained = area.run(method, **QUICK, **given, ENCODING=encoding, VALIDATION="random", **area.outputs(REPORT="html"))
    assert trained["AUC"] > 0.62 and 0 <= trained.map.min() < trained.map.max() <= 1
    assert "Response curves" in trained.report and MARKUP not in trained.report
    applied = area.apply(trained["MODEL"], **given)
    for output in ("OUTPUT", "CLASSES"):
        np.testing.assert_array_equal(read(applied[output]), read(trained[output]))


@each_learner
def test_noise_scores_near_one_half(area, method):
    cells = np.random.default_rng(0).integers(0, SHAPE, (500, 2))
    scattered = area.vector([point(*cell) for cell in cells])
    assert area.run(method, **{**QUICK, "NON_LANDSLIDE_RATIO": 1}, INVENTORY=scattered)["AUC"] == pytest.approx(
        0.5, abs=0.06
    )


@each_learner
def test_neither_threads_nor_windows_change_the_map(area, method, monkeypatch):
    usual = area.run(method, **QUICK, FOLDS=2)
    monkeypatch.setattr(parallel, "THREADS", 1)
    monkeypatch.setattr(windows, "TILE", 48)
    monkeypatch.setattr(windows, "WINDOW_CELLS", 1)
    area.run(method, **QUICK, FOLDS=2).assert_equals(usual)


@each_learner
def test_collinear_factors_and_an_unseen_class_give_finite_scores(area, method):
    factors = [*area.inputs["FACTORS"], area.raster("twin", 2 * area.slope)]
    trained = area.run(method, **QUICK, FACTORS=factors, VALIDATION="none")
    changed = area.raster("geology", np.where(area.geology == 2, 77, area.geology).astype(np.uint8))
    applied = area.apply(trained["MODEL"], FACTORS=factors, CATEGORICAL=[changed])
    assert ((applied.map >= 0) & (applied.map <= 1)).all()
    np.testing.assert_array_equal(applied.map[area.geology != 2], trained.map[area.geology != 2])


@each_learner
def test_cancelling_in_training_leaves_no_file(area, method):
    assert area.run(method, feedback=Log(cancel_at=25)).results == {}
    assert not list((area.folder / "out").iterdir())


@each_learner
def test_two_runs_at_once_equal_each_alone_and_touch_nothing_shared(area, method, monkeypatch):
    monkeypatch.chdir(area.folder)
    layers = Layers([Raster(path) for path in area.inputs["FACTORS"]])
    inventories = Inventories(Features.open(area.inputs["INVENTORY"]))
    kind = METHODS[method].options
    options = kind and kind(**{name.lower(): size for name, size in QUICK.items() if hasattr(kind, name.lower())})

    def scores(seed, name):
        settings = Settings(validation="none", seed=seed, non_landslide_ratio=5)
        map_susceptibility(METHODS[method], layers, inventories, area.folder / name, None, settings, options)
        return read(area.folder / name)

    def shared():
        generator = np.random.get_state()  # noqa: NPY002
        return generator[1].tolist(), generator[2], logging.root.level, list(logging.root.handlers)

    before = shared()
    with ThreadPoolExecutor(2) as executor:
        together = list(executor.map(scores, [1, 2], ["a.tif", "b.tif"]))
    np.testing.assert_array_equal(together, [scores(1, "c.tif"), scores(2, "d.tif")])
    assert shared() == before and not (area.folder / "report.log").exists()


def test_a_missing_package_is_named_with_its_command(area, plugin, monkeypatch):
    monkeypatch.setattr(packages, "find_spec", lambda module: module != "pyswarms")
    assert plugin.provider.algorithm("ann").canExecute() == (True, "")
    able, advice = plugin.provider.algorithm("psoann").canExecute()
    assert not able and f"pip install --user pyswarms numpy=={np.__version__}" in advice
    with refused(re.escape(advice)):
        area.run("psoann")
