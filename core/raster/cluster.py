"""Windows on a Dask cluster. The only module that imports Dask."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from osgeo import gdal

from ..common.packages import missing_packages
from ..common.progress import Progress
from ..errors import Cancelled, HeadscarpError
from ..geometry.grid import Window
from ..version import VERSION
from .windows import Executor

PATIENCE = 5  # Seconds for the scheduler to answer,
NO_WORKER = 10  # and for it to be without any worker.


@dataclass(frozen=True)
class Cluster:
    """An executor factory that sends windows to the workers of a Dask scheduler, once they pass its checks."""

    address: str
    files: Sequence[str]  # That each worker must see.
    progress: Progress

    @contextmanager
    def __call__(self, work: Callable[[Window], Any]) -> Iterator[Executor]:
        if advice := missing_packages(["dask"]):
            raise HeadscarpError(f"SCHEDULER is set. {advice}")
        from distributed import Client

        try:
            client = Client(self.address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise HeadscarpError(
                f"No Dask scheduler answers at '{self.address}'. Give the address that 'dask scheduler' prints, or "
                f"leave SCHEDULER empty. The cause: {error}"
            ) from error
        try:
            watch = _Watch(client, self.address)
            while not (threads := watch()):
                self.progress.check()
                time.sleep(0.1)
            self._check_workers(client)
            # As a task, the model travels once, and is sent again if the worker that holds it is lost.
            shared, executor = client.submit(partial(_given, work), pure=False), client.get_executor(pure=False)
            yield Executor(partial(executor.submit, _do, shared), threads, watch)
        except (HeadscarpError, Cancelled):
            raise
        except Exception as error:
            raise HeadscarpError(
                f"The Dask cluster at '{self.address}' failed. Check that its scheduler and workers are running, with "
                f"GDAL and Headscarp {VERSION} installed. The cause: {type(error).__name__}: {error}"
            ) from error
        finally:
            client.close()

    def _check_workers(self, client: Any) -> None:
        _, sizes = _version_and_sizes(self.files)
        for worker, (version, seen) in client.run(_version_and_sizes, self.files).items():
            if version != VERSION:
                raise HeadscarpError(f"The Dask worker {worker} has Headscarp {version}. Install {VERSION} there.")
            if unseen := [file for file, ours, theirs in zip(self.files, sizes, seen, strict=True) if ours != theirs]:
                raise HeadscarpError(
                    f"The Dask worker {worker} cannot see {unseen[0]}. Workers read the factors themselves, so keep "
                    "them, and the output of a study's model, on storage that has the same path on every machine."
                )


class _Watch:
    """A callable that counts the workers' threads, and gives up if there are none, as Dask would wait for ever."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._seen_at = client, address, time.monotonic()

    def __call__(self) -> int:
        if threads := sum(self._client.nthreads().values()):
            self._seen_at = time.monotonic()
        elif time.monotonic() - self._seen_at > NO_WORKER:
            raise HeadscarpError(
                f"The Dask scheduler at '{self._address}' has no worker. Start one with 'dask worker'."
            )
        return threads


def _version_and_sizes(files: Sequence[str]) -> tuple[str, list[int | None]]:
    return VERSION, [status and status.size for status in map(gdal.VSIStatL, files)]


def _given(work: Any) -> Any:
    return work


def _do(work: Callable[[Window], Any], window: Window) -> Any:
    return work(window)
