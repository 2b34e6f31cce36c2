"""A default study with its report, and applying its model, beside an earlier commit."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from study import simulated
from timing import disk_peak, peak_megabytes, sized

ROOT = Path(__file__).parents[2]
FOR_APPLYING = "DEM", "DEM_BAND", "FACTORS", "CATEGORICAL"


def installed(profiles, commit):
    """The variables under which QGIS and Python find that commit, or else this working tree."""
    if not commit:
        return {}
    plugins, settings = (profiles / "profiles/default" / name for name in ("python/plugins", "QGIS"))
    for folder in (plugins / "headscarp", settings):
        folder.mkdir(parents=True)
    (settings / "QGIS3.ini").write_text("[PythonPlugins]\nheadscarp=true\nprocessing=true\n")
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=plugins / "headscarp", check=True)
    paths = os.pathsep.join([str(plugins), os.environ["PYTHONPATH"]])
    return {"QGIS_CUSTOM_CONFIG_PATH": str(profiles), "PYTHONPATH": paths}


def run(folder, arguments):
    versions = sized({"earlier": installed(folder / "profiles", sized(arguments.release, ""))}, {}) | {"now": {}}
    areas = json.loads(Path(arguments.areas).read_text()) if arguments.areas else {}
    for side in () if areas else sized((900, 3163), [100]):
        area = simulated(folder / str(side), side)
        areas[f"{side} × {side}"] = {"DEM": area["DEM"], "INVENTORY": area["INVENTORY"]}
    print("\nSeconds through processing.run and through qgis_process with its start-up; peak MB of memory and of disk")
    for name, area in areas.items():
        for algorithm in ("study", "applymodel"):
            found = {key: _measure(algorithm, area, folder / key, variables) for key, variables in versions.items()}
            texts = (f"{key} {{:.1f}}, {{:.1f}}; {{:.0f}}, {{:.0f}}".format(*own) for key, own in found.items())
            earlier, now = found.get("earlier", found["now"]), found["now"]
            print(
                f"{name}, {algorithm}: {' | '.join(texts)} | {earlier[0] / now[0]:.2f}×, {earlier[1] / now[1]:.2f}×",
                flush=True,
            )


def _measure(algorithm, area, folder, variables):
    files = {"OUTPUT": "map.tif", "CLASSES": "classes.tif", "MODEL": "model.json"}
    if algorithm == "study":
        given, files = {**area, **sized({}, {"METHODS": ["adtree"]})}, files | sized({"REPORT": "report.html"}, {})
    else:
        given = {key: area[key] for key in FOR_APPLYING if key in area}
    given |= {key: str(folder / file) for key, file in files.items()}
    script = [sys.executable, Path(__file__).with_name("timing.py"), algorithm, json.dumps(given)]
    seconds = float(subprocess.check_output(script, env={**os.environ, **variables}).split()[-1])
    with disk_peak(folder) as disk:
        start = time.perf_counter()
        memory = peak_megabytes(["qgis_process", "run", f"headscarp:{algorithm}", "-"], given, variables)
    return seconds, time.perf_counter() - start, memory, disk[0] / 1e6
