"""What every algorithm shares: its place in the Toolbox, and how a run starts and ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from inspect import cleandoc
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
)
from qgis.PyQt.QtGui import QIcon

from ..core.errors import Cancelled, HeadscarpError
from ..core.progress import Progress

if TYPE_CHECKING:
    from .inputs import Inputs
    from .outputs import Outputs

ICON = str(Path(__file__).parents[1] / "icons" / "headscarp.svg")


class Group(Enum):
    PREPARE = "1 Prepare"
    MAP = "2 Map susceptibility"
    CHECK = "3 Check and use a map"


class Algorithm(QgsProcessingAlgorithm):
    """A subclass declares its parameters and runs. Its docstring is the help in its dialog."""

    title: ClassVar[str]
    toolbox_group: ClassVar[Group]

    def parameters(self) -> list[QgsProcessingParameterDefinition]:
        raise NotImplementedError

    def run(self, inputs: "Inputs", outputs: "Outputs", progress: Progress) -> None:
        raise NotImplementedError

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def group(self) -> str:
        return self.toolbox_group.value

    def groupId(self) -> str:
        return self.toolbox_group.name.lower()

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def tags(self) -> list[str]:
        return ["landslide", "susceptibility"]

    def paragraphs(self) -> list[str]:
        return [" ".join(text.split()) for text in cleandoc(self.__doc__ or "").split("\n\n")]

    def shortDescription(self) -> str:
        return self.paragraphs()[0]

    def shortHelpString(self) -> str:
        return "\n".join(self.paragraphs())

    def createInstance(self) -> "Algorithm":
        return type(self)()

    def initAlgorithm(self, configuration: object = None) -> None:
        for parameter in self.parameters():
            self.addParameter(parameter)

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """Layers belong to the main thread, so they are read here."""
        from .inputs import Inputs

        with _explained():
            self._inputs = Inputs(self, parameters, context)
        return True

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        from ..core.staging import Staging
        from .outputs import Outputs

        progress = Progress(feedback)
        try:
            with _explained(), Staging(self._inputs.files) as staging:
                outputs = Outputs(self, parameters, context, staging)
                self.run(self._inputs, outputs, progress)
                progress.update(1)
        except Cancelled:
            progress.log("Cancelled. No file was written or changed.")
            return {}
        finally:
            del self._inputs  # Its feature sources hold files open.
        return outputs.results


@contextmanager
def _explained() -> Iterator[None]:
    """QGIS shows its own exception as a message, and any other as a traceback."""
    try:
        yield
    except HeadscarpError as error:
        raise QgsProcessingException(str(error)) from None
