"""The command for a missing package, on simulated installs."""

import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import scipy
import tomllib

from headscarp.core.common import packages
from headscarp.core.common.floors import OLDEST

ROOT = Path(__file__).parents[3]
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
    command = f'flatpak run --command=pip3 org.qgis.qgis install --user "scipy>=1.11" numpy=={np.__version__}'
    assert packages.missing_packages(["scipy"]).endswith(command)


def test_one_command_serves_every_method(monkeypatch):
    hide(monkeypatch, "sklearn", "pyswarms", "skfuzzy", "distributed")
    advice = packages.missing_packages(["scikit-learn"])
    assert advice.endswith(f'--user "scikit-learn>=1.4" pyswarms scikit-fuzzy packaging {KEPT}')


@pytest.mark.parametrize(("version", "enough"), [("1.2.1", False), ("1.4.1.post1", True), ("1.10.0rc1", True)])
def test_an_old_scikit_learn_counts_as_missing(version, enough, monkeypatch):
    monkeypatch.setattr("sklearn.__version__", version)
    advice = packages.missing_packages(["scikit-learn"])
    assert advice.startswith(f"This needs scikit-learn, but version {version} is older than 1.4.") != enough


def test_every_package_works_here():
    assert packages.unusable(packages.PACKAGES) == {}


def test_a_package_that_fails_to_import_counts_as_missing(tmp_path, monkeypatch):
    (tmp_path / "distributed.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "distributed", raising=False)
    advice = packages.missing_packages(["dask"])
    assert advice.startswith("This needs dask, but it fails to load (ValueError: numpy.dtype size changed). Run 'Ins")
    assert "--force-reinstall --no-deps distributed && " in advice and advice.endswith(f"--user distributed {KEPT}")


def test_no_command_replaces_the_scipy_of_qgis(monkeypatch):
    monkeypatch.setattr(scipy, "__version__", "1.10.1")
    advice = packages.missing_packages(["scipy"])
    assert "1.10.1 is older than 1.11" in advice and "Update or reinstall QGIS" in advice and "pip" not in advice


def test_the_floors_are_those_of_the_library_and_the_manual():
    project, manual = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"], ROOT / "help/install.md"
    declared = {*project["dependencies"], *project["optional-dependencies"]["learning"]}
    assert {packages.PACKAGES[name].requirement for name in packages.PACKAGES if name != "dask"} < declared
    assert project["requires-python"] == ">={}.{}".format(*OLDEST["Python"])
    floors = [f"{name} {major}.{minor}" for name, (major, minor) in OLDEST.items()]
    floors += [f"{own.distribution} {own.oldest}" for own in packages.PACKAGES.values() if own.oldest]
    assert [floor for floor in floors if floor.lower() not in manual.read_text("utf-8").lower()] == []
