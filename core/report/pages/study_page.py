"""The reports of a study, and of a comparison of finished maps."""

from collections.abc import Mapping
from pathlib import Path

from ...common.progress import Progress
from ...evaluation.map_summary import ranked
from ...methods import METHODS
from ...workflow.compare_maps import MapComparison
from ...workflow.study import Study
from ..figures.drawing import report_look
from ..sections.comparison import comparison_content, standing
from ..sections.methods_paragraph import methods_paragraph
from .map_page import map_content
from .rendering import write_page
from .screening_pages import collinearity_section

Record = Mapping[str, str] | None


def write_study_report(
    study: Study, path: Path, parameters: Record = None, versions: Record = None, progress: Progress | None = None
) -> None:
    """Write a study's report: the recommended map, the comparison of methods and a methods paragraph."""
    own, comparing = (progress or Progress()).split(3, 1)
    recommended, study_area = study.recommended, study.result.study_area
    content = map_content(study.result, own)
    with report_look():
        compared = comparison_content(study.summaries, recommended, study.comparison, study_area, comparing)
        collinearity = collinearity_section(study.collinearity)
    content["headline"] = f"Recommended: {METHODS[recommended].title}. {content['headline']}"
    content["reasons"] = [_reason(study), *content["reasons"]]
    paragraph, references = methods_paragraph(study)
    content["standing"] = standing(recommended, study.comparison, compared["names"]) if study.comparison else []
    content["failures"] = {METHODS[id].title: why for id, why in study.failures.items()}
    content.update(compared=compared, collinearity=collinearity.content, picked=study.is_picked)
    write_page("study.html", path, parameters, versions, **content, paragraph=paragraph, references=references)


def write_comparison_report(
    compared: MapComparison,
    path: Path,
    parameters: Record = None,
    versions: Record = None,
    progress: Progress | None = None,
) -> None:
    """Write the report that compares finished maps on the same landslides."""
    summaries = {summary.name: summary for summary in compared.summaries}
    best, tests = ranked(compared.summaries)[0].name, compared.comparison
    with report_look():
        content = comparison_content(summaries, best, tests, compared.study_area, progress or Progress())
    reasons = standing(best, tests, content["names"]) if tests else []
    write_page("compared.html", path, parameters, versions, compared=content, reasons=reasons, notes=compared.notes)


def _reason(study: Study) -> str:
    if study.members:
        members = " and ".join(member.title.lower() for member in study.members)
        return (
            f"It is the mean of two unlike methods, {members}. It was fixed before any test, so its figures owe "
            "nothing to picking a winner."
        )
    if study.is_picked:
        return (
            f"It has the highest test AUC of {len(study.summaries)} methods. Choosing the best of several methods "
            "biases its AUC upwards, so here each test is scored by the method that won the other tests."
        )
    if len(study.summaries) == 1:
        return "It is the only method that gave a map."
    return "With no test, it is simply the first."
