"""One band of a raster file, read as Float32 with NaN for every kind of missing value."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
from osgeo import gdal

from ..common.arrays import Floats
from ..common.progress import Progress
from ..data.factor import Factor
from ..errors import HeadscarpError
from ..geometry.grid import Grid, Window

ABSURD = 1e30  # Beyond it lie only infinity and the limits of the float types.

Ranges = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Raster:
    """A raster as the user gave it, with what its QGIS layer and the project add to the file."""

    uri: str
    name: str = ""
    crs: str = ""
    nodata: Sequence[float] = ()  # Besides the file's own. This and the next are after any scale and offset.
    nodata_ranges: Mapping[int, Ranges] = field(default_factory=dict)  # By band.
    finds_nodata: bool = True  # Whether undeclared codes, padding and sea are looked for.
    ignore_declared: Sequence[int] = ()  # Bands in which the file's nodata value is data.
    open_options: tuple[str, ...] = ()
    operations: Mapping[str, str] = field(default_factory=dict)  # PROJ pipelines, by the CRS that they lead to.

    @property
    def title(self) -> str:
        """The layer's name, or else that of its file."""
        return self.name or Path(self.uri).stem

    def open(self) -> gdal.Dataset:
        """Open the file with GDAL, with the layer's open options."""
        return gdal.OpenEx(self.uri, gdal.OF_RASTER | gdal.OF_VERBOSE_ERROR, open_options=list(self.open_options))


class Datasets(threading.local):
    """Open files, kept per thread because GDAL datasets cannot be shared. They close with their thread."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, ...], gdal.Dataset] = {}

    def __getitem__(self, raster: Raster) -> gdal.Dataset:
        if (key := (raster.uri, *raster.open_options)) not in self._open:
            self._open[key] = raster.open()
        return self._open[key]

    def forget_blocks(self, raster: Raster) -> None:
        """Empty a file's share of GDAL's cache, which would otherwise fill with blocks that are read once."""
        if dataset := self._open.get((raster.uri, *raster.open_options)):
            dataset.FlushCache()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Datasets, ()


@dataclass(frozen=True)
class Watch:
    """A link to the run, so that it can be cancelled within a window of billions of a finer raster's cells."""

    progress: Progress = field(default_factory=Progress)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Watch, ()


class UndeclaredNodata(Protocol):
    """Cells that hold no data although their file does not say so."""

    def blank(self, values: Floats, window: Window, least: float, most: float) -> None:
        """Set it to NaN in a window of stored values, whose extremes are given."""


class Computation(Protocol):
    """The source of bands that no file holds."""

    def fill(self, datasets: Datasets, window: Window, bands: Mapping[int, Floats]) -> None:
        """Compute a window of the bands that have these numbers, each into its array."""


@dataclass(frozen=True)
class Band:
    """One band of a raster: what it means, where it lies, and how it is to be read."""

    raster: Raster
    files: Sequence[str]  # All that it is read from, such as the tiles of a mosaic.
    number: int
    factor: Factor
    grid: Grid  # North-up, even where the file is not.
    south_up: bool
    east_first: bool
    block_shape: tuple[int, int]
    nodata: Ranges  # Of stored values.
    masked: bool
    alpha: int  # The number of the file's alpha band, or 0.
    scale: float
    offset: float
    unit: str
    provenance: Mapping[str, str]
    is_ours: bool  # Written by Headscarp.
    is_paletted: bool
    is_colour: bool  # The red, green or blue of a picture.
    nodata_is_known: bool  # Otherwise, it is looked for in the data,
    kind_is_known: bool  # and so is this.
    crs_is_presumed: bool = False
    is_ranked: bool = False  # Classes that are scored as numbers, and still must not be blended.
    is_dem: bool = False
    is_whole_numbered: bool = False  # Of a DEM, as stored.
    has_border: bool = False  # Of sea or padding.
    first_column: int = 0  # Of the file. A global raster is turned, so that its seam lies far from the map.
    undeclared: Sequence[UndeclaredNodata] = ()
    margin: int = 0  # The cells round a window that those need to see.
    computed_by: Computation | None = None  # From the file's layers, which have this grid.
    codes_found: set[float] = field(default_factory=set, compare=False)  # Undeclared nodata codes that were met.
    watch: Watch = field(default_factory=Watch, compare=False)

    def read(self, datasets: Datasets, window: Window, out: Floats) -> None:
        """Fill `out` with the window. Cells beyond the raster get NaN."""
        self.read_stored(datasets, window, out)
        if (self.scale, self.offset) != (1, 0):
            out[:] = out.astype(float) * self.scale + self.offset

    def read_stored(self, datasets: Datasets, window: Window, out: Floats) -> None:
        """Fill `out` as `read` does, but without the scale and offset."""
        if self.computed_by:
            return self.computed_by.fill(datasets, window, {self.number: out})
        if not self.margin:
            return self._read_window(datasets, window, out)
        grown = window.grown(self.margin)
        self._read_window(datasets, grown, around := np.empty(grown.shape, np.float32))
        return np.copyto(out, around[window.within(grown)])

    def _read_window(self, datasets: Datasets, window: Window, out: Floats) -> None:
        self.watch.progress.check()
        inside = window.overlap(self.grid.whole)
        if inside != window:
            out.fill(np.nan)
        if inside is None:
            return
        values, seam = out[inside.within(window)], self.grid.width - self.first_column
        for start, width, shift in ((0, seam, self.first_column), (seam, self.first_column, -seam)):
            if part := inside.overlap(Window(0, start, self.grid.height, width)):
                self._read_file(datasets, part.shifted(0, shift), values[part.within(inside)])
        least, most = extremes(values)
        for low, high in ((-np.inf, -ABSURD), (ABSURD, np.inf), *self.nodata):
            if low <= most and least <= high:
                np.copyto(values, np.nan, where=(values >= low) & (values <= high))
                least, most = extremes(values)
        for undeclared in self.undeclared:
            undeclared.blank(values, inside, least, most)

    def _read_file(self, datasets: Datasets, window: Window, out: Floats) -> None:
        row = self.grid.height - window.row - window.height if self.south_up else window.row
        column = self.grid.width - window.column - window.width if self.east_first else window.column
        place = column, row, window.width, window.height
        with reading(self.raster):
            dataset = datasets[self.raster]
            band = dataset.GetRasterBand(self.number)
            band.ReadAsArray(*place, buf_obj=out)
            if self.masked:
                out[band.GetMaskBand().ReadAsArray(*place) == 0] = np.nan
            if self.alpha:
                out[dataset.GetRasterBand(self.alpha).ReadAsArray(*place) == 0] = np.nan
        if self.south_up:
            out[:] = out[::-1]
        if self.east_first:
            out[:] = out[:, ::-1]


def extremes(values: Floats) -> tuple[float, float]:
    """Return the least and the greatest value that is not NaN."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


@contextmanager
def reading(raster: Raster) -> Iterator[None]:
    """Turn any failure to read the raster into an error that names it."""
    try:
        with gdal.ExceptionMgr():  # Another plugin may turn exceptions off, and a failed read would then pass.
            yield
    except (RuntimeError, ValueError, TypeError) as error:
        raise HeadscarpError(
            f"The raster '{raster.title}' cannot be read. If it is damaged or cut short, copy or export it "
            f"again. The cause: {error}"
        ) from error
