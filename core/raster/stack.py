"""Bands on one grid, read together."""

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from ..common.arrays import Bools, Floats
from ..common.progress import Progress
from ..data.factor import FLAT, Factor, Kind
from ..errors import HeadscarpError
from ..geometry.cell_runs import CellRuns
from ..geometry.grid import Grid, Window
from .alignment import BLOCK, Aligned, KeptBlocks
from .band import Band, Datasets
from .inspection.nodata_codes import codes_note
from .inspection.patches import patch_windows
from .level_ground import LevelByDem, LevelBySize, LevelBySlope, LevelGround
from .windows import ExecutorFactory, map_windows, plan_windows, threads

Result = TypeVar("Result")
KEPT_CELLS = 60_000_000  # Of reprojected bands, which then cost a run only once.


@dataclass(frozen=True)
class Block:
    """One window of a stack. Its arrays include the margin that was asked for."""

    window: Window
    values: Floats  # Factor, row, column.
    inside: Bools  # Within the mask, and not at sea.
    valid: Bools  # Inside, and every factor has a value.


class Stack:
    """Several bands on one grid, which are read together window by window."""

    def __init__(
        self, bands: Sequence[Band], grid: Grid, mask: CellRuns | None = None, dem: Band | None = None
    ) -> None:
        """A DEM shows which ground is level, and its sea or padding is no part of the map."""
        self.bands, self.grid, self.mask = list(bands), grid, mask
        self.layers, self._dem = [Aligned(band, grid) for band in bands], dem and Aligned(dem, grid)
        moved = [row for row, layer in enumerate(self.layers) if layer.is_reprojected]
        for row in moved[: KEPT_CELLS // ((grid.height + BLOCK[0]) * (grid.width + BLOCK[1]))]:
            self.layers[row] = replace(self.layers[row], kept=KeptBlocks())
        self._directions = [row for row, band in enumerate(bands) if band.factor.kind is Kind.CIRCULAR]
        self._datasets = Datasets()

    @property
    def factors(self) -> list[Factor]:
        """The factor of each band."""
        return [band.factor for band in self.bands]

    @property
    def files(self) -> list[str]:
        """Every file that the bands and the DEM are read from."""
        return [file for band in (*self.bands, self._dem and self._dem.band) if band for file in band.files]

    def only(self, names: Collection[str]) -> "Stack":
        """Return the stack of the bands that have these names."""
        layers = [layer for layer in self.layers if layer.band.factor.name in names]
        if len(layers) == len(self.layers):
            return self
        stack = Stack([layer.band for layer in layers], self.grid, self.mask, self._dem.band if self._dem else None)
        stack.layers = layers  # With what they have kept.
        return stack

    def empty(self) -> HeadscarpError:
        """Return the error for a stack with no value."""
        return HeadscarpError(f"'{self.bands[0].raster.title}' has no cell with a value. Check its nodata setting.")

    def read(self, window: Window, margin: int = 0) -> Block:
        """Read a window of every band, with a margin, and mark the cells that have all of them."""
        grown = window.grown(margin)
        values, inside = self._read_layers(grown), self._inside(grown)
        valid = inside.copy()
        for row, out in enumerate(values):
            if row not in self._directions and np.isnan(out.max()):
                valid &= ~np.isnan(out)
        for row in self._directions:
            if (missing := np.isnan(values[row]) & valid).any():
                is_level = self._level_ground[row]
                level = is_level(self._datasets, grown, values) if is_level else np.zeros_like(valid)
                values[row][missing & level] = FLAT
                valid &= level | ~missing
        return Block(window, values, inside, valid)

    def sample(self, progress: Progress) -> Floats:
        """Return values by (factor, cell) from patches all over the map. If it is mostly gaps, there may be none."""

        def some(window: Window) -> Floats:
            block = self.read(window)
            return block.values[:, ::2, ::4][:, block.valid[::2, ::4]]

        return np.hstack([values for _, values in map_windows(some, self._patch_windows, progress)])

    def map(
        self,
        work: Callable[[Block], Result],
        progress: Progress,
        margin: int = 0,
        outputs: int = 1,
        executor: ExecutorFactory = threads,
    ) -> Generator[tuple[Window, Result], None, None]:
        """Do the work on every block, and yield the results in order."""
        windows = plan_windows(self.grid, self.bands, margin, outputs)
        for window, (result, codes) in map_windows(partial(self._do, work, margin), windows, progress, executor):
            for band, found in zip(self.bands, codes, strict=True):
                band.codes_found.update(found)
            yield window, result
        for band in self.bands:
            if band.codes_found:
                progress.note(codes_note(band))

    def scan(self, work: Callable[[Block], None], progress: Progress, margin: int = 0) -> None:
        """Do work that keeps its own results on every block."""
        for _ in self.map(work, progress, margin):
            pass

    def _do(self, work: Callable[[Block], Result], margin: int, window: Window) -> tuple[Result, list[set[float]]]:
        """This may run on another machine, so what the reading found comes back with the result."""
        return work(self.read(window, margin)), [band.codes_found.copy() for band in self.bands]

    def _read_layers(self, window: Window) -> Floats:
        values = np.empty((len(self.layers), *window.shape), np.float32)
        last_of_file = {layer.band.raster.uri: layer for layer in self.layers}
        computed: dict[str, dict[int, Floats]] = {uri: {} for uri in last_of_file}
        for layer, out in zip(self.layers, values, strict=True):
            band, uri = layer.band, layer.band.raster.uri
            if band.computed_by and layer.offset == (0, 0):  # They share most of their work, so they go together.
                computed[uri][band.number] = out
                if last_of_file[uri] is layer:
                    band.computed_by.fill(self._datasets, window, computed[uri])
            else:
                layer.read(self._datasets, window, out)
            if last_of_file[uri] is layer:  # Bands of one file may share their blocks.
                self._datasets.forget_blocks(band.raster)
        return values

    def _inside(self, window: Window) -> Bools:
        inside = self.mask.covers(window) if self.mask else np.ones(window.shape, bool)
        if self._dem and self._dem.band.has_border:
            heights = np.empty(window.shape, np.float32)
            self._dem.read(self._datasets, window, heights)
            self._datasets.forget_blocks(self._dem.band.raster)
            inside &= ~np.isnan(heights)
        return inside

    @property
    def _patch_windows(self) -> list[Window]:
        return patch_windows(self.mask.bounds if self.mask else self.grid.whole)

    @cached_property
    def _level_ground(self) -> dict[int, LevelGround | None]:
        """For each direction, the best evidence at hand."""
        if self._dem:
            return dict.fromkeys(self._directions, LevelByDem(self._dem))
        values = np.hstack([self._read_layers(window)[:, ::2, ::2] for window in self._patch_windows])
        quantities = [row for row, factor in enumerate(self.factors) if factor.kind is Kind.CONTINUOUS]
        # A layer that marks flat ground itself has only gaps, and so has one with no other factor beside it.
        is_unmarked = {row: len(values) > len(self._directions) and FLAT not in values[row] for row in self._directions}
        by_size = {row: LevelBySize(self.layers[row]) for row in self._directions if is_unmarked[row]}
        return {row: LevelBySlope.among(quantities, values, values[row]) or by_size.get(row) for row in is_unmarked}
