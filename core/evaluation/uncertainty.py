"""How much a map would change with another inventory of the same size: refits to bootstrap resamples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from headscarp.core.common.arrays import Floats, count_below
from headscarp.core.common.parallel import run_jobs
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Factor
from headscarp.core.data.training import TrainingSet
from headscarp.core.evaluation.class_table import carry_over
from headscarp.core.mapping.score_raster import OutputLayer
from headscarp.core.methods.method import ConfiguredMethod
from headscarp.core.methods.scorer import Scorer
from headscarp.core.sampling.factor_summary import FactorSummary

STABLE = 0.8  # A class is stable where this share of the refits agree with the map.
AREA_CELLS = 20_000


@dataclass(frozen=True)
class BootstrapFits:
    scorers: Sequence[Scorer]

    @classmethod
    def of(cls, configured: ConfiguredMethod, training: TrainingSet, progress: Progress) -> "BootstrapFits":
        def refit(number: int, step: Progress) -> Scorer:
            generator = np.random.default_rng([configured.settings.seed, number])
            reseeded = replace(configured, settings=replace(configured.settings, seed=int(generator.integers(2**31))))
            return reseeded.fit(training.resampled(generator), step)

        return cls(run_jobs([partial(refit, number) for number in range(configured.settings.bootstraps)], progress))

    def spread(self, values: Floats) -> Floats:
        """The standard deviation of the scores, from running sums, so that memory does not grow with the refits."""
        total, squares = np.zeros((2, values.shape[1]))
        for scorer in self.scorers:
            scores = scorer.score(values).astype(float)
            total += scores
            squares += scores * scores
        count = len(self.scorers)
        return np.sqrt(np.maximum(squares - total * total / count, 0) / (count - 1))

    @property
    def output_layer(self) -> OutputLayer:
        return OutputLayer(Factor("Uncertainty"), self.spread)


@dataclass(frozen=True)
class Uncertainty:
    refits: int
    picture: Floats  # The spread, on the survey's preview.
    mean: float
    stable_share: float  # Of the area: where the class is stable,
    nearly_stable_share: float  # and where it is to within one class.

    @classmethod
    def of(
        cls, refits: BootstrapFits, scorer: Scorer, breaks: Sequence[float], summary: FactorSummary
    ) -> "Uncertainty":
        """A refit's classes have the same areas as the map's, since its scores may be on a slightly other scale."""
        values, edges = summary.map_sample[:AREA_CELLS].values, np.array(breaks, np.float32)
        final, others = scorer.score(values), np.array([refit.score(values) for refit in refits.scorers])
        classes = np.array([count_below(carry_over(scores, scores, final), edges) for scores in others], int)
        off = np.abs(classes - count_below(final, edges))
        same, near = (float(((off <= most).mean(axis=0) >= STABLE).mean()) for most in (0, 1))
        return cls(
            len(others), summary.preview.through(refits.spread), float(others.std(axis=0, ddof=1).mean()), same, near
        )

    def to_record(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if name != "picture"}
