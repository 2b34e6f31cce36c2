"""The link from the Help buttons of QGIS's dialogs to the manual."""

from importlib import import_module
from types import SimpleNamespace
from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, QUrl, pyqtSlot
from qgis.PyQt.QtGui import QDesktopServices

from ..base import HELP_SCHEME
from .window import Manual


class HelpButtons(QObject):
    """The handler of the plugin's help addresses, from its creation until `release`."""

    def __init__(self) -> None:
        super().__init__()
        self.manual: Manual | None = None
        QDesktopServices.setUrlHandler(HELP_SCHEME, self, "open")
        # The modeler alone passes Qt by, and hands the address to `webbrowser`. QGIS has no hook for that, and a
        # browser that is registered with Python becomes every plugin's default and cannot be removed.
        self._modeler = _modeler_dialog()
        self._browser: Any = getattr(self._modeler, "webbrowser", None)
        if self._browser:
            self._modeler.webbrowser = SimpleNamespace(open=self._open_from_modeler)

    @pyqtSlot(QUrl)  # type: ignore[untyped-decorator]
    def open(self, url: QUrl) -> None:
        """Show the manual at the page that the address names, in place of any open manual."""
        self._close_manual()
        # A modal dialog, such as the modeler's, blocks every window but its own children.
        self.manual = Manual(url.toString().partition(":")[2], QgsApplication.activeModalWidget())

    def release(self) -> None:
        """Stop handling help addresses, restore the modeler's browser and close the manual."""
        QDesktopServices.unsetUrlHandler(HELP_SCHEME)
        if self._browser:
            self._modeler.webbrowser = self._browser
        self._close_manual()

    def _open_from_modeler(self, url: str) -> None:
        if url.startswith(f"{HELP_SCHEME}:"):
            self.open(QUrl(url))
        else:
            self._browser.open(url)

    def _close_manual(self) -> None:
        if self.manual is not None and not sip.isdeleted(self.manual):
            self.manual.close()


def _modeler_dialog() -> Any:
    try:
        return import_module("processing.modeler.ModelerParametersDialog")
    except ImportError:
        return None
