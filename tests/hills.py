"""A simulated area of 200 × 200 cells of 30 m, large enough for statistics."""

import numpy as np
from sklearn.metrics import roc_auc_score

from builders import NORTH, WEST, field, point
from runs import Area

SIDE = 200
COARSE = WEST, 30, 0, NORTH, 0, -30


def standard(seed, blur):
    values = field(seed, (SIDE, SIDE), blur)
    return (values - values.mean()) / values.std()


def auc(scores, cells):
    """Of these cells against all others."""
    return roc_auc_score(np.isin(np.arange(SIDE**2), cells), scores.ravel())


class Hills(Area):
    """Landslides favour steep ground."""

    def __init__(self, folder):
        super().__init__(folder)
        self.random, self.dem = np.random.default_rng(0), 1200 + 150 * standard(1, 12) + 20 * standard(2, 3)
        self.slope = np.degrees(np.arctan(np.hypot(*np.gradient(self.dem, 30))))
        self.chance, self.rows = np.exp(1.2 * self.slope / self.slope.std()), np.indices((SIDE, SIDE))[0]
        self.inputs = {"FACTORS": [self.layer("slope", self.slope)]}

    def layer(self, name, values):
        return self.raster(name, values.astype(np.float32), transform=COARSE)

    def draw(self, count, chance=None):
        chance = (self.chance if chance is None else chance).astype(float).ravel()
        return self.random.choice(chance.size, count, replace=False, p=chance / chance.sum())

    def inventory(self, cells, **columns):
        points = [point(*divmod(cell, SIDE), COARSE) for cell in np.ravel(cells).tolist()]
        return self.vector(points, f"slides{next(self._runs)}", **columns)
