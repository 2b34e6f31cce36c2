"""The rules as sentences and on the map, their sets, and the Pareto front that they were chosen from."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from headscarp.core.common.arrays import Floats
from headscarp.core.common.palette import DISTINCT
from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.assessment import Result
from headscarp.core.methods.fuzzy.rule_text import RuleText
from headscarp.core.methods.fuzzy.rules import Point, RuleBase
from headscarp.core.methods.fuzzy.sets_figure import MOST_CLASSES, sets_figure
from headscarp.core.report.figures.drawing import GREY, PAGE_WIDTH, as_uri
from headscarp.core.report.figures.map_frame import MapFrame
from headscarp.core.report.figures.maps import painted
from headscarp.core.report.sections.section import Section, sections

MOST_NAMES = 40  # In one row of the table of sets.
PLOTS_PER_FIGURE = 6


@sections.register
def fuzzy_rules(base: RuleBase, result: Result, progress: Progress) -> list[Section]:
    scorer: Any = result.model and result.model.scorer
    rule_text = RuleText.from_scorer(scorer)
    by_input = [list(terms) for _, terms in groupby(base.terms, lambda term: term.input)]
    pages = [by_input[start : start + PLOTS_PER_FIGURE] for start in range(0, len(by_input), PLOTS_PER_FIGURE)]
    named = {rule_text.encoder.inputs[term.input].factor.name for term in base.terms}
    content = {
        "rule_text": rule_text,
        "estimator": scorer.estimator,
        "area": _shares(rule_text, result.study_area.summary.surveyed_sample.values),
        "landslides": _shares(rule_text, result.design.final.landslides.representatives.values),
        "unused": [factor.name for factor in result.study_area.summary.factors if factor.name not in named],
        "map": as_uri(_map(rule_text, result)),
        "plots": [as_uri(sets_figure(rule_text, page)) for page in progress.each(pages)],
        "front": as_uri(_front(scorer.estimator.front_, len(base.rules))),
        "most_names": MOST_NAMES,
        "most_classes": MOST_CLASSES,
    }
    return [Section("fuzzy/report.html", content)]


def _shares(rule_text: RuleText, values: Floats) -> list[float]:
    return (np.bincount(rule_text.deciding(values), minlength=len(rule_text.base.rules)) / values.shape[1]).tolist()


def _map(rule_text: RuleText, result: Result) -> Figure:
    preview = result.study_area.summary.preview
    frame = MapFrame.around(result.study_area.stack.grid, result.scores)
    is_gap = np.isnan(preview.values).any(axis=0)
    deciding = np.zeros(is_gap.shape, int)
    deciding[~is_gap] = rule_text.deciding(preview.values[:, ~is_gap])
    figure = Figure((PAGE_WIDTH, min(max(PAGE_WIDTH * frame.tallness, 1), 3.6)))
    frame.show(figure.add_axes((0.01, 0.01, 0.98, 0.98)), painted(deciding, rule_text.colours(), is_gap), preview.step)
    return figure


def _front(front: Sequence[Point], chosen: int) -> Figure:
    figure = Figure((PAGE_WIDTH, 2.3))
    axes = figure.add_axes((0.1, 0.19, 0.88, 0.76))
    counts = [len(point.rule_base.rules) for point in front]
    axes.plot(counts, [point.error for point in front], "o-", color=DISTINCT[0], label="With the cost of terms")
    axes.plot(counts, [point.rmse for point in front], ".--", color=GREY, linewidth=0.8, label="RMSE alone")
    error = front[counts.index(chosen)].error
    axes.plot(chosen, error, "o", markersize=12, fillstyle="none", color=DISTINCT[1], label="Used for the map")
    axes.set(xlabel="Rules", ylabel="Training error", xticks=counts, xlim=(1.5, counts[-1] + 0.5), ymargin=0.15)
    axes.legend(loc="upper right", labelspacing=0.7)
    return figure
