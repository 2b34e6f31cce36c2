"""On a Python or GDAL that is too old, the plugin loads and says what it needs."""

import ast
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from osgeo import gdal

import headscarp
from headscarp.core.common import floors
from installs import ROOT
from runs import refused, run


def test_an_old_python_gets_one_sentence_and_no_provider(monkeypatch):
    monkeypatch.setattr(floors, "sys", SimpleNamespace(version_info=(3, 9, 5)))
    monkeypatch.setattr(gdal, "__version__", "3.3.2")
    plugin = headscarp.classFactory(iface := Mock())
    plugin.initGui()
    assert plugin.provider is None and iface.messageBar().pushMessage.call_args.args[0] == (
        "Headscarp needs at least Python 3.10 and GDAL 3.8, but this QGIS has Python 3.9 and GDAL 3.3, so install a "
        "newer build of QGIS."
    )


@pytest.mark.parametrize("file", ["__init__", "plugin", "core/__init__", "core/common/__init__", "core/common/floors"])
def test_what_an_old_python_loads_is_in_its_syntax(file):
    tree = ast.parse((ROOT / f"{file}.py").read_text("utf-8"), feature_version=(3, 8))
    assert not [node for node in ast.walk(tree) if isinstance(node, ast.BitOr)]  # As in `int | None`.


def test_an_old_gdal_gets_that_sentence_from_every_algorithm(plugin, area, monkeypatch):
    monkeypatch.setattr(gdal, "__version__", "3.6.2")
    [(able, sentence)] = {algorithm.canExecute() for algorithm in plugin.provider.algorithms()}
    assert not able and sentence.startswith("Headscarp needs at least GDAL 3.8, but this QGIS has GDAL 3.6,")
    for attempt in (area.run, lambda: run("installpackages")):
        with refused(sentence):
            attempt()
