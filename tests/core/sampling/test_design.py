import numpy as np
import pytest

from builders import CELL, SHAPE, box, field, point, raster, vector
from headscarp.core.common.progress import Progress
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.sampling.design import sample
from headscarp.core.sampling.inventory import Inventories
from headscarp.core.settings import Settings

VALUES = (45 * field(1)).astype(np.float32)
CELLS = [(row, column) for row in range(10, 90, 20) for column in range(10, 120, 20)]


def sampled(folder, surveyed=None, **settings):
    layers = Layers([Raster(raster(folder / "factor.tif", VALUES))])
    slides = Features.open(vector(folder / "slides.gpkg", [point(*cell) for cell in CELLS]))
    surveyed = surveyed and Features.open(vector(folder / "surveyed.gpkg", [surveyed]))
    return sample(layers, Inventories(slides, surveyed_area=surveyed), Settings(**settings), 500, Progress())[1]


def test_a_sample_holds_the_value_place_and_area_of_its_cell(tmp_path):
    samples = sampled(tmp_path).everything.weighted_samples()[0]
    rows, columns = np.divmod(samples.id, SHAPE[1])
    np.testing.assert_array_equal(samples.values[0], VALUES[rows, columns])
    np.testing.assert_allclose(samples.place, CELL * (np.array([columns, rows]) + 0.5), rtol=0.002)
    np.testing.assert_allclose(samples.area, CELL**2, rtol=0.004)
    assert list(zip(rows, columns, strict=True))[: samples.is_landslide.sum()] == CELLS


def test_stable_samples_keep_their_distance(tmp_path):
    training = sampled(tmp_path, buffer=5 * CELL).everything
    apart = training.stable_samples().place[:, :, None] - training.landslide_samples().place[:, None]
    assert 5 * CELL < np.hypot(*apart).min() < 7 * CELL


def test_every_cell_is_counted_once_in_its_class(tmp_path):
    training = sampled(tmp_path).everything
    [classes], [counts] = training.factor_classes, training.class_counts()
    assert counts.cells.tolist() == np.bincount(np.digitize(VALUES, classes.breaks, right=True).ravel()).tolist()
    assert counts.landslides.sum() == pytest.approx(len(CELLS))


def test_no_sample_comes_from_ground_that_was_not_surveyed(tmp_path):
    design = sampled(tmp_path, box(0, 0, 90, 60), folds=2)
    assert max((own.id % SHAPE[1]).max() for own in (design.test, design.everything.weighted_samples()[0])) == 59
    assert (design.map_sample.id % SHAPE[1]).max() == 119 and design.given_landslides == len(CELLS)


def test_draws_that_the_first_sample_cannot_fill_come_from_all_cells(tmp_path, monkeypatch):
    whole = sampled(tmp_path, buffer=3 * CELL)
    monkeypatch.setattr("headscarp.core.sampling.factor_summary.SAMPLE_CELLS", 600)
    design = sampled(tmp_path, buffer=3 * CELL)
    np.testing.assert_array_equal(design.test.id, whole.test.id)
    np.testing.assert_array_equal(design.everything.drawn_stable.values, whole.everything.drawn_stable.values)
