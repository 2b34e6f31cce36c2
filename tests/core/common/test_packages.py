"""The command for a missing package, on simulated installs."""

import sys
import sysconfig

import numpy as np
import pytest
import scipy

from headscarp.core.common import packages

KEPT = f"numpy=={np.__version__} scipy=={scipy.__version__}"
PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"


def hide(monkeypatch, *modules):
    monkeypatch.setattr(packages, "find_spec", lambda module: module not in modules)


@pytest.mark.parametrize(
    ("platform", "files", "start"),
    [
        ("win32", [], "OSGeo4W Shell, then restart QGIS: python -m pip install --user"),
        ("win32", ["conda-meta/history"], "conda environment, then restart QGIS: python -m pip install --user"),
        ("darwin", ["MacOS/python"], '"{}/MacOS/python" -m pip install --user'),
        ("darwin", ["MacOS/bin/python3"], '"{}/MacOS/bin/python3" -m pip install --user'),
        ("linux", [], f'"{{}}/bin/{PYTHON}" -m pip install --user'),
        ("linux", ["EXTERNALLY-MANAGED"], "-m pip install --user --break-system-packages"),
    ],
)
def test_the_command_suits_the_install(platform, files, start, tmp_path, monkeypatch):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    hide(monkeypatch, "pyswarms")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "exec_prefix", str(tmp_path))
        patch.setattr(sys, "executable", str(tmp_path / ("MacOS/QGIS" if platform == "darwin" else "bin/qgis")))
        patch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
        advice = packages.missing_packages(["pyswarms"])
    assert advice.endswith(f"{start.format(tmp_path)} pyswarms {KEPT}")


def test_flatpak(monkeypatch):
    hide(monkeypatch, "scipy")
    monkeypatch.setenv("FLATPAK_ID", "org.qgis.qgis")
    command = f"flatpak run --command=pip3 org.qgis.qgis install --user scipy numpy=={np.__version__}"
    assert packages.missing_packages(["scipy"]).endswith(command)


def test_one_command_serves_every_method(monkeypatch):
    hide(monkeypatch, "sklearn", "pyswarms", "skfuzzy", "distributed")
    advice = packages.missing_packages(["scikit-learn"])
    assert advice.endswith(f'--user "scikit-learn>=1.6" pyswarms scikit-fuzzy packaging {KEPT}')


@pytest.mark.parametrize(("version", "enough"), [("1.4.1.post1", False), ("1.6.0rc1", True), ("1.10.0", True)])
def test_an_old_scikit_learn_counts_as_missing(version, enough, monkeypatch):
    monkeypatch.setattr(packages, "_version", lambda name: version)
    assert ("needs scikit-learn 1.6 or later" in packages.missing_packages(["scikit-learn"])) != enough
