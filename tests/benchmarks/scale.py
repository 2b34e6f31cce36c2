"""Memory on large maps."""

import os
import time

from areas import CELL, TILED, simulate
from osgeo import gdal
from timing import processing_run, qgis_process, sized


def memory(folder):
    print("\nPeak memory of qgis_process, on 6400 × 6400 cells and 12 factors: MB")
    # Python runs this file at its start, so the machine seems to have 64 cores.
    (folder / "sitecustomize.py").write_text("import os\nos.cpu_count = lambda: 64\n")
    many = {"PYTHONPATH": os.pathsep.join([str(folder), os.environ["PYTHONPATH"]]), "MALLOC_ARENA_MAX": "512"}
    for storage, options in {"tiled DEFLATE": TILED, "striped, uncompressed": []}.items():
        given = simulate(folder / "area", sized((6400, 6400), (120, 120)), options, sized(1000, 30))
        model, report = {"MODEL": str(folder / "model.json")}, sized({"REPORT": str(folder / "report.html")}, {})
        runs = {
            **{
                name: {**given, **model, **report, "DEM": given["FACTORS"][0]}
                for name in sized(("frequencyratio", "ann", "ensemble"), ["frequencyratio"])
            },
            "applymodel": {**given, **model},
            "classify": {"INPUT": given["OUTPUT"], "OUTPUT": given["CLASSES"]},
            "validate": {"INPUT": given["OUTPUT"], "INVENTORY": given["INVENTORY"], **report},
            "exposure": {
                "INPUT": given["CLASSES"],
                "ASSETS": given["INVENTORY"],
                "OUTPUT": str(folder / "assets.gpkg"),
            },
        }
        for cores, variables in {"these cores": {}, "64 cores": many}.items():
            peaks = (f"{name} {qgis_process(f'headscarp:{name}', run, **variables):.0f}" for name, run in runs.items())
            print(f"  {storage}, as on {cores}: {', '.join(peaks)}", flush=True)


def billion(folder):
    """Each factor is a mosaic of 100 copies of one file."""
    side, copies = sized((3200, 10), (120, 2))
    given = simulate(folder, (side, side), TILED, sized(1000, 30))
    processing_run("headscarp:baggingadtree", {**given, "MODEL": str(folder / "model.json")})

    def mosaic(path):
        tiles = []
        for number in range(copies**2):
            x, y = 400_000 + number % copies * side * CELL, 5_000_000 - number // copies * side * CELL
            tiles.append(f"{path}.{number}.vrt")
            gdal.Translate(tiles[-1], path, outputBounds=(x, y, x + side * CELL, y - side * CELL)).Close()
        gdal.BuildVRT(path.replace(".tif", ".vrt"), tiles).Close()
        return path.replace(".tif", ".vrt")

    mosaics = {key: list(map(mosaic, given[key])) for key in ("FACTORS", "CATEGORICAL", "CIRCULAR")}
    start = time.perf_counter()
    peak = qgis_process("headscarp:applymodel", {**given, **mosaics, "MODEL": str(folder / "model.json")})
    seconds, cells = time.perf_counter() - start, (side * copies) ** 2
    print(f"\nA bagged tree on {cells:,} cells of 12 factors: {seconds:.0f} s, {peak:.0f} MB")
