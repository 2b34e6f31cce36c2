"""Whether a factor is a distance, from its values alone."""

import numpy as np

from ...common.arrays import Floats
from ..band import Band
from .patches import Patches, patch_windows

LEVELS = 32
MOST_SPREAD = 0.2  # Of the logarithm of the gradient. A smooth random surface has about 0.9.


def is_distance(band: Band, high: float) -> bool:
    """Return whether the band rises from its least values at a rate that depends on its value alone.

    That holds for a distance in any unit, and for its root or logarithm. Cells at a cap, `high`, are passed over.
    """
    values = Patches.read(band, patch_windows(band.grid.whole)).values.astype(float) * band.scale + band.offset
    own, east, south = values[:, :-1, :-1], np.diff(values[:, :-1], axis=2), np.diff(values[:, :, :-1], axis=1)
    width, height = band.grid.cell_metres
    # One that was measured in degrees rises evenly by cells, and not by metres.
    gradients = np.hypot(east, south), np.hypot(east / width, south / height)
    counted = (own > np.fmin.reduce(own, axis=None, initial=np.inf)) & (own < high) & ~np.isnan(gradients[0])
    if counted.sum() < 10 * LEVELS:
        return False
    return min(_spread(own[counted], gradient[counted]) for gradient in gradients) < MOST_SPREAD


def _spread(values: Floats, gradients: Floats) -> float:
    """Return the usual interquartile range of the log gradient among cells of a like value."""
    levels = np.array_split(gradients[np.argsort(values)], LEVELS)
    low, high = np.transpose([np.quantile(level, [0.25, 0.75]) for level in levels])
    return float(np.median(np.where(low > 0, np.log(np.maximum(high, 1e-30) / np.maximum(low, 1e-30)), np.inf)))
