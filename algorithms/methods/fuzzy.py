"""The methods that explain a map by a few fuzzy rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base import Algorithm, Run
from ..parameters.kinds import Parameter, advanced, raster_output
from .base import ModelAlgorithm

if TYPE_CHECKING:
    from ...core.common.arrays import Floats
    from ...core.mapping.result import MapResult
    from ...core.mapping.score_raster import OutputLayer, OutputLayers
    from ...core.model_file.model import Model


class FuzzyAlgorithm(ModelAlgorithm):
    """The base of the algorithms that evolve fuzzy rules, and can map the deciding rule."""

    page = "fuzzy.md"

    def own_parameters(self) -> list[Parameter]:
        option = self.option
        return [
            option("MAX_RULES", "Most rules", "The search tries every size from 2 rules to this."),
            option(
                "RULE_COUNT",
                "Rules to use (0: automatic)",
                "Picks the point of the Pareto front with this many rules, or else the next smaller one. The report "
                "lists the points. 0 takes the fewest rules whose error is close to the best.",
            ),
            *advanced(
                option("MAX_TERMS", "Most terms in a rule", "A term is one condition, such as 'slope is high'."),
                option(
                    "TERM_COST",
                    "Cost of a term",
                    "How much a term must lower the summed squared error to be kept. Higher gives fewer and shorter "
                    "rules; 0 minimises the plain RMSE.",
                ),
                option("SETS_PER_FACTOR", "Fuzzy sets per factor", "2 gives low and high; 3 adds medium."),
                option(
                    "MAX_SIMILARITY",
                    "Most overlap of two sets",
                    "The share of a set's area that may lie under another set of its factor. Higher gives gentler "
                    "transitions; lower keeps the sets distinct.",
                ),
                option("POPULATION_SIZE", "Population size", "The rule bases in each generation."),
                option("GENERATIONS", "Most generations", "The search ends here at the latest."),
                option("PATIENCE", "Patience", "Stop after this many generations without a gain. 0 runs them all."),
            ),
            raster_output("RULES", "Deciding rule", "Each cell's strongest rule, with the rules as legend.", True),
        ]

    def own_output_layers(self, run: Run) -> OutputLayers:
        return {run.outputs["RULES"]: _deciding_rule} if "RULES" in run.outputs else {}

    def write_own_outputs(self, result: MapResult, run: Run) -> None:
        from ..adapters import styles

        if "RULES" in run.outputs and result.model:
            output_layer = _deciding_rule(result.model, result.design.map_sample.values)
            run.outputs.style("RULES", styles.categories(output_layer.factor.labels, output_layer.colours))


def _deciding_rule(model: Model, ground: Floats) -> OutputLayer:
    from ...core.data.factor import Factor, Kind
    from ...core.mapping.score_raster import OutputLayer
    from ...core.methods.fuzzy.rule_text import RuleText

    rule_text = RuleText.from_scorer(model.scorer, ground)
    labels = {float(n): f"{n}. {sentence}" for n, sentence in enumerate(rule_text.sentences, 1)}
    factor = Factor("Deciding rule", Kind.CATEGORICAL, labels)
    return OutputLayer(factor, lambda values: rule_text.deciding(values) + 1, rule_text.colours())


class Nsga2Fuzzy(FuzzyAlgorithm):
    """Maps landslide susceptibility by a few readable fuzzy rules, evolved by NSGA-II.

    A rule reads "IF slope is high AND geology is shale THEN susceptibility is high". The search looks for few
    errors and few rules at once. The report lists the rules, and the optional <b>deciding rule</b> raster shows
    which one applies to each cell.
    """


class EnoraFuzzy(FuzzyAlgorithm):
    """Maps landslide susceptibility by a few readable fuzzy rules, evolved by ENORA.

    A rule reads "IF slope is high AND geology is shale THEN susceptibility is high". Unlike NSGA-II, ENORA
    compares a rule base only with those that strike a like balance of errors and rules, which keeps the search more
    varied. The report lists the rules, and the optional <b>deciding rule</b> raster shows where each applies.
    """


ALGORITHMS: list[type[Algorithm]] = [Nsga2Fuzzy, EnoraFuzzy]
