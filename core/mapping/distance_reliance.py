"""Whether a map leans on a distance, which may show only where people looked for landslides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..classes.class_breaks import top_classes
from ..common.arrays import Floats, share_below
from ..data.design import SamplingDesign
from ..data.factor import Factor, Kind, Role
from ..data.survey_effort import usual_value
from ..methods.scorer import Scorer
from ..raster.inspection.distances import is_distance
from ..raster.stack import Stack
from .slope_baseline import GROUND_CELLS, SlopeBaseline

SHUFFLED_CELLS = 1500
HEAVY = 0.5  # A factor with this share of the leading one's importance is reported too,
MUCH_GROUND = 0.2  # if it alone puts this share of the steep ground in the low classes.


@dataclass(frozen=True)
class DistanceReliance:
    """A distance that a map leans on, and the ground that it calls low for being far away."""

    factor: str
    is_leading: bool
    steep_degrees: float | None  # The landslides' median slope. The shares are of steeper ground, or else of all.
    low_share: float
    low_by_distance_share: float  # It would be higher at the distance of most landslides.

    @classmethod
    def find(
        cls, stack: Stack, design: SamplingDesign, scorer: Scorer, breaks: Sequence[float], baseline: SlopeBaseline
    ) -> "DistanceReliance | None":
        """Return the most important distance that the map leans on, with nearer ground higher, or else None."""
        factors, ground = design.everything.factors, design.map_sample[:GROUND_CELLS].values
        candidates = [row for row, factor in enumerate(factors) if _starts_at_zero(factor)]
        if not candidates:
            return None
        importance = _importance(scorer, ground[:, :SHUFFLED_CELLS])
        degrees, steep = _steep_ground(baseline, ground)
        lowest = np.float32(breaks[top_classes(len(breaks) + 1) - 1])
        bands, scores = {band.factor.name: band for band in stack.bands}, scorer.score(steep)
        for row in sorted(candidates, key=lambda row: -importance[row]):
            if importance[row] <= HEAVY * importance.max():
                break
            factor, nearer = factors[row], steep.copy()
            usual = usual_value(factor, design.final.landslides.representatives.values[row])
            nearer[row] = np.minimum(nearer[row], usual)
            raised, is_leading = scorer.score(nearer), bool(importance[row] == importance.max())
            share = float(np.mean((scores <= lowest) & (raised > lowest)))
            matters = share >= MUCH_GROUND or (is_leading and raised.mean() > scores.mean())
            if matters and is_distance(bands[factor.name], factor.high):
                return cls(factor.name, is_leading, degrees, float(np.mean(scores <= lowest)), share)
        return None


def _starts_at_zero(factor: Factor) -> bool:
    is_plain = (factor.kind, factor.role, factor.held_at) == (Kind.CONTINUOUS, Role.ORDINARY, None)
    return is_plain and 0 <= factor.low < factor.high / 2


def _importance(scorer: Scorer, values: Floats) -> Floats:
    """Return how far the cells move in the map's ranking when each factor is shuffled, as a mean square."""
    scores, moved = scorer.score(values), []
    ranks = share_below(scores, scores)
    for row in range(len(values)):
        shuffled = values.copy()
        shuffled[row] = np.roll(values[row], 1)  # The cells are in random order.
        moved.append(np.mean((share_below(scorer.score(shuffled), scores) - ranks) ** 2))
    return np.array(moved)


def _steep_ground(baseline: SlopeBaseline, ground: Floats) -> tuple[float | None, Floats]:
    if baseline.of_ground is None or baseline.of_landslides is None or np.isnan(baseline.of_landslides).all():
        return None, ground
    degrees = round(float(np.nanmedian(baseline.of_landslides)))
    is_steep = baseline.of_ground >= degrees
    return (degrees, ground[:, is_steep]) if is_steep.sum() >= 20 else (None, ground)
