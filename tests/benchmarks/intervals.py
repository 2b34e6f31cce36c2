"""How often `auc_ci` holds the truth, and how often two equally good models are called different.

The truth is the AUC that the same fold models get on a very large fresh inventory. The two models have one factor in
common, and each has one more of the same strength.
"""

import struct

import numpy as np
from areas import CELL, create
from osgeo import gdal
from scipy import ndimage
from timing import sized

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.map_summary import compare
from headscarp.core.evaluation.roc import Scores
from headscarp.core.methods import METHODS
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.design import sample
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.settings import Settings

SIDE, FRESH = 300, 30_000
# The number of independent sites, the points at each, and their scatter in cells.
INVENTORIES = {
    "40 scattered": (40, 1, 0),
    "300 scattered": (300, 1, 0),
    "30 clusters of 8": (30, 8, 4),
    "20 as 16 points each": (20, 16, 1),
    "100, each three times": (100, 3, 0.7),
}
RUNS = sized({"logisticregression": 200, "ensemble": 100}, {"logisticregression": 1})


def run(folder):
    print("\nCoverage of the 95 % interval, and false alarms of the comparison, on simulated areas")
    for method, runs in RUNS.items():
        for name, kind in INVENTORIES.items():
            covered, alarms = np.mean([_one_run(folder, method, *kind, seed) for seed in range(runs)], axis=0)
            print(f"  {method}, {runs} inventories of {name}: {covered:.1%} and {alarms:.1%}", flush=True)


def _one_run(folder, method, sites, copies, scatter, seed):
    random, settings = np.random.default_rng(seed), Settings(seed=seed)
    fields = ndimage.gaussian_filter(random.normal(size=(3, SIDE, SIDE)), (0, 4, 4), mode="wrap")
    values = (fields / fields.std(axis=(1, 2), keepdims=True)).reshape(3, -1).astype(np.float32)
    chance = np.exp([0.7, 0.5, 0.5] @ values.astype(float))
    for number, row in enumerate(values):
        with create(folder / f"{number}.tif", (SIDE, SIDE), gdal.GDT_Float32, []) as dataset:
            dataset.WriteArray(row.reshape(SIDE, SIDE))
            west, _, _, north, _, _ = dataset.GetGeoTransform()

    def inventory(sites, copies):
        centres = np.divmod(random.choice(SIDE**2, sites, p=chance / chance.sum()).repeat(copies), SIDE)
        return np.ravel_multi_index(random.normal(centres, scatter).round().astype(int), (SIDE, SIDE), "wrap")

    places = zip(*np.divmod(inventory(sites, copies), SIDE), strict=True)
    points = [struct.pack("<BIdd", 1, 1, west + (x + 0.5) * CELL, north - (y + 0.5) * CELL) for y, x in places]
    layers = Layers([Raster(str(folder / f"{number}.tif")) for number in range(3)])
    study_area, design = sample(layers, Inventories(Features("landslides", "", points)), settings, 2000, Progress())
    fit = METHODS[method].configured(settings).fit
    first, second = (CrossValidation.run(fit, design.only([0, own]), Progress()) for own in (1, 2))
    aucs, fresh, grid = [], (inventory(FRESH, 1), random.choice(SIDE**2, FRESH)), study_area.stack.grid
    for fold, scorer in zip(first.test.folds, first.fold_scorers, strict=True):
        sides = (side[design.split.folds_at(side, *grid.metres(side).T) == fold.samples.fold[0]] for side in fresh)
        aucs.append(Scores(*(scorer.score(values[:2, side]) for side in sides)).auc())
    low, high = first.test.interval
    return low <= np.mean(aucs) <= high, compare({"a": first.test, "b": second.test}).verdict("a", "b") != 0
