"""Bootstrap refits, which show how much a map would change with another inventory of the same size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..common.arrays import Floats, count_below
from ..common.parallel import run_jobs
from ..common.progress import Progress
from ..data.design import SamplingDesign
from ..data.training import TrainingSet
from ..methods.method import ConfiguredMethod
from ..methods.scorer import Scorer
from .class_table import carry_over

STABLE = 0.8  # A class is stable where this share of the refits agree with the map.
AREA_CELLS = 20_000


@dataclass(frozen=True)
class BootstrapFits:
    """The models that one method fits to bootstrap resamples of the training set."""

    scorers: Sequence[Scorer]

    @classmethod
    def fit(cls, configured: ConfiguredMethod, training: TrainingSet, progress: Progress) -> "BootstrapFits":
        """Fit as many resamples as the settings ask for, each with a seed of its own."""

        def refit(number: int, step: Progress) -> Scorer:
            generator = np.random.default_rng([configured.settings.seed, number])
            reseeded = replace(configured, settings=replace(configured.settings, seed=int(generator.integers(2**31))))
            return reseeded.fit(training.resampled(generator), step)

        return cls(run_jobs([partial(refit, number) for number in range(configured.settings.bootstraps)], progress))

    def spread(self, values: Floats) -> Floats:
        """Return the standard deviation of the refits' scores. Running sums keep the memory use constant."""
        total, squares = np.zeros((2, values.shape[1]))
        for scorer in self.scorers:
            scores = scorer.score(values).astype(float)
            total += scores
            squares += scores * scores
        count = len(self.scorers)
        return np.sqrt(np.maximum(squares - total * total / count, 0) / (count - 1))


@dataclass(frozen=True)
class Uncertainty:
    """The spread of the refits' scores, and how well their classes agree with the map's."""

    refits: int
    spread: Callable[[Floats], Floats]  # From values by (factor, sample).
    mean: float
    stable_share: float  # Of the area: where the class is stable,
    nearly_stable_share: float  # and where it is to within one class.

    @classmethod
    def measure(
        cls, refits: BootstrapFits, scorer: Scorer, breaks: Sequence[float], design: SamplingDesign
    ) -> "Uncertainty":
        """Compare the refits with the final model on a sample of the map.

        A refit's classes are given the same areas as the map's, since its scores may be on a slightly different scale.
        """
        values, edges = design.map_sample[:AREA_CELLS].values, np.array(breaks, np.float32)
        final, others = scorer.score(values), np.array([refit.score(values) for refit in refits.scorers])
        classes = np.array([count_below(carry_over(scores, scores, final), edges) for scores in others], int)
        off = np.abs(classes - count_below(final, edges))
        same, near = (float(((off <= most).mean(axis=0) >= STABLE).mean()) for most in (0, 1))
        return cls(len(others), refits.spread, float(others.std(axis=0, ddof=1).mean()), same, near)

    def to_record(self) -> dict[str, float]:
        """Return the figures as JSON data."""
        return {name: value for name, value in vars(self).items() if name != "spread"}
