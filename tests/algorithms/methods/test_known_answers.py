"""The methods against published counts, pure noise and a known truth."""

import csv
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from builders import DATA, SHAPE, box, point, raster, read, rows_of, vector
from runs import run

METHODS = "statisticalindex", "frequencyratio", "weightsofevidence"


def test_golestans_class_counts_give_the_weights_that_they_imply(tmp_path):
    with (DATA / "golestan-classes.csv").open(encoding="utf-8") as file:
        factors = {name: list(rows) for name, rows in groupby(csv.DictReader(file), lambda row: row["factor"])}
    total, slid, width = 1_631_178, 15_543, 1413  # The landslide cells fill the first 11 rows exactly.
    counts, paths = [], []
    for number, rows in enumerate(factors.values()):
        cells, found = (np.array([int(row[key]) for row in rows]) for key in ("cells", "landslide_cells"))
        if (cells.sum(), found.sum()) != (total, slid):
            continue  # The study's table does not add up for every factor.
        codes = np.arange(1, len(rows) + 1, dtype=np.uint8)
        values = np.concatenate(
            [np.repeat(codes, found), np.repeat(codes, cells - found), np.zeros(-total % width, np.uint8)]
        )
        paths.append(raster(tmp_path / f"f{number}.tif", values.reshape(-1, width), nodata=0))
        counts += zip(cells, found, strict=True)
    assert len(paths) >= 10
    inventory = vector(tmp_path / "slides.gpkg", [box(0, 0, slid // width, width)])
    given = {"CATEGORICAL": paths, "INVENTORY": inventory, "VALIDATION": "none", "OUTPUT": tmp_path / "map.tif"}
    ratio, index = (run(method, **given, WEIGHTS=tmp_path / f"{method}.csv").weights for method in METHODS[1::-1])

    assert [(int(row["cells"]), int(row["landslide_cells"])) for row in ratio] == counts
    cells, found = np.transpose(counts)
    expected = cells * slid / total
    np.testing.assert_allclose([float(row["weight"]) for row in ratio], found / expected)
    implied = np.log(np.where(found > 0, found / expected, 0.5 / (expected + 0.5)))
    np.testing.assert_allclose([float(row["weight"]) for row in index], implied)
    near_road = counts.index((100_872, 7137))
    assert [round(float(rows[near_road]["weight"]), 3) for rows in (ratio, index)] == [7.425, 2.005]


@pytest.mark.parametrize("method", METHODS)
def test_a_cells_score_is_the_sum_of_its_class_weights(area, method):
    result = area.run(method, FACTOR_BREAKS=f"slope: 10, {area.slope[0, 0]!s}, 44; rain: 1000")
    weights = {
        name: [float(row["weight"]) for row in rows] for name, rows in groupby(result.weights, lambda r: r["factor"])
    }
    slope = np.digitize(area.slope, [10, area.slope[0, 0], 44], right=True)
    expected = (
        np.take(weights["slope"], slope)
        + np.take(weights["rain"], area.rain > 1000)
        + np.take(weights["geology"], area.geology)
    )
    np.testing.assert_allclose(result.map, expected, atol=1e-5)
    assert list(result.weights[0])[:5] == ["factor", "class", "cells", "landslide_cells", "weight"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("validation", ["spatial", "random"])
def test_noise_shows_no_skill_however_well_it_is_fitted(area, method, validation):
    random = np.random.default_rng(1)
    noise = area.raster("noise", random.integers(0, 60, (8, *SHAPE), np.int16))
    cells = random.choice(SHAPE[0] * SHAPE[1], 250, replace=False)
    given = {
        "FACTORS": [],
        "CATEGORICAL": [noise],
        "INVENTORY": area.vector([point(*divmod(c, SHAPE[1])) for c in cells]),
    }
    runs = [area.run(method, **given, VALIDATION=validation, SEED=seed).metrics for seed in range(4)]
    assert min(metrics["train"]["auc"] for metrics in runs) > 0.75
    assert np.mean([metrics["test"]["auc"] for metrics in runs]) == pytest.approx(0.5, abs=0.04)
    assert np.mean([metrics["classes"][-1]["frequency_ratio"] for metrics in runs]) < 1.6


@pytest.mark.parametrize("validation", ["spatial", "random"])
def test_the_auc_is_the_mean_over_folds_of_the_test_samples(area, validation):
    result = area.run(VALIDATION=validation, FOLDS=3, **area.outputs(TEST_SAMPLES="gpkg"))
    folds = [list(rows) for _, rows in groupby(rows_of(result["TEST_SAMPLES"]), lambda row: row["fold"])]
    aucs = [roc_auc_score([row["landslide"] for row in rows], [row["score"] for row in rows]) for rows in folds]
    assert result.metrics["test"]["fold_auc"] == pytest.approx(aucs)
    assert result["AUC"] == pytest.approx(np.mean(aucs))
    assert len(folds) == {"spatial": 3, "random": 1}[validation]
    assert all(sum(not row["landslide"] for row in rows) == 1000 for rows in folds)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return Path(run("exampledata", FOLDER=tmp_path_factory.mktemp("example"))["FOLDER"])


@pytest.mark.parametrize("method", METHODS)
def test_methods_recover_the_simulated_truth(example, tmp_path, method):
    names = "slope", "aspect", "geology", "land_cover", "rainfall", "stream_distance", "road_distance"
    factors = [str(example / f"{name}.tif") for name in names]
    result = run(method, FACTORS=factors, INVENTORY=example / "landslides.gpkg", OUTPUT=tmp_path / "map.tif")
    assert spearmanr(result.map.ravel(), read(example / "true_susceptibility.tif").ravel()).statistic > 0.75
    assert result["AUC"] > 0.7


@pytest.mark.parametrize("size", [50, 900])
def test_example_data_has_the_size_asked_for(tmp_path, size):
    run("exampledata", SIZE=size, SEED=3, FOLDER=tmp_path)
    assert {read(path).shape for path in tmp_path.glob("*.tif")} == {(size, size)}
    assert np.isfinite(read(tmp_path / "dem.tif")).all()
    assert {"streams", "roads", "faults", "geology", "rain_gauges", "landslides"} <= {
        p.stem for p in tmp_path.glob("*.gpkg")
    }
