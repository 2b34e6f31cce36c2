"""Ordinary kriging of gauges."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, coarsened
from ..common.progress import Progress
from ..geometry.grid import Grid, Window

FITTED_GAUGES = 300  # The variogram is fitted to at most this many.
NUGGET_SHARES = np.array([1e-6, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8])
NODES_PER_GAUGE = 50  # Along the usual gap between gauges. Cells between nodes are interpolated.


@dataclass(frozen=True)
class Variogram:
    """An exponential or spherical variogram: nugget + partial_sill × (1 − correlation(h)) for h > 0."""

    model: str
    range: float  # Metres. The exponential model reaches 95 % of its sill there.
    partial_sill: float = 1
    nugget: float = 0

    def correlation(self, distance: Floats) -> Floats:
        """Return the correlation at distances h, without the nugget.

        With u = h / range, it is exp(−3u) for the exponential model. For the spherical model it is 1 − 1.5u + 0.5u³
        up to the range, and 0 beyond.
        """
        if self.model == "exponential":
            return np.exp(distance * (-3 / self.range))
        share = np.minimum(distance / self.range, 1)
        return 1 + share * (0.5 * share * share - 1.5)

    @classmethod
    def fit(cls, points: Floats, values: Floats, models: list[str], progress: Progress) -> "Variogram":
        """Fit by restricted maximum likelihood, which needs no lag classes and so copes with few gauges."""
        chosen = np.random.default_rng(0).permutation(len(values))[:FITTED_GAUGES]
        distance, values = _distances(points[chosen]), values[chosen] - values.mean()
        ranges = np.geomspace(2 * _usual_gap(distance), 4 * distance.max(), 24)
        fits = []
        for shape in progress.each([cls(model, float(reach)) for model in models for reach in ranges]):
            spreads, axes = np.linalg.eigh(shape.correlation(distance))
            z, ones = values @ axes, axes.sum(axis=0)
            precision = 1 / (NUGGET_SHARES[:, None] + (1 - NUGGET_SHARES[:, None]) * spreads)
            weight = precision @ ones**2
            sills = np.maximum(precision @ z**2 - (precision @ (z * ones)) ** 2 / weight, 1e-30) / (len(z) - 1)
            misfits = (len(z) - 1) * np.log(sills) - np.log(precision).sum(axis=1) + np.log(weight)
            sill, share = sills[misfits.argmin()], NUGGET_SHARES[misfits.argmin()]
            fits.append((misfits.min(), cls(shape.model, shape.range, sill * (1 - share), sill * share)))
        return min(fits, key=lambda fit: fit[0])[1]


class Kriging:
    """Ordinary kriging estimates, window by window.

    The estimate at x is m + Σ wᵢ correlation(|x − xᵢ|). The mean m and the weights w solve (C + I × nugget /
    partial_sill) w + m = z with Σ wᵢ = 0, where C holds the correlations between the gauges and z their values.
    """

    def __init__(self, points: Floats, values: Floats, variogram: Variogram, grid: Grid) -> None:
        """Solve the kriging system. Points are in metres from the grid's corner."""
        self._points, self._variogram, self._grid = points, variogram, grid
        distance, count = _distances(points), len(values)
        system = np.pad(variogram.correlation(distance), (0, 1), constant_values=1)
        system[np.diag_indices(count + 1)] += [*[variogram.nugget / variogram.partial_sill] * count, -1]
        inverse = np.linalg.inv(system)
        self._weights = inverse[:count, :count] @ (values - values.mean())
        self._mean = values.mean() + inverse[count, :count] @ (values - values.mean())
        self.leave_one_out_errors = self._weights / np.diag(inverse)[:count]  # Dubrule (1983).
        self._precision = float(values.std()) / 2000
        gap = min(_usual_gap(distance), variogram.range)
        self._step = int(np.clip(round(gap / NODES_PER_GAUGE / max(grid.cell_metres)), 1, 64))

    def __call__(self, window: Window) -> Floats:
        step, (width, height) = self._step, self._grid.cell_metres
        rows = np.arange(window.row // step, window.rows[-1] // step + 2) * step
        columns = np.arange(window.column // step, window.columns[-1] // step + 2) * step
        nodes = np.zeros((len(rows), len(columns)), np.float32)
        x = (((columns + 0.5) * width - self._points[:, :1]) ** 2).astype(np.float32)
        y = (((rows + 0.5) * height - self._points[:, 1:]) ** 2).astype(np.float32)
        for weight, across, down in zip(self._weights.tolist(), x, y, strict=True):
            nodes += weight * self._variogram.correlation(np.sqrt(across + down[:, None]))
        lines = _between(nodes.T + np.float32(self._mean), window.columns - columns[0], step)
        return coarsened(_between(np.ascontiguousarray(lines.T), window.rows - rows[0], step), self._precision)


def _between(nodes: Floats, cells: np.ndarray, step: int) -> Floats:
    before, beyond = np.divmod(cells, step)
    return nodes[before] + np.diff(nodes, axis=0)[before] * (beyond / step).astype(np.float32)[:, None]


def _distances(points: Floats) -> Floats:
    x, y = points.T
    return np.hypot(x - x[:, None], y - y[:, None])


def _usual_gap(distance: Floats) -> float:
    return float(np.median(np.partition(distance, 1, axis=1)[:, 1]))
