"""The shape of the ground, from each cell's eight neighbours."""

from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from ..data.factor import FLAT

DEGREES = np.float32(180) / np.float32(np.pi)  # Of a radian. NumPy's own conversion is several times as slow.


class Surface:
    """The derivatives of a window of a DEM.

    It takes elevations in metres with a margin of one cell, and the width and height of each row's cells. In the
    formulas, p = ∂z/∂x, q = ∂z/∂y, r = ∂²z/∂x², s = ∂²z/∂x∂y and t = ∂²z/∂y².
    """

    def __init__(self, elevation: Floats, spacing: Floats) -> None:
        self._elevation = elevation
        self._centre = elevation[1:-1, 1:-1]
        self._width, self._height = spacing.astype(np.float32).T[:, :, None]

    @cached_property
    def gradient(self) -> tuple[Floats, Floats]:
        """Return p and q, the rise per metre to the right and to the top of the grid (Horn 1981)."""
        right = self._combine([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]) / (8 * self._width)
        up = self._combine([[1, 2, 1], [0, 0, 0], [-1, -2, -1]]) / (8 * self._height)
        return right, up

    @cached_property
    def tangent(self) -> Floats:
        """Return the tangent of the slope, √(p² + q²)."""
        right, up = self.gradient
        return np.sqrt(right * right + up * up)

    def slope(self) -> Floats:
        """Return the slope in degrees, arctan √(p² + q²)."""
        return np.arctan(self.tangent) * DEGREES

    def aspect(self, bearing: float = 0) -> Floats:
        """Return the direction downhill in degrees clockwise from north, or `FLAT` on level ground.

        It is atan2(p, q) + 180° + `bearing`, which is the direction of the top of the grid.
        """
        direction = np.arctan2(*self.gradient) * DEGREES + np.float32(180 + bearing % 360)
        direction[direction >= 360] -= 360
        direction[self.tangent == 0] = FLAT
        return direction

    def curvature(self) -> Floats:
        """Return the curvature −(r + t) per metre, positive where convex (Zevenbergen and Thorne 1987).

        Wherever the ground slopes, plan and profile curvature add up to it.
        """
        xx, yy = self._bends
        return -(xx + yy)

    def profile_curvature(self) -> Floats:
        """Return the curvature down the slope, −(r p² + 2 s p q + t q²) / (p² + q²), or 0 on level ground.

        Here p and q are central differences.
        """
        return self._directional[0]

    def plan_curvature(self) -> Floats:
        """Return the curvature across the slope, −(r q² − 2 s p q + t p²) / (p² + q²), or 0 on level ground.

        Here p and q are central differences.
        """
        return self._directional[1]

    @cached_property
    def _bends(self) -> tuple[Floats, Floats]:
        xx = self._combine([[0, 0, 0], [1, 0, 1], [0, 0, 0]]) / self._width**2
        return xx, self._combine([[0, 1, 0], [0, 0, 0], [0, 1, 0]]) / self._height**2

    @cached_property
    def _directional(self) -> tuple[Floats, Floats]:
        x = self._combine([[0, 0, 0], [-1, 0, 1], [0, 0, 0]]) / (2 * self._width)
        y = self._combine([[0, 1, 0], [0, 0, 0], [0, -1, 0]]) / (2 * self._height)
        twist = x * y * self._combine([[-1, 0, 1], [0, 0, 0], [1, 0, -1]]) / (2 * self._width * self._height)
        (xx, yy), x2, y2 = self._bends, x * x, y * y
        steepness = np.maximum(x2 + y2, np.float32(1e-30))
        return -(xx * x2 + yy * y2 + twist) / steepness, -(xx * y2 + yy * x2 - twist) / steepness

    def _combine(self, weights: list[list[float]]) -> Floats:
        """Return a weighted sum of the neighbours' heights above the cell. Differences keep Float32 precise."""
        rows, columns = self._centre.shape
        total, rise = np.zeros_like(self._centre), np.empty_like(self._centre)
        for (row, column), weight in np.ndenumerate(np.array(weights, np.float32)):
            if weight:
                np.subtract(self._elevation[row : row + rows, column : column + columns], self._centre, out=rise)
                if abs(weight) != 1:
                    rise *= abs(weight)
                (np.add if weight > 0 else np.subtract)(total, rise, out=total)
        at_edge, rises = self._edges
        total[at_edge] = (np.array(weights)[:, :, None] * rises).sum(axis=(0, 1))
        return total

    @cached_property
    def _edges(self) -> tuple[tuple[np.ndarray, ...], Floats]:
        """Return the cells that lack a neighbour, and their neighbours' rises with the ground extended as a plane."""
        gap = np.isnan(self._elevation)
        gap = gap[:-2] | gap[1:-1] | gap[2:]
        rows, columns = np.nonzero((gap[:, :-2] | gap[:, 1:-1] | gap[:, 2:]) & ~np.isnan(self._centre))
        down, across = np.mgrid[:3, :3, :1][:2]
        rises = self._elevation[rows + down, columns + across] - self._centre[rows, columns]
        rises = np.where(np.isnan(rises), -rises[::-1, ::-1], rises)
        plane = np.nan_to_num(rises[:, 1:2]) + np.nan_to_num(rises[1:2, :])
        return (rows, columns), np.where(np.isnan(rises), plane, rises)
