"""The training of tree ensembles by scikit-learn. The least leaf grows with the square root of the total weight."""

import numpy as np
from numpy.random import Generator
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier, GradientBoostingClassifier, RandomForestClassifier

from ...common.arrays import Floats
from ...common.progress import Progress
from ..learning.rows import Rows
from ..learning.scaling import Scaling
from .forest import Forest, Tree, levels_of
from .options import BoostingOptions, ForestOptions

ROWS_BETWEEN_CHECKS = 200_000  # Summed over trees: how many are grown before the run can be cancelled.
TREES_PER_DRAW = 5
MOST_SKEW = 0.6  # More would round most of an input's values to a few levels.
MOST_DRAWN = 1000  # Rows of each label. More make larger trees, and no better ones.


def random_forest(options: ForestOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Grow a random forest (Breiman 2001)."""
    return _grow(RandomForestClassifier(), options, rows, generator, progress)


def extra_trees(options: ForestOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Grow extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""
    return _grow(ExtraTreesClassifier(max_features=1 / 3), options, rows, generator, progress)


def gradient_boosting(options: BoostingOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Boost small regression trees on the log odds (Friedman 2001)."""
    model = GradientBoostingClassifier(learning_rate=options.learning_rate, max_features="sqrt", init="zero")
    return _grow(model, options, rows, generator, progress)


def exported(model: BaseEstimator, scaling: Scaling) -> Forest:
    """Turn a fitted scikit-learn ensemble into a `Forest`, which scores without scikit-learn."""
    if is_boosted := isinstance(model, GradientBoostingClassifier):
        leaves = [(member.tree_, model.learning_rate * member.tree_.value[:, 0, 0]) for [member] in model.estimators_]
    else:
        leaves = [(member.tree_, member.tree_.value[:, 0, -1]) for member in model.estimators_]
    return Forest(scaling, [Tree.from_sklearn(*pair) for pair in leaves], is_boosted)


def _grow(model: BaseEstimator, options: ForestOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    rows = rows.merged()
    scaling = Scaling.from_rows(rows, most_skew=MOST_SKEW)
    leaf, seed = min(options.leaf_size / np.sqrt(rows.weights.sum()), 0.25), int(generator.integers(2**31))
    model.set_params(max_depth=options.max_depth, min_weight_fraction_leaf=leaf, random_state=seed, warm_start=True)
    table = levels_of(scaling, rows.inputs).T.astype(np.float32)
    is_boosted = isinstance(model, GradientBoostingClassifier)
    step = ROWS_BETWEEN_CHECKS // len(rows) + 1
    step = step if is_boosted else min(step, TREES_PER_DRAW)
    for count in progress.each([*range(step, options.trees, step), options.trees]):
        weights = rows.weights if is_boosted else _balanced(rows, generator)
        drawn = weights > 0
        model.set_params(n_estimators=count).fit(table[drawn], rows.is_landslide[drawn], weights[drawn])
    return exported(model, scaling)


def _balanced(rows: Rows, generator: Generator) -> Floats:
    """Return the weights of a draw with as many rows of one label as of the other (Chen et al. 2004).

    A tree sets a few heavy landslides apart more easily than many light non-landslides. Weights alone would therefore
    give new landslides low scores, and a threshold of 0.5 would miss most of them.
    """
    sides = [np.flatnonzero(rows.is_landslide == label) for label in (False, True)]
    counts = rows.effective_counts()
    weights, wanted = rows.weights.copy(), min(*counts, MOST_DRAWN)
    for side, count in zip(sides, counts, strict=True):
        is_kept = generator.permutation(len(side)) < np.ceil(len(side) * wanted / count)
        weights[side] *= is_kept * (weights[side].sum() / weights[side[is_kept]].sum())
    return weights
