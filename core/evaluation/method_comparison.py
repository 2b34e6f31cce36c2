"""Several methods on the same folds. One that fails does not stop the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from headscarp.core.common.parallel import run_jobs
from headscarp.core.common.progress import Progress
from headscarp.core.errors import Cancelled, HeadscarpError
from headscarp.core.evaluation.confusion import Confusion
from headscarp.core.evaluation.cross_validation import CrossValidation, fit_one
from headscarp.core.evaluation.skill import ScoredSamples, Skill
from headscarp.core.methods import METHODS
from headscarp.core.methods.ensemble import ENSEMBLE
from headscarp.core.methods.ensemble.mean import Ensemble
from headscarp.core.methods.method import ConfiguredMethod
from headscarp.core.sampling.cell_samples import SamplingDesign
from headscarp.core.sampling.study_area import StudyArea
from headscarp.core.settings import Settings

PARTS = 5  # Of a single test, when it must both pick a winner and judge it.


@dataclass
class MethodComparison:
    settings: Settings
    plans: dict[str, ConfiguredMethod] = field(default_factory=dict)
    cross_validations: dict[str, CrossValidation] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # Why, by method.

    @classmethod
    def of(cls, ids: Sequence[str], settings: Settings) -> "MethodComparison":
        comparison = cls(settings)
        for id in ids:
            if configured := comparison._attempt(id, METHODS[id].configured, settings):
                comparison.plans[id] = configured
        comparison._check(comparison.plans)
        return comparison

    def run(self, study_area: StudyArea, design: SamplingDesign, progress: Progress) -> None:
        fitting, testing = progress.split(10, 1)
        members = Ensemble.plans(self.plans[ENSEMBLE.id]) if ENSEMBLE.id in self.plans else []
        singles = {
            configured.method.id: configured
            for configured in (*members, *self.plans.values())
            if configured.method is not ENSEMBLE
        }
        jobs = [
            partial(self._attempt, id, fit_one, configured.fit, design, number)
            for id, configured in singles.items()
            for number in design.fits
        ]
        fitted = iter(run_jobs(jobs, fitting))
        scorers = {id: [next(fitted) for _ in design.fits] for id in singles}
        if failed := [member.method for member in members if member.method.id in self.failures]:
            self.failures[ENSEMBLE.id] = f"Its member '{failed[0].title}' failed: {self.failures[failed[0].id]}"
        elif members:  # They have been fitted already.
            scorers[ENSEMBLE.id] = [
                Ensemble.from_members(
                    [(member.method, scorers[member.method.id][number]) for member in members], design.training(number)
                )
                for number in design.fits
            ]
        ids = [id for id in self.plans if id not in self.failures]
        tests = [
            partial(
                self._attempt, id, CrossValidation.of_scorers, scorers[id], study_area, design.adapted(self.plans[id])
            )
            for id in ids
        ]
        self.cross_validations = {
            id: cross_validation
            for id, cross_validation in zip(ids, run_jobs(tests, testing), strict=True)
            if cross_validation
        }
        self._check(self.cross_validations)
        for id, reason in self.failures.items():
            progress.note(f"{METHODS[id].title} failed, and is left out. {reason}")

    def recommend(self) -> tuple[str, Skill | None]:
        """The ensemble, which was fixed beforehand. Else the best, with a test that picking it has not flattered."""
        tests = {
            id: cross_validation.test
            for id, cross_validation in self.cross_validations.items()
            if cross_validation.test
        }
        if ENSEMBLE.id in self.cross_validations or len(tests) < 2:
            id = ENSEMBLE.id if ENSEMBLE.id in self.cross_validations else next(iter(self.cross_validations))
            return id, self.cross_validations[id].test
        parts = {id: _in_parts(test.folds, self.cross_validations[id].thresholds) for id, test in tests.items()}
        aucs = np.array([[fold.sides().auc() for fold, _ in folds] for folds in parts.values()])
        winners = [list(parts)[row] for row in (aucs.sum(axis=1, keepdims=True) - aucs).argmax(axis=0)]
        folds, thresholds = zip(*(parts[id][number] for number, id in enumerate(winners)), strict=True)
        confusion = Confusion.at_thresholds([fold.sides() for fold in folds], thresholds)
        return max(tests, key=lambda id: tests[id].auc), Skill(
            folds, confusion, any(tests[id].is_index for id in winners)
        )

    def _attempt(self, id: str, work: Callable[..., Any], *arguments: Any) -> Any:
        """Its result, or None once the method has failed."""
        try:
            return None if id in self.failures else work(*arguments)
        except Cancelled:
            raise
        except Exception as error:
            self.failures[id] = str(error) if isinstance(error, HeadscarpError) else f"{type(error).__name__}: {error}"
            return None

    def _check(self, left: dict[str, Any]) -> None:
        if not left:
            raise HeadscarpError(" ".join(f"{METHODS[id].title} failed. {why}" for id, why in self.failures.items()))


def _in_parts(folds: Sequence[ScoredSamples], thresholds: Sequence[float]) -> list[tuple[ScoredSamples, float]]:
    """Each test with its threshold. A single test is dealt into parts."""
    if len(folds) > 1:
        return list(zip(folds, thresholds, strict=True))
    [fold], [threshold] = folds, thresholds
    sides = [np.flatnonzero(side) for side in (fold.samples.is_landslide, ~fold.samples.is_landslide)]
    count = min(PARTS, *map(len, sides))
    parts = (np.concatenate([side[start::count] for side in sides]) for start in range(count))
    return [(ScoredSamples(fold.samples[part], fold.score[part], fold.area_score), threshold) for part in parts]
