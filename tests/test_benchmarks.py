import os
import subprocess
import sys
from pathlib import Path

from installs import PROFILES


def test_every_benchmark_runs_at_a_tiny_size(tmp_path):
    script = Path(__file__).with_name("benchmarks") / "run.py"
    variables = {**os.environ, "QGIS_CUSTOM_CONFIG_PATH": PROFILES}
    done = subprocess.run(
        [sys.executable, script, "--tiny"], cwd=tmp_path, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert all(
        words in done.stdout for words in ("terrain factors", "pymoo", "pyswarms", "zonal histogram", "Coverage")
    )
