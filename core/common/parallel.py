"""Independent jobs on threads. NumPy and GDAL let go of the interpreter while they work."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from .progress import Progress

Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 6)  # More would add memory, and wait for the disk.


@dataclass
class _JobFeedback:
    """The progress of one job, kept for the calling thread to add up."""

    parent: Progress
    percent: float = 0
    stopped: bool = False

    def setProgress(self, percent: float, /) -> None:
        self.percent = percent

    def isCanceled(self) -> bool:
        return self.stopped

    def pushInfo(self, text: str, /) -> None:
        self.parent.log(text)


def run_jobs(jobs: Sequence[Callable[[Progress], Result]], progress: Progress) -> list[Result]:
    """Run the jobs on threads and return their results in order. An error in one stops the others."""
    feedbacks = [_JobFeedback(progress) for _ in jobs]

    def run(job: Callable[[Progress], Result], feedback: _JobFeedback) -> Result:
        result = job(replace(progress, feedback=feedback, start=0, end=100))
        feedback.percent = 100
        return result

    progress.update(0)
    executor = ThreadPoolExecutor(THREADS)
    try:
        futures = [executor.submit(run, *pair) for pair in zip(jobs, feedbacks, strict=True)]
        while (state := wait(futures, 0.1, FIRST_EXCEPTION)).not_done:
            for future in sorted(state.done, key=futures.index):
                future.result()
            progress.update(sum(feedback.percent for feedback in feedbacks) / (100 * len(jobs)))
        return [future.result() for future in futures]
    finally:
        for feedback in feedbacks:
            feedback.stopped = True
        executor.shutdown(cancel_futures=True)
