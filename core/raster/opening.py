"""What a raster file says of its bands, without reading any."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from osgeo import gdal

from ..errors import HeadscarpError
from ..geometry import crs as systems
from ..geometry.grid import Grid
from . import tags
from .band import ABSURD, Band, Ranges, Raster, reading

COLOURS = gdal.GCI_RedBand, gdal.GCI_GreenBand, gdal.GCI_BlueBand


def open_bands(raster: Raster) -> list[Band]:
    """Describe every band that holds data."""
    with reading(raster):
        dataset = raster.open()
        every = [dataset.GetRasterBand(number + 1) for number in range(dataset.RasterCount)]
        alphas = [band.GetBand() for band in every if band.GetColorInterpretation() == gdal.GCI_AlphaBand]
        bands = [band for band in every if band.GetBand() not in alphas]
        if not bands:
            raise HeadscarpError(f"'{raster.title}' holds several rasters. Add the one you need as a layer.")
        transform = dataset.GetGeoTransform(can_return_null=True)
        if not transform or not gdal.InvGeoTransform(transform):
            raise HeadscarpError(f"'{raster.title}' has no position on the ground. Georeference it first.")
        x, a, b, y, c, d = transform
        height, width = dataset.RasterYSize, dataset.RasterXSize
        if east_first := a < -abs(c):
            x, a, y, c = x + a * width, -a, y + c * width, -c
        if south_up := a * d - b * c > 0:
            x, b, y, d = x + b * height, -b, y + d * height, -d
        _check_length(dataset)
        crs = raster.crs or systems.as_text(dataset.GetSpatialRef())
        grid = Grid(crs if systems.is_earthly(crs) else "", (x, a, b, y, c, d), height, width)
        if crs_is_presumed := not grid.crs and _looks_like_degrees(grid):
            grid = replace(grid, crs=systems.wgs84())
        files = dataset.GetFileList() or []

        def describe(band: gdal.Band) -> Band:
            number, description, is_ours = band.GetBand(), band.GetDescription().strip(), tags.is_ours(band)
            # The description of a lone band is often junk, such as "Layer_1".
            name = raster.title if len(bands) == 1 else description or f"{raster.title}_{number}"
            is_chosen = not raster.finds_nodata or number in raster.ignore_declared
            return Band(
                raster=raster,
                files=files,
                number=number,
                factor=tags.read_factor(band, name),
                grid=grid,
                south_up=south_up,
                east_first=east_first,
                block_shape=tuple(band.GetBlockSize()[::-1]),
                nodata=_stored_nodata(raster, band),
                masked=not band.GetMaskFlags() & (gdal.GMF_ALL_VALID | gdal.GMF_NODATA | gdal.GMF_ALPHA),
                alpha=next(iter(alphas), 0),
                scale=band.GetScale() or 1,
                offset=band.GetOffset() or 0,
                unit=band.GetUnitType(),
                provenance=tags.read_provenance(band),
                is_ours=is_ours,
                is_paletted=band.GetColorTable() is not None,
                # GDAL calls any three bands of bytes a picture, so bands that have names are taken at their word.
                is_colour=band.GetColorInterpretation() in COLOURS and len(bands) > 2 and not description,
                nodata_is_known=is_chosen or (is_ours and band.GetNoDataValue() is not None),
                kind_is_known=is_ours,
                crs_is_presumed=crs_is_presumed,
            )

        return list(map(describe, bands))


def open_band(raster: Raster, number: int | None = None, parameter: str = "BAND") -> Band:
    """Describe the raster's only band, or the band of this number. `parameter` is named in the error."""
    bands = open_bands(raster)
    chosen = [band for band in bands if number in (None, band.number)]
    if len(chosen) != 1:
        choices = ", ".join(f"{band.number} ({band.factor.name})" for band in bands)
        raise HeadscarpError(f"Set {parameter} to one of the bands of '{raster.title}': {choices}.")
    return chosen[0]


def with_sources(files: Iterable[str]) -> set[str]:
    """Return these files and all that they are read from, such as a .prj, an archive or the sources of VRTs."""
    found, waiting = set(), set(files)
    with gdal.ExceptionMgr(useExceptions=False), gdal.quiet_errors():
        while waiting:
            found.add(file := waiting.pop())
            if file.startswith("/vsi"):
                inner = Path(file.split("/", 2)[2].replace("{", "").replace("}", ""))
                found.update(str(archive) for archive in (inner, *inner.parents) if archive.is_file())
            elif dataset := gdal.OpenEx(file):
                waiting |= set(dataset.GetFileList() or ()) - found
    return found


def _stored_nodata(raster: Raster, band: gdal.Band) -> Ranges:
    """Return the nodata ranges as the file stores them. The user gives values after the scale and offset."""
    shown = [*raster.nodata_ranges.get(band.GetBand(), ()), *((value, value) for value in raster.nodata)]
    ranges = [np.sort((np.array(pair, float) - (band.GetOffset() or 0)) / (band.GetScale() or 1)) for pair in shown]
    if "Float" not in gdal.GetDataTypeName(band.DataType):
        ranges = [np.round(pair, 2) for pair in ranges]  # Dividing by the scale must not miss the whole number.
    if (declared := band.GetNoDataValue()) is not None and band.GetBand() not in raster.ignore_declared:
        ranges.append(np.array([declared, declared]))
    return [tuple(np.clip(pair, -ABSURD, ABSURD).astype(np.float32).tolist()) for pair in ranges]


def _looks_like_degrees(grid: Grid) -> bool:
    """Return whether the grid fits degrees, and as metres would have cells under a centimetre wide."""
    return max(grid.cell_metres) < 0.01 and bool((np.abs(grid.lattice(2)) <= (361, 91)).all())


def _check_length(dataset: gdal.Dataset) -> None:
    """Refuse a truncated file. GDAL makes up the missing end of these uncompressed formats, and reports nothing."""
    driver, file = dataset.GetDriver().ShortName, Path(next(iter(dataset.GetFileList() or ()), ""))
    if driver not in ("ENVI", "PCRaster", "netCDF") or not file.is_file():
        return
    with file.open("rb") as opened:
        may_be_compressed = opened.read(4).startswith((b"\x1f\x8b", b"\x89HDF"))
    cell_bytes = gdal.GetDataTypeSize(dataset.GetRasterBand(1).DataType) // 8 * dataset.RasterCount
    if not may_be_compressed and file.stat().st_size < dataset.RasterXSize * dataset.RasterYSize * cell_bytes:
        raise ValueError("the file is too short for its cells.")
