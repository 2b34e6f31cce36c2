"""Train one kind of network at several sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from headscarp.core.common.progress import Progress
from headscarp.core.common.typed_numbers import parse_numbers
from headscarp.core.errors import HeadscarpError
from headscarp.core.evaluation.cross_validation import CrossValidation
from headscarp.core.methods.method import ConfiguredMethod
from headscarp.core.methods.neural import MAX_SIZES, SWEEPS
from headscarp.core.sampling.cell_samples import SamplingDesign
from headscarp.core.sampling.study_area import StudyArea


@dataclass(frozen=True)
class SizeTrial:
    size: int
    cross_validation: CrossValidation

    @property
    def curve(self) -> Sequence[float]:
        scorer: Any = self.cross_validation.scorer
        return scorer.estimator.loss_curve_

    def row(self) -> dict[str, Any]:
        train, test = self.cross_validation.train, self.cross_validation.test
        return {
            "size": self.size,
            "train_mse": (train.rmse or 0) ** 2,
            "test_mse": test and (test.rmse or 0) ** 2,
            "train_auc": train.auc,
            "test_auc": test and test.auc,
            "iterations": len(self.curve),
        }


def plans_by_size(configured: ConfiguredMethod, typed: str) -> dict[int, ConfiguredMethod]:
    """Made first, so that a size out of range costs no run."""
    sweep = SWEEPS[configured.method.id]
    sizes = sorted(set(parse_numbers(typed, "SIZES").tolist() if typed.strip() else sweep.sizes))
    if not 0 < len(sizes) <= MAX_SIZES or any(size < 1 or size % 1 for size in sizes):
        raise HeadscarpError(f"SIZES needs up to {MAX_SIZES} whole numbers from 1, with commas between.")
    return {
        size: replace(configured, options=replace(configured.options, **{sweep.option: size}))
        for size in map(int, sizes)
    }


def sweep_sizes(
    plans: dict[int, ConfiguredMethod], study_area: StudyArea, design: SamplingDesign, progress: Progress
) -> list[SizeTrial]:
    steps = zip(plans.items(), progress.split(*plans), strict=True)
    return [
        SizeTrial(size, CrossValidation.of(configured.fit, study_area, design, step))
        for (size, configured), step in steps
    ]
