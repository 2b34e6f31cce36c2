"""The report's charts of skill."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..arrays import Floats
from ..evaluation.roc import CURVE_STEPS, mean_auc, mean_curve
from ..palette import DISTINCT
from ..workflow.result import Result
from .drawing import GREY, PAGE_WIDTH

TEST, TRAINING, SLOPE = DISTINCT[:3]


def curves(result: Result) -> Figure:
    figure = Figure((PAGE_WIDTH, 3.4))
    roc, rate = figure.subplots(
        1, 2, gridspec_kw={"left": 0.075, "right": 0.98, "bottom": 0.13, "top": 0.92, "wspace": 0.24}
    )
    if test := result.test:
        for fold in test.sides if len(test.sides) > 1 else ():
            _curve(roc, fold.curve(), color=TEST, alpha=0.25, linewidth=0.7)
        _curve(roc, mean_curve(test.sides), f"Test, AUC {test.auc:.2f}", color=TEST)
        area = test.against_area
        _curve(rate, mean_curve(area), f"Prediction rate (test), {mean_auc(area) or 0:.2f}", color=TEST)
        if test.slope:
            label = f"Slope alone, AUC {test.slope.alone_auc:.2f}"
            _curve(roc, test.slope.alone_curve, label, color=SLOPE, linestyle=":")
    if train := result.train:
        _curve(roc, mean_curve(train.sides), f"Training, AUC {train.auc:.2f}", color=TRAINING, linestyle="--")
        area = train.against_area
        _curve(
            rate,
            mean_curve(area),
            f"Success rate (training), {mean_auc(area) or 0:.2f}",
            color=TRAINING,
            linestyle="--",
        )
    roc.set(title="ROC curve", xlabel="Stable cells called susceptible (%)")
    rate.set(title="Success and prediction rate", xlabel="Area, most susceptible first (%)")
    for axes in (roc, rate):
        axes.plot([0, 100], [0, 100], color=GREY, linewidth=0.6)
        axes.set(xlim=(0, 100), ylim=(0, 100.5), ylabel="Landslides found (%)")
        axes.legend(loc="lower right", fontsize=8, borderaxespad=0.1)
    return figure


def class_shares(result: Result) -> Figure:
    rows = result.classes
    series: list[tuple[str, str, list[float | None]]] = [
        ("Area", "#b5b5b5", [row.surveyed_area_share for row in rows]),
        ("Held-out landslides", TEST, [row.landslide_share for row in rows]) if result.test
        else ("Training landslides", TRAINING, [row.train_landslide_share for row in rows]),
    ]  # fmt: skip
    figure = Figure((PAGE_WIDTH, 2.3))
    axes = figure.add_axes((0.075, 0.12, 0.905, 0.76))
    places = np.arange(len(rows))
    for shift, (label, colour, shares) in zip((-0.2, 0.2), series, strict=True):
        bars = axes.bar(places + shift, [100 * (share or 0) for share in shares], 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="%.0f", padding=1.5, fontsize=8)
    axes.set_xticks(places, [row.name if len(rows) <= 5 else str(number) for number, row in enumerate(rows, 1)])
    axes.set(ylabel="Share (%)", ymargin=0.12)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2)
    return figure


def _curve(axes: Axes, shares: Floats | None, label: str = "", **look: Any) -> None:
    if shares is not None:
        axes.plot(100 * np.append(0, CURVE_STEPS), 100 * np.append(0, shares), label=label, **look)
