import sys
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog

from .core.common.floors import python_is_too_old, unmet_floors


class HeadscarpPlugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Any = None
        self.help: Any = None

    def initProcessing(self) -> None:
        if python_is_too_old():
            QgsMessageLog.logMessage(unmet_floors(), "Headscarp", Qgis.MessageLevel.Critical)
        elif self.provider is None:
            from .algorithms.provider import Provider

            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        if sentence := unmet_floors():
            self.iface.messageBar().pushMessage(sentence, Qgis.MessageLevel.Critical, 0)
        if self.provider is not None:
            from .algorithms.manual.help_buttons import HelpButtons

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
