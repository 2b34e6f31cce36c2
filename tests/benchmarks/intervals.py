"""How often `auc_ci` holds the AUC that the same fold models get on a very large fresh inventory."""

import numpy as np
from osgeo import gdal, ogr

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.evaluation.roc import Scores
from headscarp.core.example.files import write_example
from headscarp.core.methods import METHODS
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.class_counts import TOUCHING
from headscarp.core.sampling.design import sample
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.settings import ExampleSettings, Settings

FACTORS = "slope", "aspect", "geology", "land_cover", "rainfall", "stream_distance", "road_distance"
AREAS, FRESH = 4, 20_000
INVENTORIES = {"logisticregression": 200, "ensemble": 100}


def run(folder):
    print(f"\nCoverage of the 95 % interval, on {AREAS} simulated areas")
    for area in range(AREAS):
        write_example(folder / str(area), ExampleSettings(size=300, seed=area), Progress())
    for method, inventories in INVENTORIES.items():
        for count in (40, 300):
            covered = [_covers(folder / str(seed % AREAS), method, count, seed) for seed in range(inventories)]
            print(f"  {method}, {inventories} inventories of {count} landslides: {np.mean(covered):.1%}", flush=True)


def _covers(folder, method, count, seed):
    random = np.random.default_rng(seed)
    with gdal.Open(str(folder / "true_susceptibility.tif")) as truth:
        chance, transform, width = truth.ReadAsArray().ravel().astype(float), truth.GetGeoTransform(), truth.RasterXSize
    cells = random.choice(chance.size, count + FRESH, p=chance / chance.sum())
    places = (
        gdal.ApplyGeoTransform(transform, cell % width + 0.5, cell // width + 0.5) for cell in cells[:count].tolist()
    )
    points = [bytes(ogr.CreateGeometryFromWkt(f"POINT ({x} {y})").ExportToWkb()) for x, y in places]
    layers, settings = Layers([Raster(str(folder / f"{name}.tif")) for name in FACTORS]), Settings(seed=seed)
    study_area, design = sample(layers, Inventories(Features("landslides", "", points)), settings, 1000, Progress())
    trial, grid = (
        CrossValidation.run(METHODS[method].configured(settings).fit, design, Progress()),
        study_area.stack.grid,
    )
    values = study_area.stack.read(grid.whole).values.reshape(len(FACTORS), -1)
    # Stable ground is what it is in the test: the cells that touch no mapped landslide.
    ground = random.choice(np.flatnonzero(~study_area.inventory.area.covers(grid.whole, TOUCHING)), FRESH)
    aucs = []
    for fold, scorer in zip(trial.test.folds, trial.fold_scorers, strict=True):
        sides = (
            side[design.split.folds_at(side, *grid.metres(side).T) == fold.samples.fold[0]]
            for side in (cells[count:], ground)
        )
        aucs.append(Scores(*(scorer.score(values[:, side]) for side in sides)).auc())
    low, high = trial.test.interval
    return low <= np.mean(aucs) <= high
