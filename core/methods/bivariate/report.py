"""Each factor as a small map, with its class weights as a chart and a table."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from ...common.palette import CATEGORIES
from ...common.progress import Progress
from ...data.factor import Kind
from ...data.factor_classes import FactorClasses
from ...evaluation.assessment import Assessment
from ...report.figures.drawing import GREY, PAGE_WIDTH, as_uri, shortened
from ...report.figures.map_frame import FactorPicture
from ...report.figures.maps import painted
from ...report.sections.section import Section, sections
from .weights import ClassWeights

MOST_BARS = 20


@sections.register
def class_weights(scorer: ClassWeights, result: Assessment, progress: Progress) -> list[Section]:
    """Return the section that shows the class weights of every factor."""
    picture, tables = FactorPicture.from_result(result), scorer.table(result.design.final)
    factors = []
    for row, rows in progress.each(list(enumerate(tables))):
        figure = as_uri(_figure(scorer, row, rows, picture))
        factors.append({"factor": result.factors[row], "rows": rows, "figure": figure})
    return [Section("bivariate/report.html", {"factors": factors, "scorer": scorer, "most_bars": MOST_BARS})]


def _figure(scorer: ClassWeights, number: int, rows: list[dict[str, Any]], picture: FactorPicture | None) -> Figure:
    classes = scorer.factor_classes[number]
    colours = _colours(classes)
    shown = np.sort(np.argsort([-row["cells"] for row in rows], kind="stable")[:MOST_BARS])
    height = max(0.55 + 0.17 * len(shown), min(2.7 * picture.frame.tallness, 2.3) if picture else 0, 1.7)
    figure = Figure((PAGE_WIDTH, height))
    if picture:
        values = picture.preview.values[number]
        map_axes = figure.add_axes((0.005, 0.02, 0.385, 0.96), anchor="W")
        picture.frame.show(map_axes, painted(classes.index(values), colours, np.isnan(values)), picture.preview.step)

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


def _colours(classes: FactorClasses) -> list[str]:
    size = classes.size
    if classes.factor.kind is Kind.CATEGORICAL:
        return [CATEGORIES[number % len(CATEGORIES)] for number in range(size)]
    if classes.factor.kind is Kind.CIRCULAR:
        return ["#ffffff", *map(to_hex, colormaps["twilight_shifted"](np.arange(size - 1) / (size - 1)))]
    return list(map(to_hex, colormaps["viridis"](np.linspace(0.05, 0.95, size))))
