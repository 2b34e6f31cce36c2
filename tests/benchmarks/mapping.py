"""Mapping 9 million cells of 12 factors, beside the floor and beside scikit-learn."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
from areas import TILED, create, floor, opened, simulate
from osgeo import gdal
from timing import median_seconds, processing_run, qgis_process, start_up

from headscarp.core.common.arrays import logistic
from headscarp.core.common.parallel import THREADS
from headscarp.core.common.table_files import write_json
from headscarp.core.methods import METHODS
from headscarp.core.methods.adtree import options as adtree
from headscarp.core.methods.bivariate import options as bivariate
from headscarp.core.methods.forests import training
from headscarp.core.methods.forests.forest import levels_of
from headscarp.core.methods.fuzzy import options as fuzzy
from headscarp.core.methods.learning.blas import one_blas_thread
from headscarp.core.methods.neural import options as neural
from headscarp.core.methods.regression.curves import terms
from headscarp.core.model_file.model import Model
from headscarp.core.settings import Settings
from headscarp.core.workflow.apply_model import apply_model
from headscarp.core.workflow.susceptibility import map_susceptibility

SHAPE = 3000, 3000
LOADING = """
import time, qgis.core, qgis.PyQt.QtGui
application = qgis.core.QgsApplication([], False)
start = time.perf_counter()
import headscarp
plugin = headscarp.classFactory(None)
plugin.initProcessing()
print(time.perf_counter() - start)
plugin.unload()
"""


def run(folder, arguments):
    given = simulate(folder, SHAPE, TILED)
    print("\nSeconds through core, processing.run and qgis_process, the last without its start-up")
    chosen = arguments.methods or METHODS
    if "frequencyratio" in chosen:
        _whole_run(given, folder)
    for method in (method for family in (bivariate, neural, fuzzy, adtree) for method in family.FAMILY):
        if method.id in chosen:
            _apply(method.id, given, folder, "the floor", lambda model: floor(given, folder))
    for method in (method for method in ("randomforest", "ensemble") if method in chosen):
        with patch.object(training, "exported", side_effect=training.exported) as export:
            _apply(
                method,
                given,
                folder,
                "scikit-learn",
                lambda model: _windowed(model, export.call_args[0][0], given, folder),
            )


def _race(title, rival, peer, core, algorithm, parameters, **more):
    seconds = median_seconds(
        {
            rival: peer,
            "core": core,
            "processing.run": lambda: processing_run(f"headscarp:{algorithm}", parameters),
            "qgis_process": lambda: qgis_process(f"headscarp:{algorithm}", parameters),
            "start-up": start_up,
            **more,
        },
        rounds=3 if rival == "the floor" else 1,
    )
    ours = seconds["core"], seconds["processing.run"], seconds["qgis_process"] - seconds["start-up"]
    ratios = ", ".join(f"{taken:.2f} ({taken / seconds[rival]:.2f}×)" for taken in ours)
    print(f"{title:32}{ratios}; {rival} {seconds[rival]:.2f}", flush=True)
    return seconds


def _whole_run(given, folder):
    seconds = _race(
        "frequencyratio, tested, classed",
        "the floor",
        lambda: floor(given, folder),
        lambda: map_susceptibility(METHODS["frequencyratio"], *opened(given), folder / "a.tif", folder / "b.tif"),
        "frequencyratio",
        given,
        report=lambda: qgis_process("headscarp:frequencyratio", {**given, "REPORT": str(folder / "report.html")}),
    )
    start, report = seconds["start-up"], seconds["report"] - seconds["qgis_process"]
    loading = np.median([float(subprocess.check_output([sys.executable, "-c", LOADING])) for _ in range(5)])
    print(
        f"Start-up {start:.2f}; the report {report:.2f} ({report / start:.1f}×); "
        f"loading the plugin {loading:.3f} ({loading / start:.1%})"
    )


def _apply(method, given, folder, rival, peer):
    """With the classes, which no rival writes."""
    layers, inventories = opened(given)
    model = map_susceptibility(
        METHODS[method], layers, inventories, folder / "a.tif", None, Settings(validation="none")
    ).model
    write_json(folder / "model.json", model.to_record())
    _race(
        f"applymodel, {method}",
        rival,
        lambda: peer(model),
        lambda: apply_model(Model.load(folder / "model.json"), layers, folder / "a.tif", folder / "b.tif"),
        "applymodel",
        {**given, "MODEL": str(folder / "model.json")},
    )
    if rival != "the floor":
        ours, theirs = (gdal.Open(str(folder / name)).ReadAsArray() for name in ("a.tif", "peer.tif"))
        print(f"{'':32}the maps differ by at most {np.abs(ours - theirs).max():.0e}")


def _windowed(model, forest, given, folder):
    """scikit-learn's own forest, which ours was exported from, on as many threads. The inputs are prepared as ours."""
    members = [member.scorer for member in model.scorer.members] if model.method.id == "ensemble" else [model.scorer]

    def score(row):
        paths = given["FACTORS"] + given["CATEGORICAL"] + given["CIRCULAR"]
        values = np.array(
            [gdal.Open(path).ReadAsArray(0, row, SHAPE[1], min(256, SHAPE[0] - row)).ravel() for path in paths], "f"
        )
        return np.concatenate([predict(values[:, start : start + 32768]) for start in range(0, values.shape[1], 32768)])

    def predict(values):
        inputs, (*others, trees) = members[0].encoder(values), (member.predictor for member in members)
        scores = [
            logistic(curves.weights.astype("f") @ terms(curves.scaling, curves.knots, inputs)) for curves in others
        ]
        table = np.ascontiguousarray(levels_of(trees.scaling, inputs).T, np.float32)
        return np.mean([*scores, forest.predict_proba(table)[:, 1]], axis=0)

    rows = range(0, SHAPE[0], 256)
    with (
        one_blas_thread(),
        ThreadPoolExecutor(THREADS) as threads,
        create(folder / "peer.tif", SHAPE, gdal.GDT_Float32, TILED) as out,
    ):
        for row, scores in zip(rows, threads.map(score, rows), strict=True):
            out.WriteArray(scores.reshape(-1, SHAPE[1]), 0, row)
