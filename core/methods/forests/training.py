"""The training of tree ensembles by scikit-learn. The least leaf grows with the square root of the total weight."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ...common.arrays import Floats
from ...common.progress import Progress
from ..learning.rows import Rows
from ..learning.scaling import Scaling
from .forest import Forest, Tree, levels_of
from .options import BoostingOptions, ForestOptions

ROWS_BETWEEN_CHECKS = 200_000  # Summed over boosted trees: how many are grown before the run can be cancelled.
MOST_SKEW = 0.6  # More would round most of an input's values to a few levels.
MOST_DRAWN = 1000  # Rows of each label for one tree. More make larger trees, and no better ones.


def random_forest(options: ForestOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Grow a random forest (Breiman 2001)."""
    return _bagged(partial(DecisionTreeClassifier, max_features="sqrt"), True, options, rows, generator, progress)


def extra_trees(options: ForestOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Grow extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""
    return _bagged(partial(ExtraTreeClassifier, max_features=1 / 3), False, options, rows, generator, progress)


def gradient_boosting(options: BoostingOptions, rows: Rows, generator: Generator, progress: Progress) -> Forest:
    """Boost small regression trees on the log odds (Friedman 2001)."""
    from sklearn.ensemble import GradientBoostingClassifier

    rows, scaling, table, limits = _prepared(options, rows)
    model = GradientBoostingClassifier(learning_rate=options.learning_rate, max_features="sqrt", init="zero", **limits)
    model.set_params(random_state=int(generator.integers(2**31)), warm_start=True)
    step = ROWS_BETWEEN_CHECKS // len(rows) + 1
    for count in progress.each([*range(step, options.trees, step), options.trees]):
        model.set_params(n_estimators=count).fit(table, rows.is_landslide, rows.weights)
    return exported(model.estimators_[:, 0], scaling, model.learning_rate)


def exported(fitted: Sequence[Any], scaling: Scaling, learning_rate: float = 0) -> Forest:
    """Turn scikit-learn's trees into a `Forest`, which scores without it. Only boosted ones have a learning rate."""
    trees = [Tree.from_sklearn(own.tree_, own.tree_.value[:, 0, -1] * (learning_rate or 1)) for own in fitted]
    return Forest(scaling, trees, bool(learning_rate))


def _bagged(
    make_tree: Callable[..., Any],
    replaces: bool,
    options: ForestOptions,
    rows: Rows,
    generator: Generator,
    progress: Progress,
) -> Forest:
    """Grow each tree on as many rows of one label as of the other (Chen et al. 2004), with or without replacement.

    A tree sets a few heavy landslides apart more easily than many light non-landslides. Weights alone would therefore
    give new landslides low scores, and a threshold of 0.5 would miss most of them.
    """
    rows, scaling, table, limits = _prepared(options, rows)
    sides, counts = [np.flatnonzero(rows.is_landslide == label) for label in (False, True)], rows.effective_counts()
    sizes = [
        min(round(len(side) * min(*counts, MOST_DRAWN) / count), len(side))
        for side, count in zip(sides, counts, strict=True)
    ]
    totals, trees = np.bincount(rows.is_landslide, rows.weights), []
    state = np.random.RandomState(generator.integers(2**31))  # Making one for each tree would take a tenth of the time.
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in progress.each(range(options.trees)):
            drawn = [generator.choice(side, size, replaces) for side, size in zip(sides, sizes, strict=True)]
            chosen, copies = np.unique(np.concatenate(drawn), return_counts=True)
            labels, weights = rows.is_landslide[chosen].astype(np.intp), rows.weights[chosen] * copies
            weights *= (totals / np.bincount(labels, weights))[labels]
            trees.append(make_tree(**limits, random_state=state).fit(table[chosen], labels, weights, check_input=False))
    return exported(trees, scaling)


def _prepared(options: ForestOptions, rows: Rows) -> tuple[Rows, Scaling, Floats, dict[str, Any]]:
    """Return the merged rows, their scaling, their levels by (row, feature), and the limits on a tree's size."""
    rows = rows.merged()
    scaling, leaf = (
        Scaling.from_rows(rows, most_skew=MOST_SKEW),
        min(options.leaf_size / np.sqrt(rows.weights.sum()), 0.25),
    )
    table = np.ascontiguousarray(levels_of(scaling, rows.inputs).T, np.float32)
    return rows, scaling, table, {"max_depth": options.max_depth, "min_weight_fraction_leaf": leaf}
