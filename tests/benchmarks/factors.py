"""Making factors, beside the quickest other tools on this machine. GRASS and SAGA join in if they are installed."""

import os
import shutil
import subprocess
import tracemalloc
from functools import partial

import numpy as np
from areas import TILED
from osgeo import gdal, ogr
from timing import median_seconds, processing_run, qgis_process, sized, start_up

from headscarp.core.common.progress import Progress
from headscarp.core.example.files import write_example
from headscarp.core.example.relief import smooth_noise
from headscarp.core.factors import from_vectors as recipes
from headscarp.core.factors.drainage import Drainage
from headscarp.core.raster.band import Raster
from headscarp.core.raster.features import Features
from headscarp.core.raster.layers import Layers
from headscarp.core.settings import DENSITY_CELLS, RELIEF_CELLS, STREAM_CELLS, ExampleSettings
from headscarp.core.workflow.make_factors import derive_from_features, derive_terrain

SIDES = sized((1000, 3163), (100,))  # 1 and 10 million cells.
EXPORT = "saving as GeoTIFF"
SYSTEM = {"PATH": "/usr/bin:/bin", "HOME": os.environ.get("HOME", ""), "LANG": "C.UTF-8"}
CORES = os.cpu_count()
OPTIONS = [*TILED, "PREDICTOR=2", f"NUM_THREADS={CORES}"]


def simulate(folder, side):
    """The example area, with a metre or so of noise on the DEM, so that it has pits as a real one does."""
    write_example(folder, ExampleSettings(size=side, seed=5), Progress())
    with gdal.Open(folder / "dem.tif", gdal.GA_Update) as dem:
        noise = smooth_noise(side, 4, np.random.default_rng(0)) * dem.GetGeoTransform()[1] / 15
        dem.WriteArray(dem.ReadAsArray() + noise)
    return str(folder / "dem.tif")


def system_tool(*command):
    subprocess.run(list(map(str, command)), env=SYSTEM, check=True, capture_output=True)


def terrain_steps(folder, dem):
    """Per step, the tools that can do it. GRASS may use a square for the density, which is faster."""
    out, cell = str(folder / "peer.tif"), gdal.Open(dem).GetGeoTransform()[1]
    streams = str(folder / "stream_cells.tif")
    gdal.Translate(streams, folder / "stream_distance.tif", outputType=gdal.GDT_Byte).Close()

    def proximity():
        with gdal.Open(streams) as source, _like(dem, out) as target:
            gdal.ComputeProximity(source.GetRasterBand(1), target.GetRasterBand(1), ["VALUES=0,1,2,3,4,5"])

    steps = {"slope, aspect, curvatures": {}, "TWI, SPI, streams": {}, "relief": {}, "distance": {"GDAL": proximity}}
    steps["density"] = {}
    if sized(shutil.which("grass", path=SYSTEM["PATH"]), None):
        system_tool("grass", "-c", dem, "-e", folder / "grass")

        def grass(command):
            return partial(system_tool, "grass", folder / "grass/PERMANENT", "--exec", *command.split(), "--o")

        grass(f"r.in.gdal input={dem} output=dem")()
        script = folder / "export.sh"
        script.write_text(
            "i.group group=all input=dem,s,a,p,t,twi,spi,r,n\n"
            f"r.out.gdal -cfm --o input=all output={out} type=Float32 createopt={','.join(OPTIONS)}\n"
        )
        many = f"nprocs={CORES}"
        commands = (
            f"r.slope.aspect -e elevation=dem slope=s aspect=a pcurvature=p tcurvature=t {many}",
            f"r.watershed elevation=dem threshold={STREAM_CELLS} tci=twi spi=spi stream=streams",
            f"r.neighbors input=dem output=r method=range size={2 * RELIEF_CELLS + 1} -c {many}",
            "r.grow.distance input=streams distance=d",
            f"r.resamp.filter input=streams output=n filter=box radius={DENSITY_CELLS * cell}",
        )
        for tools, command in zip(steps.values(), commands, strict=True):
            tools["GRASS"] = grass(command)
        steps[EXPORT] = {"GRASS": grass(f"sh -e {script}")}
    if sized(shutil.which("saga_cmd", path=SYSTEM["PATH"]), None):
        system_tool("saga_cmd", "io_gdal", "0", "-FILES", dem, "-GRIDS", folder / "dem.sgrd")

        def saga(*commands):
            return lambda: [system_tool("saga_cmd", *c.replace("@", f"{folder}/").split()) for c in commands]

        outputs = " ".join(f"-{name} @{name}.sgrd" for name in ("SLOPE", "ASPECT", "C_GENE", "C_PROF", "C_PLAN"))
        steps["slope, aspect, curvatures"]["SAGA"] = saga(f"ta_morphometry 0 -ELEVATION @dem.sgrd {outputs}")
        steps["TWI, SPI, streams"]["SAGA"] = saga(
            "ta_preprocessor 5 -ELEV @dem.sgrd -FILLED @filled.sgrd",
            "ta_hydrology 0 -ELEVATION @filled.sgrd -FLOW @flow.sgrd -METHOD 4",
            "ta_hydrology 20 -SLOPE @SLOPE.sgrd -AREA @flow.sgrd -TWI @twi.sgrd -CONV 1",
            "ta_hydrology 21 -SLOPE @SLOPE.sgrd -AREA @flow.sgrd -SPI @spi.sgrd -CONV 1",
        )
    return steps


