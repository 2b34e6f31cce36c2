"""Clocks for the three ways to run Headscarp."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache

TINY = "--tiny" in sys.argv  # Every benchmark then runs in seconds, and its figures mean nothing.


def sized(full, tiny):
    return tiny if TINY else full


def median_seconds(jobs, rounds=3):
    """Jobs take turns, so a slow spell of the machine hits them alike. The first round warms up."""
    times = {name: [] for name in jobs}
    for _ in range(sized(1 + rounds, 1)):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds[-rounds:]) for name, seconds in times.items()}


@cache
def started_qgis():
    from qgis.core import QgsApplication

    application = QgsApplication([], False)
    application.initQgis()
    import processing
    from processing.core.Processing import Processing

    import headscarp

    Processing.initialize()
    plugin = headscarp.classFactory(None)
    plugin.initProcessing()
    return processing, application, plugin


def processing_run(algorithm, parameters):
    return started_qgis()[0].run(algorithm, parameters)


def qgis_process(algorithm, parameters, **variables):
    """Returns the peak memory in megabytes."""
    if TINY:  # Starting QGIS again would take nearly all the time.
        processing_run(algorithm, parameters)
        return float("nan")
    return peak_megabytes(["qgis_process", "run", algorithm, "-"], parameters, variables)


def peak_megabytes(command, parameters, variables):
    # A small go-between, because a child starts from its parent's peak.
    measure = "import subprocess as s, resource as r, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    if os.name == "posix":
        command = [sys.executable, "-S", "-c", measure, *command]
    done = subprocess.run(
        command,
        input=json.dumps({"inputs": parameters}),
        text=True,
        capture_output=True,
        env={**os.environ, **variables},
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3) if os.name == "posix" else float("nan")


def start_up():
    if not TINY:
        subprocess.run(["qgis_process", "help", "headscarp:classify"], check=True, capture_output=True)


@contextmanager
def disk_peak(folder):
    """Yields a list that ends up with the most bytes that the folder's hidden subfolders held: scratch and staging."""
    peak, done = [0], threading.Event()

    def watch():
        while not done.wait(0.2):
            with suppress(OSError):  # A file may go while it is counted.
                peak[0] = max(peak[0], sum(file.stat().st_size for own in folder.glob(".*") for file in own.rglob("*")))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


if __name__ == "__main__":  # One timed run in a fresh process, of whichever Headscarp Python finds.
    started_qgis()
    began = time.perf_counter()
    processing_run(f"headscarp:{sys.argv[1]}", json.loads(sys.argv[2]))
    print(time.perf_counter() - began, flush=True)
    os._exit(0)  # QGIS can crash in its own teardown.
