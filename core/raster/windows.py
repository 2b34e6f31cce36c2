"""The one loop that does work window by window."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from ..progress import Progress
from .band import Band
from .grid import Grid, Window

Result = TypeVar("Result")

TILE = 256  # Of the files we write; windows are made of whole tiles.
WINDOW_CELLS = 2**18  # Small enough for a factor's window to stay in the processor's cache.
HELD_VALUES = 2**25  # The most that all threads hold, over all factors.
THREADS = min(os.cpu_count() or 1, 6)  # More would add memory, and wait for the disk.


def plan_windows(grid: Grid, bands: Sequence[Band]) -> list[Window]:
    """Windows shaped so that few blocks of the files are decoded twice."""
    height = 2 * TILE if any(TILE < band.block_shape[0] <= 2 * TILE for band in bands) else TILE
    widest_block = max((band.block_shape[1] for band in bands), default=TILE)
    wanted = -(-max(widest_block, WINDOW_CELLS // height) // TILE)
    affordable = HELD_VALUES // (THREADS * height * TILE * (len(bands) + 4))
    return grid.whole.tiles(height, TILE * max(1, min(wanted, affordable)))


def map_windows(
    work: Callable[[Window], Result], windows: Sequence[Window], progress: Progress
) -> Iterator[tuple[Window, Result]]:
    """Yield each window's result in order. Only a few are in flight, so memory follows the window."""
    executor = ThreadPoolExecutor(THREADS)
    waiting = iter(windows)
    running: deque[Future[Result]] = deque()
    try:
        for done, window in enumerate(windows):
            progress.update(done / len(windows))
            running.extend(executor.submit(work, later) for later in islice(waiting, 2 * THREADS - len(running)))
            while not wait([running[0]], timeout=0.1).done:
                progress.check()
            yield window, running.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)
