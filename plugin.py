import sys
from typing import Any

from qgis.core import QgsApplication

from .algorithms.provider import Provider


class HeadscarpPlugin:
    def __init__(self) -> None:
        self.provider: Provider | None = None
        self.help: Any = None

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        from .algorithms.manual.help_buttons import HelpButtons

        self.initProcessing()
        self.help = HelpButtons()

    def unload(self) -> None:
        if self.help is not None:
            self.help.release()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = self.help = None
        # QGIS forgets only the modules that were imported by name. The rest would bring old code into a reload.
        for name in [name for name in sys.modules if name.startswith(f"{__package__}.")]:
            del sys.modules[name]
