"""One of several maps that are set side by side."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from headscarp.core.classes.class_breaks import ClassBreaks
from headscarp.core.classes.histogram import Histogram
from headscarp.core.common.arrays import Floats, count_below
from headscarp.core.evaluation.class_table import ClassRow, class_table
from headscarp.core.evaluation.significance import SignificanceTests
from headscarp.core.evaluation.skill import Skill
from headscarp.core.raster.picking import usual_range


@dataclass(frozen=True)
class MapSummary:
    name: str
    train: Skill | None
    test: Skill | None
    classes: Sequence[ClassRow]
    picture: Floats  # Its classes from 0, on the survey's preview; NaN where it has none.
    usual_range: tuple[float, float]  # Of its scores.

    @classmethod
    def of(
        cls,
        name: str,
        train: Skill | None,
        test: Skill | None,
        class_breaks: ClassBreaks,
        held_out: Floats | None,
        area: Floats,
        picture: Floats,
    ) -> "MapSummary":
        """The last three are scores. Classes come from `area`, a sample of the surveyed ground, which is quick."""
        histogram = Histogram.from_values(area)
        breaks = class_breaks.breaks(histogram, held_out)
        trained = train.sides[0].landslides if train else None
        rows = class_table(breaks.tolist(), histogram, histogram.counts_between(breaks), None, held_out, trained)
        return cls(
            name,
            train,
            test,
            rows,
            np.where(np.isnan(picture), np.nan, count_below(picture, breaks)),
            usual_range(area),
        )

    def __str__(self) -> str:
        return f"{self.name}: test AUC {self.test.auc:.3f}." if self.test else f"{self.name}: not tested."

    def to_record(self) -> dict[str, Any]:
        sides = {"train": self.train and self.train.to_record(), "test": self.test and self.test.to_record()}
        return {**sides, "classes": [asdict(row) for row in self.classes]}


def compare(tests: dict[str, Skill | None]) -> SignificanceTests | None:
    sides = {name: test.sides for name, test in tests.items() if test}
    return SignificanceTests.from_scores(sides) if len(sides) > 1 else None