def _like(dem, path, kind=gdal.GDT_Float32):
    with gdal.Open(dem) as source:
        target = gdal.GetDriverByName("GTiff").Create(path, source.RasterXSize, source.RasterYSize, 1, kind, OPTIONS)
        target.SetGeoTransform(source.GetGeoTransform())
        target.SetSpatialRef(source.GetSpatialRef())
    return target


def terrain(folder):
    print("\nThe studies' 11 terrain factors: seconds")
    for side in SIDES:
        _time_terrain(folder / str(side), side)


def _time_terrain(folder, side):
    dem = simulate(folder, side)
    given, steps = {"DEM": dem, "OUTPUT": str(folder / "ours.tif")}, terrain_steps(folder, dem)
    ours = {
        "core": lambda: derive_terrain(Layers(dem=Raster(dem)), folder / "ours.tif"),
        "processing.run": lambda: processing_run("headscarp:terrainfactors", given),
        "qgis_process": lambda: qgis_process("headscarp:terrainfactors", given),
    }
    peers = {(step, tool): job for step, tools in steps.items() for tool, job in tools.items()}
    seconds = median_seconds({**ours, "start-up": start_up, **peers}, rounds=3 if side == SIDES[0] else 1)
    seconds["qgis_process"] -= seconds["start-up"]
    print(f"{side} × {side} cells")
    chain = 0
    for step, tools in steps.items():
        chain += min((seconds[step, tool] for tool in tools), default=0)
        print(f"  {step}: {', '.join(f'{tool} {seconds[step, tool]:.2f}' for tool in tools) or 'no peer is installed'}")
    print("  Headscarp, less QGIS's start-up: " + ", ".join(f"{name} {seconds[name]:.2f}" for name in ours))
    for label, total in (("quickest chain", chain), ("without saving", chain - seconds.get((EXPORT, "GRASS"), 0))):
        print(f"  {label} {total:.2f}: " + ", ".join(f"{name} {total / seconds[name]:.1f}×" for name in ours))
    tracemalloc.start()
    Drainage.from_dem(Layers(dem=Raster(dem)).stack([], Progress())[1], 0, False, Progress())
    print(f"  flow routing peaks at {tracemalloc.get_traced_memory()[1] / side**2:.0f} bytes a cell")
    tracemalloc.stop()


def vectors(folder):
    print("\nVector factors beside GDAL, with the same compression: seconds (× as fast as GDAL)")
    for side in SIDES:
        print(f"{side} × {side} cells")
        for name, jobs in _vector_jobs(folder / str(side), simulate(folder / str(side), side)).items():
            seconds = median_seconds({**jobs, "start-up": start_up})
            seconds["qgis_process"] -= seconds.pop("start-up")
            peer = seconds.pop("GDAL")
            print(
                f"  {name}: GDAL {peer:.2f}, " + ", ".join(f"{n} {s:.2f} ({peer / s:.1f}×)" for n, s in seconds.items())
            )


def _vector_jobs(folder, dem):
    out, info = str(folder / "out.tif"), gdal.Info(dem, format="json")
    corners, (width, height) = info["cornerCoordinates"], info["size"]
    on_grid = {"outputBounds": corners["upperLeft"] + corners["lowerRight"], "width": width, "height": height}
    on_grid.update(outputType=gdal.GDT_Float32, creationOptions=OPTIONS)
    with ogr.Open(folder / "landslides.gpkg") as polygons:
        sql = "SELECT ST_Centroid(geom), 1 AS one FROM landslides"
        gdal.VectorTranslate(folder / "points.gpkg", polygons, SQLStatement=sql).Close()

    def proximity(path):
        with gdal.GetDriverByName("MEM").Create("", width, height) as burnt, _like(dem, out) as target:
            burnt.SetGeoTransform(info["geoTransform"])
            burnt.SetSpatialRef(target.GetSpatialRef())
            gdal.Rasterize(burnt, path, burnValues=[1])
            gdal.ComputeProximity(burnt.GetRasterBand(1), target.GetRasterBand(1), ["DISTUNITS=GEO"])

    def rasterize(path):
        with _like(dem, out, gdal.GDT_Byte) as target:
            gdal.Rasterize(target, path, attribute="code")

    def grid(field, algorithm):
        return lambda path: gdal.Grid(out, path, zfield=field, algorithm=algorithm, **on_grid).Close()

    def jobs(algorithm, layer, recipe, peer, **parameters):
        path = str(folder / f"{layer}.gpkg")
        given = {"INPUT": path, "GRID": dem, "OUTPUT": out, **parameters}
        settings = {name.lower(): value for name, value in parameters.items()}
        return {
            "GDAL": lambda: peer(path),
            "core": lambda: derive_from_features(
                Features.open(path), Raster(dem), recipe(**settings), folder / "a.tif"
            ),
            "processing.run": lambda: processing_run(f"headscarp:{algorithm}", given),
            "qgis_process": lambda: qgis_process(f"headscarp:{algorithm}", given),
        }

    count = grid("one", "count:radius1=500:radius2=500")
    return {
        "distance to streams": jobs("distancefactor", "streams", recipes.DistanceTo, proximity),
        "distance to roads": jobs("distancefactor", "roads", recipes.DistanceTo, proximity),
        "density of points": jobs("densityfactor", "points", recipes.DensityOf, count, RADIUS=500),
        "categories": jobs("categoryfactor", "land_cover", recipes.CategoriesOf, rasterize, FIELD="code"),
        "kriging": jobs(
            "krigingfactor", "rain_gauges", recipes.KrigingOf, grid("rainfall", "invdist"), FIELD="rainfall"
        ),
    }
