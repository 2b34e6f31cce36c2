from dataclasses import replace

import numpy as np
import pytest

from headscarp.core.data.landslides import Landslides
from tables import design, samples


def test_a_fold_is_trained_on_nothing_that_tests_it():
    found = design()
    for fold in found.split.folds:
        trained, tested = found.training(fold).weighted_samples()[0].id, found.test.id[found.test.fold == fold]
        assert sorted([*trained, *tested]) == list(range(1500))
        assert found.training(fold).class_counts()[0].cells.sum() == len(trained)


def test_a_random_test_stays_out_of_the_final_model():
    found = design(validation="random")
    assert not set(found.final.weighted_samples()[0].id) & set(found.test.id)


def test_each_landslide_weighs_one_and_stable_ground_as_much_as_all():
    landslides = Landslides.from_samples(samples([1, 2, 3, 4, 9], [1, 1, 1, 1, 2]))
    training = replace(design().everything, landslides=landslides, every_cell=True)
    training = replace(training, given_stable=samples(range(20, 25)), drawn_stable=samples([30])[:0])
    assert training.weighted_samples()[1].tolist() == pytest.approx([0.25] * 4 + [1] + [0.4] * 5)


def test_a_resample_keeps_the_total_weight_and_leaves_out_about_a_third():
    training = design().everything
    resampled = training.resampled(np.random.default_rng(0))
    assert resampled.weighted_samples()[1].sum() == pytest.approx(2 * len(training.landslides))
    assert len(resampled.landslides) / len(training.landslides) == pytest.approx(1 - np.exp(-1), abs=0.05)
