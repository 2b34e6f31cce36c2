"""The report of a map."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from headscarp.core.common.progress import Progress
from headscarp.core.data.factor_classes import rounded
from headscarp.core.evaluation.assessment import Result
from headscarp.core.geometry import crs
from headscarp.core.methods.adtree import report as adtree  # noqa: F401 (they register their sections)
from headscarp.core.methods.bivariate import report as bivariate  # noqa: F401 (they register their sections)
from headscarp.core.methods.ensemble import report as ensemble  # noqa: F401 (they register their sections)
from headscarp.core.methods.fuzzy import report as fuzzy  # noqa: F401 (they register their sections)
from headscarp.core.methods.learning import report as learned  # noqa: F401 (they register their sections)
from headscarp.core.methods.neural import report as network  # noqa: F401 (they register their sections)
from headscarp.core.report.figures.charts import class_shares, curves
from headscarp.core.report.figures.drawing import as_uri, report_look
from headscarp.core.report.figures.maps import folds_map, susceptibility_map, uncertainty_map
from headscarp.core.report.pages.rendering import write_page
from headscarp.core.report.sections.section import sections
from headscarp.core.report.sections.verdict import headline, reasons
from headscarp.core.settings import SLOPING_DEGREES


def write_report(
    result: Result,
    path: Path,
    parameters: Mapping[str, str] | None = None,
    versions: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> None:
    write_page("report.html", path, parameters, versions, **map_content(result, progress or Progress()))


def map_content(result: Result, progress: Progress) -> dict[str, Any]:
    common, particular = progress.split(1, 1)
    drawings = [susceptibility_map, curves, class_shares]
    if result.model and result.test:
        drawings.append(folds_map)
    if result.uncertainty:
        drawings.append(uncertainty_map)
    with report_look():
        figures = {draw.__name__: as_uri(draw(result)) for draw in common.each(drawings)}
        own_sections = sections(result.scorer, result, particular)
    return {
        "result": result,
        "metrics": result.metrics(),
        "headline": headline(result),
        "reasons": reasons(result),
        "figures": figures,
        "sections": own_sections,
        "grid": result.study_area.stack.grid,
        "crs": crs.describe(result.study_area.stack.grid.crs),
        "limits": [limit.replace("-", "−") for limit in rounded([row.upper for row in result.classes[:-1]])],
        "sloping_degrees": SLOPING_DEGREES,
    }
