"""The sections of a method that learns from rows."""

from collections.abc import Sequence

from ...common.progress import Progress
from ...evaluation.assessment import Assessment
from ...report.figures.charts import convergence
from ...report.figures.drawing import as_uri
from ...report.sections.explanation import explanation
from ...report.sections.section import Section, sections
from .encoders import RatioEncoder
from .pipeline import FittedPipeline


@sections.register
def learned(scorer: FittedPipeline, result: Assessment, progress: Progress) -> list[Section]:
    """Return the predictor's own sections, the explanation, and the frequency ratios if they are the inputs."""
    particular, common = progress.split(1, 2)
    found = [*sections(scorer.predictor, result, particular), explanation(scorer, result, common)]
    if isinstance(scorer.encoder, RatioEncoder):
        found.append(Section("learning/ratios.html", scorer.encoder.ratios.table(result.design.final)))
    return found


def convergence_section(curve: Sequence[float], loss_name: str) -> Section:
    """Show how the training error fell, for a method that searches."""
    return Section("learning/convergence.html", {"figure": as_uri(convergence({"": curve}, loss_name)), "curve": curve})
