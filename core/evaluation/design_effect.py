"""The design effect (Kish 1965): how many times clustering raises the variance of a mean over the test samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, weighted_quantiles
from ..data.samples import Samples

LEAST_SQUARES = 36  # Along each side of the tested area,
PER_SQUARE = 0.5  # and more if each would hold more landslides than this.
NEIGHBOURING = 2  # The rows and columns of squares within which landslides may depend on each other.
STRATA = 16  # Of the scores of one map, or of both.
BY_CHANCE = 1.25  # Independent landslides often give up to this.
CENTRING = 4  # A fold's mean absorbs part of its clusters' errors. This puts it back. Set on simulated inventories.


class RankedFold(NamedTuple):
    """The samples of one fold, each with what a landslide in its place would add to the mean, and with its rank."""

    samples: Samples
    terms: Floats
    ranks: Floats  # By (map, sample): the share of the fold's non-landslide samples that score lower.


def design_effect(folds: Sequence[RankedFold]) -> float:
    """Return the variance of the landslides' mean with the covariances of neighbours (Conley 1999), over that without.

    Independent landslides also crowd where the score is high. To take that part off, the non-landslide samples count
    against the landslides that score like them. Their own clusters then add to the result.
    """
    places = np.hstack([fold.samples.place for fold in folds])
    is_landslide = np.concatenate([fold.samples.is_landslide for fold in folds])
    residuals, count = np.concatenate([_residuals(fold) for fold in folds]), int(is_landslide.sum())
    if (independent := np.square(residuals[is_landslide]).sum()) < 1e-18:
        return 1
    products = _neighbour_products(places, residuals, max(LEAST_SQUARES, (count / PER_SQUARE) ** 0.5))
    effect = float((products - np.square(residuals[~is_landslide]).sum()) / independent)
    if effect < BY_CHANCE:
        return 1
    return min(1 + (effect - 1) * (1 + CENTRING * len(folds) * effect / count), count)


def _residuals(fold: RankedFold) -> Floats:
    """Return each landslide's part in the mean's error, and spread the opposite over the samples that score alike."""
    label, count = fold.samples.is_landslide, round(STRATA ** (1 / len(fold.ranks)))
    weights, stratum = np.where(label, 1 / label.sum(), 1 / (~label).sum()), np.zeros(len(label), np.int64)
    for ranks in fold.ranks:
        edges = weighted_quantiles(ranks, weights, np.arange(1, count) / count)
        stratum = stratum * count + np.searchsorted(edges, ranks)
    own = label * (fold.terms - fold.terms[label].mean()) / label.sum()
    return np.where(label, own, -(np.bincount(stratum, own) / np.maximum(np.bincount(stratum, ~label), 1))[stratum])


def _neighbour_products(places: Floats, values: Floats, count: float) -> float:
    """Add up the products of all pairs of values in neighbouring squares, with about `count` squares a side."""
    offsets = places - places.min(axis=1, keepdims=True)
    spans = offsets.max(axis=1)
    squares = (offsets / max(spans.prod() ** 0.5 / count, spans.max() / count**2, 1e-9)).astype(int)
    around = totals = np.zeros(squares.max(axis=1) + 1 + NEIGHBOURING)
    np.add.at(totals, tuple(squares), values)
    for axis in (0, 1):
        around = np.sum([np.roll(around, shift, axis) for shift in range(-NEIGHBOURING, NEIGHBOURING + 1)], axis=0)
    return float((totals * around).sum())
