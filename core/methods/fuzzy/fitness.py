"""The training error of a whole population at once.

The log of a rule's strength is a polynomial in the inputs, so all strengths are one matrix product with [x², x, 1].
"""

from itertools import pairwise
from math import ceil

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ..learning.rows import Rows
from .population import Population

PART_ROWS = 256
CACHED = 200_000  # Strengths that stay in the processor's cache.


class Fitness:
    """The training rows, interleaved into parts so that each part is a fair sample of them."""

    def __init__(self, rows: Rows) -> None:
        """Prepare rows whose inputs are places on their axes."""
        self.parts = ceil(len(rows) / PART_ROWS)
        x = rows.inputs - 0.5
        self._powers = self._in_parts(np.vstack([x**2, x, np.ones_like(x[0])]))
        self._targets = self._in_parts(np.where(rows.is_landslide, 1.0, -1.0)[None])
        self._weights = self._in_parts(rows.weights[None] / rows.weights.sum() / 4).swapaxes(1, 2)

    def squared_errors(self, population: Population, progress: Progress, part: int | None = None) -> Floats:
        """Return the errors by (individual, part), for one part or all. They add up to the mean squared error."""
        individual, rule = population.lengths().nonzero()
        order, ends, outcomes = _layers(2 * individual + population.is_high[individual, rule])
        polynomials = _polynomials(population, individual[order], rule[order])
        step = max(CACHED // (len(polynomials) * PART_ROWS), 1)
        batches = [slice(n, n + step) for n in range(0, self.parts, step)] if part is None else [slice(part, part + 1)]
        errors = []
        for batch in batches:
            progress.check()
            strengths = polynomials @ self._powers[batch]
            for start, end in pairwise(ends):
                strongest = strengths[:, : end - start]
                np.maximum(strongest, strengths[:, start:end], out=strongest)
            # With half the logs, 2·high / (low + high) − 1 is the tanh of their difference.
            residuals = strengths.take(outcomes[1::2], axis=1)
            residuals -= strengths.take(outcomes[::2], axis=1)
            np.tanh(residuals, out=residuals)
            residuals -= self._targets[batch]
            errors.append(np.square(residuals, out=residuals) @ self._weights[batch])
        return np.concatenate(errors, dtype=float)[..., 0].T

    def _in_parts(self, table: Floats) -> Floats:
        """Rearrange (column, row) as (part, column, row), padded with weightless rows to a size that suits BLAS."""
        filled = np.pad(table.astype(np.float32), ((0, 0), (0, -table.shape[1] % (16 * self.parts))))
        return np.ascontiguousarray(filled.reshape(len(table), -1, self.parts).transpose(2, 0, 1))


def _layers(group: Ints) -> tuple[Ints, list[int], Ints]:
    """Order the rules so that the strongest of each group takes only a few slices to find.

    Layer k holds the k-th rule of each group that has one, largest groups first, so it lines up with the head of layer
    0. Also gives where each layer ends, and each group's place within a layer.
    """
    sizes = np.bincount(group)
    place = np.argsort(np.argsort(-sizes, kind="stable"))
    by_group = np.argsort(group, kind="stable")
    group = group[by_group]
    layer = np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]
    return by_group[np.argsort(layer * len(sizes) + place[group])], np.cumsum(np.bincount(layer)).tolist(), place


def _polynomials(population: Population, individual: Ints, rule: Ints) -> Floats:
    """Return the coefficients of [x², x, 1] in half the log of each of these rules' strength."""
    terms = population.terms[individual, rule]
    inputs, sets = population.centres.shape[1:]
    row, column = np.divmod(np.flatnonzero(terms > 0), inputs)
    chosen = (individual[row] * inputs + column) * sets + terms[row, column] - 1
    centre, curve = population.centres.take(chosen) - 0.5, -0.25 / population.widths.take(chosen) ** 2
    polynomials = np.zeros((len(terms), 2 * inputs + 1), np.float32)
    polynomials[row, column] = curve
    polynomials[row, inputs + column] = -2 * curve * centre
    polynomials[:, -1] = np.bincount(row, curve * centre**2)
    return polynomials
