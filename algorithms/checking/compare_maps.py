"""The algorithm that compares several susceptibility maps on the same landslides."""

from ..base import Algorithm, Group, Run
from ..parameters import shared
from ..parameters.kinds import Parameter, advanced, rasters, text


class CompareMaps(Algorithm):
    """Tests several susceptibility rasters on the same landslides, and says whether they really differ.

    It gives the Friedman, Wilcoxon and DeLong tests. They work on ranks, so the maps may be on any scale.

    Use landslides that had no part in making any of the maps. If a Headscarp map was trained on them, the figures
    are called fit to training data, and no ranking is made. A study compares methods without a second inventory.
    """

    title = "Compare maps"
    toolbox_group = Group.CHECK
    page = "report.md#comparing-maps"

    def parameters(self) -> list[Parameter]:
        names = text("MAP_NAMES", "Names of the maps", "One for each, in order, with commas between.")
        return [
            rasters("INPUTS", "Susceptibility maps", "Two or more, in which higher is more susceptible.", False),
            *shared.inventory(),
            *advanced(names, shared.landslide_id(), shared.seed(), shared.nodata()),
            *shared.assessment_outputs(),
        ]

    def execute(self, run: Run) -> None:
        from ...core.common.table_files import write_json
        from ...core.sampling.inventory import Inventories
        from ...core.workflow.compare_maps import compare_maps

        inputs, outputs, progress = run
        testing, reporting = progress.split(2, "REPORT" in outputs)
        maps, names = inputs.get("INPUTS") or [], inputs.get("MAP_NAMES") or []
        compared = compare_maps(maps, inputs.build(Inventories, progress), names, inputs.get("SEED"), testing)
        for summary in compared.summaries:
            progress.log(str(summary))
        if "METRICS" in outputs:
            write_json(outputs["METRICS"], compared.metrics())
        if "REPORT" in outputs:
            from ...core.report.pages.study_page import write_comparison_report

            write_comparison_report(compared, outputs["REPORT"], *inputs.record(), reporting)
