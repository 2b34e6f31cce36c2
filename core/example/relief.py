"""Simulated valleys and ridges.

Rivers flatten as their catchment grows (Flint's law). So a cell's height is the least climb from the main
river, where climbing is cheap along large catchments. Those paths give new catchments, and a few rounds
of this grow a branching network.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array, csgraph

from ..common.arrays import Floats, Ints
from ..common.progress import Progress

HILLSLOPE_CATCHMENT = 20_000  # Square metres; with less, ground stands at its steepest.
CONCAVITY = 0.65
VALLEY_FILL = 35  # Metres of sediment, which give the main river its flood plain.


@dataclass(frozen=True)
class Relief:
    """Simulated elevations and their drainage network."""

    elevation: Floats
    floor: Floats  # The main river's elevation in each column.
    receiver: Ints  # The cell that each cell drains to.
    catchment: Floats  # Square metres.
    river: Floats  # The main river's row in each column.


def smooth_noise(size: int, wavelength: float, generator: np.random.Generator) -> Floats:
    """Return a smooth random field of mean 0 and standard deviation 1. The wavelength is in cells."""
    spectrum = ndimage.fourier_gaussian(np.fft.rfft2(generator.normal(size=(size, size))), wavelength / 4, n=size)
    field = np.fft.irfft2(spectrum, (size, size))
    return (field - field.mean()) / field.std()


def erode(steepness: Floats, cell_size: float, generator: np.random.Generator, progress: Progress) -> Relief:
    """Grow a valley network on ever finer grids, and return its relief.

    The gradient is steepness × roughness × (1 + catchment / HILLSLOPE_CATCHMENT) ** −CONCAVITY.
    """
    size = len(steepness)
    bends, wiggles = smooth_noise(size, size / 2, generator)[0], smooth_noise(size, size / 14, generator)[0]
    course = 0.5 + 0.1 * bends + 0.008 * wiggles
    rounds = [size // 8] * 3 + [size // 4] * 4 + [size // 2] * 3 + [size] * 3
    catchment: Floats = np.ones((1, 1))
    for side in progress.each(rounds):
        step = cell_size * size / side
        if side != len(catchment):
            catchment = np.exp(_resized(np.log(catchment), side))
            noise = 0.25 * smooth_noise(side, 3, generator) + 0.15 * smooth_noise(side, 12, generator)
            roughness = np.exp(noise * (size / side) ** 0.7)  # Rough early rounds make the large valleys wind.
        river = np.clip(np.interp(np.linspace(0, size - 1, side), np.arange(size), course), 0.1, 0.9) * side
        in_river = np.abs(np.arange(side)[:, None] - river) <= np.maximum(np.abs(np.gradient(river)), 0.8)
        gradient = _resized(steepness, side) * roughness * (1 + catchment / HILLSLOPE_CATCHMENT) ** -CONCAVITY
        graph, outlets = _climbs(gradient * step), np.flatnonzero(in_river)
        climb, receiver, _ = csgraph.dijkstra(graph, indices=outlets, return_predecessors=True, min_only=True)
        catchment = _accumulate(receiver).reshape(side, side) * step**2
        catchment[in_river] = (side * step) ** 2
    climb = ndimage.gaussian_filter(climb.reshape(size, size), 1.0)
    floor = 400 + 0.006 * cell_size * np.arange(size)
    return Relief(floor + climb - 0.97 * VALLEY_FILL * np.tanh(climb / VALLEY_FILL), floor, receiver, catchment, river)


def _accumulate(receiver: Ints) -> Floats:
    """Count the cells that drain through each cell, itself included. A negative receiver ends a path."""
    total = np.ones(len(receiver))
    donors = np.bincount(receiver[receiver >= 0], minlength=len(receiver))
    finished = np.flatnonzero(donors == 0)
    while len(finished := finished[receiver[finished] >= 0]):
        below = receiver[finished]
        np.add.at(total, below, total[finished])
        np.subtract.at(donors, below, 1)
        finished = np.unique(below[donors[below] == 0])
    return total


def _resized(field: Floats, side: int) -> Floats:
    return ndimage.zoom(field, side / len(field), order=1, mode="nearest", grid_mode=True)


def _climbs(rise: Floats) -> coo_array:
    """Return the graph of the height gained on stepping into each cell from each of its neighbours."""
    side = len(rise)
    cells = np.arange(side * side, dtype=np.int32).reshape(side, side)
    starts, ends, gains = [], [], []
    for first, second, length in (
        (cells[:, :-1], cells[:, 1:], 1),
        (cells[:-1], cells[1:], 1),
        (cells[:-1, :-1], cells[1:, 1:], 2**0.5),
        (cells[:-1, 1:], cells[1:, :-1], 2**0.5),
    ):
        for start, end in ((first.ravel(), second.ravel()), (second.ravel(), first.ravel())):
            starts.append(start)
            ends.append(end)
            gains.append(rise.ravel()[end] * length)
    return coo_array((np.concatenate(gains), (np.concatenate(starts), np.concatenate(ends))))
