"""The outputs that several algorithms share, each written once."""

from collections.abc import Mapping
from typing import Any

from headscarp.algorithms.adapters import styles
from headscarp.algorithms.adapters.inputs import Inputs
from headscarp.algorithms.adapters.outputs import Outputs
from headscarp.core.classes.class_breaks import class_names
from headscarp.core.common.palette import NOVELTY, QUANTITY, SPREAD
from headscarp.core.common.progress import Progress
from headscarp.core.common.table_files import write_json
from headscarp.core.evaluation.assessment import Result
from headscarp.core.mapping import novelty as extrapolation
from headscarp.core.mapping.sample_points import test_points
from headscarp.core.mapping.score_raster import OutputLayers
from headscarp.core.raster.picking import Preview, usual_range
from headscarp.core.workflow.make_factors import WrittenFactors
from headscarp.core.workflow.susceptibility import MapOutputs


def rasters(outputs: Outputs, output_layers: OutputLayers) -> MapOutputs:
    return MapOutputs(outputs["OUTPUT"], outputs.get("CLASSES"), outputs.get("UNCERTAINTY"), output_layers)


def novelty(outputs: Outputs) -> OutputLayers:
    return {outputs["NOVELTY"]: extrapolation.novelty} if "NOVELTY" in outputs else {}


def style_maps(scores: Preview, classes: int, outputs: Outputs) -> None:
    outputs.style("OUTPUT", styles.ramp(*scores.usual_range()))
    outputs.style("CLASSES", styles.classes(class_names(classes)))
    outputs.style("NOVELTY", styles.ramp(0, len(NOVELTY) - 1, NOVELTY))


def factor_style(derived: WrittenFactors) -> styles.Style:
    names = [factor.name for factor in derived.factors]
    shown = names.index("slope") if "slope" in names else 0
    if labels := derived.factors[shown].labels:
        return styles.categories(labels)
    return styles.ramp(*derived.preview.usual_range(shown), QUANTITY, shown + 1)


def write_model(result: Result, outputs: Outputs, progress: Progress) -> None:
    """What goes with a fitted map: its styles, its model and its test samples."""
    style_maps(result.scores, len(result.classes), outputs)
    if found := result.uncertainty:
        outputs.style("UNCERTAINTY", styles.ramp(0, usual_range(found.picture)[1], SPREAD))
        progress.log(f"Over {found.refits} refits, the class is stable on {found.stable_share:.0%} of the area.")
    if "MODEL" in outputs and result.model:
        result.model.save(outputs["MODEL"])
    if "TEST_SAMPLES" in outputs:
        outputs.write_points("TEST_SAMPLES", test_points(result), progress)


def write_verdict(result: Result, metrics: Mapping[str, Any], outputs: Outputs, progress: Progress) -> None:
    from headscarp.core.report.sections.verdict import headline, largest_landslide

    progress.log(headline(result) + (f" Test AUC: {result.auc:.3f}." if result.test else ""))
    for warning in largest_landslide(result):
        progress.log(warning)
    outputs.results["AUC"] = result.auc
    if "METRICS" in outputs:
        write_json(outputs["METRICS"], metrics)


def write_assessment(result: Result, inputs: Inputs, outputs: Outputs, progress: Progress) -> None:
    write_verdict(result, result.metrics(), outputs, progress)
    if "REPORT" in outputs:
        from headscarp.core.report.pages.map_page import write_report

        write_report(result, outputs["REPORT"], *inputs.record(), progress)
