from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import QgsProcessingParameterFolderDestination

from headscarp.algorithms.base import Algorithm, Group
from headscarp.algorithms.parameters.kinds import Parameter, setting
from headscarp.core.common.progress import Progress
from headscarp.core.settings import ExampleSettings

if TYPE_CHECKING:
    from headscarp.algorithms.adapters.inputs import Inputs
    from headscarp.algorithms.adapters.outputs import Outputs


class ExampleData(Algorithm):
    """Makes a simulated study area to try the methods on.

    It has a DEM, streams, roads, faults, geology, land cover and rain gauges, factor rasters made from
    them, and landslides drawn from a known susceptibility, which is saved too. None of it is a real place.

    Choose an empty folder, then drag its files into QGIS. <b>Help</b> opens a tutorial on them.
    """

    title = "Example data (simulated)"
    toolbox_group = Group.START
    page = "tutorial.md"

    def parameters(self) -> list[Parameter]:
        return [
            setting("SIZE", "Size (cells a side)", "Larger areas take longer.", of=ExampleSettings),
            setting("SEED", "Random seed", "Each seed gives another area.", of=ExampleSettings),
            QgsProcessingParameterFolderDestination("FOLDER", "Folder"),
        ]

    def execute(self, inputs: Inputs, outputs: Outputs, progress: Progress) -> None:
        from pathlib import Path

        from headscarp.core.example.files import write_example

        write_example(Path(outputs.results["FOLDER"]), inputs.build(ExampleSettings, progress), progress)
