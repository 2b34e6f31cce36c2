"""Each factor as a small map, with its class weights as a chart and a table."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from headscarp.core.common.arrays import Floats
from headscarp.core.common.palette import CATEGORIES
from headscarp.core.common.progress import Progress
from headscarp.core.data.factor import Kind
from headscarp.core.data.factor_classes import FactorClasses
from headscarp.core.evaluation.assessment import Result
from headscarp.core.methods.bivariate.weights import ClassWeights
from headscarp.core.report.figures.drawing import GREY, PAGE_WIDTH, as_uri, shortened
from headscarp.core.report.figures.map_frame import MapFrame
from headscarp.core.report.figures.maps import painted
from headscarp.core.report.sections.section import Section, sections

MOST_BARS = 20


@sections.register
def class_weights(scorer: ClassWeights, result: Result, progress: Progress) -> list[Section]:
    preview = result.study_area.summary.preview
    frame = MapFrame.around(result.study_area.stack.grid, result.scores)
    parts = list(zip(scorer.factor_classes, preview.values, scorer.table(result.design.final), strict=True))
    factors = [
        {
            "factor": scheme.factor,
            "rows": rows,
            "figure": as_uri(_figure(scorer, scheme, rows, values, preview.step, frame)),
        }
        for scheme, values, rows in progress.each(parts)
    ]
    return [Section("bivariate/report.html", {"factors": factors, "scorer": scorer, "most_bars": MOST_BARS})]


def _figure(
    scorer: ClassWeights, scheme: FactorClasses, rows: list[dict[str, Any]], values: Floats, step: int, frame: MapFrame
) -> Figure:
    colours = _colours(scheme)
    shown = np.sort(np.argsort([-row["cells"] for row in rows], kind="stable")[:MOST_BARS])
    height = max(0.55 + 0.17 * len(shown), min(2.7 * frame.tallness, 2.3), 1.7)
    figure = Figure((PAGE_WIDTH, height))
    map_axes = figure.add_axes((0.005, 0.02, 0.385, 0.96), anchor="W")
    frame.show(map_axes, painted(scheme.index(values), colours, np.isnan(values)), step)

    axes = figure.add_axes((0.66, 0.42 / height, 0.32, 1 - 0.47 / height))
    places, weights = np.arange(len(shown)), np.array([rows[i]["weight"] for i in shown])
    fills = [colours[i] for i in shown]
    axes.barh(places, weights - scorer.neutral, 0.75, scorer.neutral, color=fills, edgecolor=GREY, linewidth=0.3)
    axes.axvline(scorer.neutral, color="black", linewidth=0.6)
    # Swatches, since a bar of neutral weight is too thin to show its colour.
    beside = axes.get_yaxis_transform()
    axes.scatter(places * 0 - 0.05, places, 45, fills, marker="s", ec=GREY, lw=0.3, transform=beside, clip_on=False)
    for place, row in enumerate(shown):
        axes.text(-0.09, place, shortened(rows[row]["class"]), ha="right", va="center", transform=beside)
    axes.set(ylim=(len(shown) - 0.4, -0.6), yticks=[], xlabel=scorer.weight_name)
    axes.locator_params(axis="x", nbins=5)
    axes.spines["left"].set_visible(False)
    return figure


def _colours(scheme: FactorClasses) -> list[str]:
    size = scheme.size
    if scheme.factor.kind is Kind.CATEGORICAL:
        return [CATEGORIES[number % len(CATEGORIES)] for number in range(size)]
    if scheme.factor.kind is Kind.CIRCULAR:
        return ["#ffffff", *map(to_hex, colormaps["twilight_shifted"](np.arange(size - 1) / (size - 1)))]
    return list(map(to_hex, colormaps["viridis"](np.linspace(0.05, 0.95, size))))
