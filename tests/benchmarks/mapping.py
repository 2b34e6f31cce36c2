"""Mapping 9 million cells of 12 factors, beside the floor and beside scikit-learn."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from areas import TILED, create, floor, opened, simulate
from osgeo import gdal
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from timing import median_seconds, processing_run, qgis_process, sized, start_up

from headscarp.core.common.parallel import THREADS
from headscarp.core.common.progress import Progress
from headscarp.core.common.table_files import write_json
from headscarp.core.methods import METHODS
from headscarp.core.methods.adtree import options as adtree
from headscarp.core.methods.bivariate import options as bivariate
from headscarp.core.methods.forests.options import ExtraTreesOptions, ForestOptions
from headscarp.core.methods.fuzzy import options as fuzzy
from headscarp.core.methods.neural import options as neural
from headscarp.core.model_file.model import Model
from headscarp.core.sampling.design import sample
from headscarp.core.settings import Settings
from headscarp.core.workflow.apply_model import apply_model
from headscarp.core.workflow.susceptibility import map_susceptibility

SHAPE = sized((3000, 3000), (120, 120))
# The ensemble's peer is spared its two other members.
FORESTS = {
    "randomforest": (RandomForestClassifier(), ForestOptions()),
    "ensemble": (ExtraTreesClassifier(max_features=1 / 3), ExtraTreesOptions()),
}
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
    given = simulate(folder, SHAPE, TILED, sized(1000, 30))
    print("\nSeconds through core, processing.run and qgis_process, the last without its start-up")
    chosen = arguments.methods or METHODS
    if "frequencyratio" in chosen:
        _whole_run(given, folder)
    for method in (method for family in (bivariate, neural, fuzzy, adtree) for method in family.FAMILY):
        if method.id in chosen:
            _apply(method.id, given, folder, "the floor", lambda model: floor(given, folder))
    for method, kind in FORESTS.items():
        if method in chosen:
            _apply(method, given, folder, "scikit-learn", _scikit_learn_loop(*kind, given, folder))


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
    loading = np.median([float(subprocess.check_output([sys.executable, "-c", LOADING])) for _ in range(sized(5, 1))])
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


def _scikit_learn_loop(forest, options, given, folder):
    """scikit-learn's forest with our settings and as many rows, on the factors as they are and on as many threads."""
    training = replace(sample(*opened(given), Settings(validation="none"), 0, Progress())[1].final, ratio=1)
    samples = training.landslide_samples() + training.stable_samples()
    leaf = options.leaf_size / np.sqrt(len(samples))
    forest.set_params(n_estimators=options.trees, max_depth=options.max_depth, min_weight_fraction_leaf=leaf)
    forest.fit(samples.values.T, samples.is_landslide)
    paths, rows = given["FACTORS"] + given["CATEGORICAL"] + given["CIRCULAR"], range(0, SHAPE[0], 256)

    def score(row):
        window = 0, row, SHAPE[1], min(256, SHAPE[0] - row)
        table = np.stack([gdal.Open(path).ReadAsArray(*window).ravel() for path in paths], axis=1, dtype=np.float32)
        parts = np.array_split(table, len(table) // 32768 + 1)
        return np.concatenate([forest.predict_proba(part)[:, 1] for part in parts])

    def loop(model):
        with ThreadPoolExecutor(THREADS) as threads, create(folder / "peer.tif", SHAPE, gdal.GDT_Float32, TILED) as out:
            for row, scores in zip(rows, threads.map(score, rows), strict=True):
                out.WriteArray(scores.reshape(-1, SHAPE[1]), 0, row)

    return loop
