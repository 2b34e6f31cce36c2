"""The one loop that does work window by window."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from ..common import parallel
from ..common.progress import Progress
from ..geometry.crs import is_same
from ..geometry.grid import Grid, Window
from .band import Band

Result = TypeVar("Result")

TILE = 256  # Of the files we write; windows are made of whole tiles.
WINDOW_CELLS = 2**18  # Small enough for a factor's window to stay in the processor's cache.
HELD_VALUES = 2**25  # The most that all threads hold, over all factors.


def plan_windows(grid: Grid, bands: Sequence[Band] = (), margin: int = 0, outputs: int = 1) -> list[Window]:
    """Cut a grid into windows, shaped so that few file blocks are decoded twice and margins do not dominate."""
    # A band in another CRS is reprojected in blocks of two tiles.
    tall_blocks = any(TILE < band.block_shape[0] <= 2 * TILE or not is_same(band.grid.crs, grid.crs) for band in bands)
    down = max(1 + tall_blocks, -(-2 * margin // TILE))
    widest_block = max((band.block_shape[1] for band in bands), default=TILE)
    wanted = -(-max(widest_block, WINDOW_CELLS // (down * TILE)) // TILE)
    affordable = HELD_VALUES // (parallel.THREADS * down * TILE**2 * (len(bands) + 4 * outputs))
    return grid.whole.tiles(down * TILE, max(down, min(wanted, affordable)) * TILE)


class Executor(NamedTuple):
    """A pool of `size` workers that all do the same work, each on the window that is submitted to it."""

    submit: Callable[[Window], Future[Any]]
    size: int
    check: Callable[[], object] = lambda: None  # Raises if waiting for the workers is hopeless.


ExecutorFactory = Callable[[Callable[[Window], Any]], AbstractContextManager[Executor]]


@contextmanager
def threads(work: Callable[[Window], Any]) -> Iterator[Executor]:
    """Open an executor that does the work on this machine's threads."""
    executor = ThreadPoolExecutor(parallel.THREADS)
    try:
        yield Executor(lambda window: executor.submit(work, window), parallel.THREADS)
    finally:
        executor.shutdown(cancel_futures=True)


def map_windows(
    work: Callable[[Window], Result], windows: Sequence[Window], progress: Progress, executor: ExecutorFactory = threads
) -> Iterator[tuple[Window, Result]]:
    """Yield each window's result in order. Only a few are in flight, so memory follows the window."""
    waiting = iter(windows)
    running: deque[Future[Result]] = deque()
    with executor(work) as workers:
        for done, window in enumerate(windows):
            progress.update(done / len(windows))
            running.extend(map(workers.submit, islice(waiting, 2 * workers.size - len(running))))
            while not wait([running[0]], timeout=0.1).done:
                progress.check()
                workers.check()
            yield window, running.popleft().result()
