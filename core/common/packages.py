"""The packages that a stock QGIS may lack, and whether each can be used."""

import re
import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from .pip_commands import as_typed, is_in_home_folder

INSTALLER = "Install missing packages"  # The title of the algorithm.


class Package(NamedTuple):
    """What to import, and what to ask pip for."""

    module: str
    trial: str  # Importing this shows that the package works. One that starts with a dot is Headscarp's own.
    distribution: str
    oldest: str = ""
    undeclared: tuple[str, ...] = ()  # What it imports without telling pip.

    @property
    def requirement(self) -> str:
        """The distribution with its oldest version, as pip takes it."""
        return f"{self.distribution}>={self.oldest}" if self.oldest else self.distribution


PACKAGES = {
    "scipy": Package("scipy", "scipy", "scipy", "1.11"),
    "matplotlib": Package("matplotlib", "matplotlib.figure", "matplotlib", "3.6"),
    "jinja2": Package("jinja2", "jinja2", "jinja2", "3"),
    "scikit-learn": Package("sklearn", "sklearn.ensemble", "scikit-learn", "1.4"),
    # Imported in any other way, pyswarms takes over the logging of all QGIS.
    "pyswarms": Package("pyswarms", "..methods.swarms.particles", "pyswarms"),
    "scikit-fuzzy": Package("skfuzzy", "skfuzzy.cluster", "scikit-fuzzy", undeclared=("packaging",)),
    "dask": Package("distributed", "distributed", "distributed"),
}
FOR_EVERY_RUN, FOR_A_REPORT = ("scipy",), ("matplotlib", "jinja2")
FOR_LEARNING, FOR_A_CLUSTER = ("scikit-learn", "pyswarms", "scikit-fuzzy"), ("dask",)


def missing_packages(names: Iterable[str]) -> str:
    """Return advice, ending in a pip command, if any of the packages cannot be used, and otherwise ""."""
    causes = unusable(names)
    return f"{explanation(causes)} {remedy(causes)}" if causes else ""


def unusable(names: Iterable[str]) -> dict[str, str]:
    """Return why each package that is absent, too old or broken cannot be used. The others are imported."""
    return {name: cause for name in names if (cause := _cause(PACKAGES[name]))}


def explanation(causes: dict[str, str]) -> str:
    """Say which packages are needed, and what is wrong with each."""
    return " ".join(f"This needs {name}, but {cause}." for name, cause in causes.items())


def remedy(causes: dict[str, str]) -> str:
    """Say how to get the packages: by the algorithm, or by a command."""
    if "scipy" in causes and is_part_of_qgis("scipy"):
        return "It came with QGIS or your system, and replacing it could break them. Update or reinstall QGIS."
    if set(causes) & set(FOR_LEARNING):  # One command for all the methods saves the user a restart for each.
        causes = causes | {name: cause for name in FOR_LEARNING if (cause := _evident_cause(PACKAGES[name]))}
    return f"Run '{INSTALLER}', under Headscarp ▸ 1 Start here in the Toolbox. Or {as_typed(pip_steps(causes))}"


def pip_steps(causes: dict[str, str]) -> list[list[str]]:
    """Return what to pass to `pip install`, once or twice, to make the packages usable."""
    lacking = [PACKAGES[name] for name in causes]
    wanted = [word for package in lacking for word in (package.requirement, *package.undeclared)]
    # Naming the versions at hand stops pip from replacing those that QGIS was built with.
    kept = [f"{name}=={found}" for name in ("numpy", "scipy") if name not in causes and (found := _version(name, name))]
    # pip takes a broken package for a sound one. Unless told, it would reinstall NumPy along with it.
    broken = [package.requirement for package in lacking if not _evident_cause(package)]
    if not broken or "scipy" in causes:  # Most of the others fail without SciPy.
        return [[*wanted, *kept]]
    return [["--force-reinstall", "--no-deps", *broken], [*wanted, *kept]]


def is_part_of_qgis(name: str) -> bool:
    """Return whether a package is present, and was not installed by the user."""
    spec = find_spec(PACKAGES[name].module)
    return bool(spec and not is_in_home_folder(spec.origin or ""))


def is_loaded(name: str) -> bool:
    """Return whether any part of a package is in memory, where only a restart replaces it."""
    return any(module.partition(".")[0] == PACKAGES[name].module for module in list(sys.modules))


def _evident_cause(package: Package) -> str:
    """Look without importing, which is slow, and after which only a restart brings in a newer version."""
    if not find_spec(package.module):
        return "it is not installed"
    return f"version {found} is older than {package.oldest}" if (found := _too_old(package)) else ""


def _cause(package: Package) -> str:
    if cause := _evident_cause(package):
        return cause
    try:
        import_module(package.trial, __package__)
    except Exception as error:  # One that was built for another NumPy raises all kinds.
        return f"it fails to load ({type(error).__name__}: {' '.join(str(error).split())[:300]})"
    return ""


def _too_old(package: Package) -> str:
    """Return the package's version if that is too old."""
    found = _version(package.module, package.distribution) if package.oldest else ""
    return found if _numbers(found) < _numbers(package.oldest) else ""


def _numbers(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def _version(module: str, distribution: str) -> str:
    if loaded := getattr(sys.modules.get(module), "__version__", ""):
        return loaded
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""
