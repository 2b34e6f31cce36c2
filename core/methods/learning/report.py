"""The sections of a method that has an estimator."""

from headscarp.core.common.progress import Progress
from headscarp.core.evaluation.assessment import Result
from headscarp.core.methods.learning.encoders import RatioEncoder
from headscarp.core.methods.learning.pipeline import FittedPipeline
from headscarp.core.report.figures.charts import convergence
from headscarp.core.report.figures.drawing import as_uri
from headscarp.core.report.sections.explanation import explanation
from headscarp.core.report.sections.section import Section, sections


@sections.register
def learned(scorer: FittedPipeline, result: Result, progress: Progress) -> list[Section]:
    particular, common = progress.split(1, 2)
    found = [*sections(scorer.predictor, result, particular), explanation(scorer, result, common)]
    if curve := list(getattr(scorer.estimator, "loss_curve_", ())):
        figure = as_uri(convergence({"": curve}, scorer.estimator.loss_name))
        found.append(Section("convergence.html", {"figure": figure, "curve": curve}))
    if isinstance(scorer.encoder, RatioEncoder):
        found.append(Section("learning/ratios.html", scorer.encoder.ratios.table(result.design.final)))
    return found
