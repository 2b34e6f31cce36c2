"""How pip is called for this install of QGIS. It always installs into the user's home folder."""

import os
import site
import sys
from collections.abc import Sequence
from pathlib import Path


def python() -> Path:
    """Return the interpreter of this install. `sys.executable` can be QGIS itself."""
    prefix, beside = Path(sys.exec_prefix), Path(sys.executable).parent
    if sys.platform == "win32":
        return prefix / "python.exe"
    bundled = [beside / "python", beside / "bin/python3"] if beside.name == "MacOS" else []  # The newer layout first.
    usual = prefix / f"bin/python{sys.version_info.major}.{sys.version_info.minor}"
    return next(filter(Path.is_file, bundled), usual)


def install_words() -> list[str]:
    """Return the first arguments of pip."""
    import sysconfig

    is_managed = Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").exists()
    return ["install", "--user", *["--break-system-packages"] * is_managed]  # Debian refuses even --user without it.


def as_typed(steps: Sequence[Sequence[str]]) -> str:
    """Say where to type what, given the further arguments of each call of pip. The text ends in the command."""
    place, pip = "a terminal", f'"{python()}" -m pip'
    if application := os.environ.get("FLATPAK_ID"):
        pip = f"flatpak run --command=pip3 {application}"
    elif sys.platform == "win32":
        is_conda = Path(sys.exec_prefix, "conda-meta").is_dir()
        place, pip = "the prompt of QGIS's conda environment" if is_conda else "the OSGeo4W Shell", "python -m pip"
    calls = ([pip, *install_words(), *(f'"{word}"' if ">" in word else word for word in step)] for step in steps)
    return f"run this in {place}, then restart QGIS: {' && '.join(map(' '.join, calls))}"


def home_folder() -> Path:
    """Return the folder that pip installs into."""
    return Path(site.getusersitepackages())


def is_in_home_folder(file: str) -> bool:
    """Return whether a file lies in the folder that pip installs into."""
    return Path(file).is_relative_to(home_folder())


def use_home_folder() -> None:
    """Let this process import what pip has just installed. Python adds that folder only if it exists at the start."""
    from importlib import invalidate_caches

    if (folder := str(home_folder())) not in sys.path:
        own = (index for index, path in enumerate(sys.path) if Path(path).name in ("site-packages", "dist-packages"))
        sys.path.insert(next(own, len(sys.path)), folder)  # As after a restart.
    invalidate_caches()
