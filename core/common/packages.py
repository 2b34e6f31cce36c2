"""The packages that a stock QGIS may lack, and how to get them."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

# The module of each, and what to ask pip for. scikit-fuzzy imports packaging without declaring it.
PACKAGES = {
    "scikit-learn": ("sklearn", '"scikit-learn>=1.6"'),
    "pyswarms": ("pyswarms", "pyswarms"),
    "scikit-fuzzy": ("skfuzzy", "scikit-fuzzy packaging"),
    "dask": ("distributed", "distributed"),
    "scipy": ("scipy", "scipy"),
    "matplotlib": ("matplotlib", "matplotlib"),
    "jinja2": ("jinja2", "jinja2"),
}
OLDEST = {"scikit-learn": (1, 6)}  # Linux distributions still ship older ones.
FOR_EVERY_RUN, FOR_A_REPORT = ("scipy",), ("matplotlib", "jinja2")
FOR_LEARNING = "scikit-learn", "pyswarms", "scikit-fuzzy"


def missing_packages(names: Sequence[str]) -> str:
    """Return advice, ending in a pip command, if any of the packages is absent or too old, and otherwise ""."""
    if not (missing := _lacking(names)):
        return ""
    # One command for all the methods saves the user a restart for each.
    wanted = dict.fromkeys([*missing, *(_lacking(FOR_LEARNING) if set(missing) & set(FOR_LEARNING) else [])])
    # Naming the versions at hand stops pip from replacing those that QGIS was built with.
    kept = [f"{name}=={found}" for name in ("numpy", "scipy") if name not in missing and (found := _version(name))]
    needs = [f"{name} {'.'.join(map(str, OLDEST[name]))} or later" if name in OLDEST else name for name in missing]
    place, pip = _pip()
    command = " ".join([pip, *(PACKAGES[name][1] for name in wanted), *kept])
    return f"This needs {' and '.join(needs)}. Run this in {place}, then restart QGIS: {command}"


def _lacking(names: Sequence[str]) -> list[str]:
    return [name for name in names if not find_spec(PACKAGES[name][0]) or _too_old(name)]


def _version(name: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(name)
    except PackageNotFoundError:
        return getattr(sys.modules.get(name), "__version__", "")


def _too_old(name: str) -> bool:
    found = _version(name) if name in OLDEST else ""
    return bool(found) and tuple(int(part) for part in found.split(".")[:2] if part.isdigit()) < OLDEST[name]


def _pip() -> tuple[str, str]:
    """Return where to type the pip command, and how it begins.

    `sys.executable` can be QGIS itself, so Python is named by where it is installed.
    """
    import sysconfig

    prefix, beside, install = Path(sys.exec_prefix), Path(sys.executable).parent, "install --user"
    if application := os.environ.get("FLATPAK_ID"):
        return "a terminal", f"flatpak run --command=pip3 {application} {install}"
    if sys.platform == "win32":
        shell = "the prompt of QGIS's conda environment" if (prefix / "conda-meta").is_dir() else "the OSGeo4W Shell"
        return shell, f"python -m pip {install}"
    if Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").exists():
        install += " --break-system-packages"  # Debian and Ubuntu refuse even --user without it.
    bundled = [beside / "python", beside / "bin/python3"] if beside.name == "MacOS" else []  # The newer layout first.
    usual = prefix / f"bin/python{sys.version_info.major}.{sys.version_info.minor}"
    return "a terminal", f'"{next(filter(Path.is_file, bundled), usual)}" -m pip {install}'
