"""The tree and bagging against Weka on a warm JVM, on simulated tables of 15 numeric inputs."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from timing import sized

from headscarp.core import AdTreeClassifier, BaggingAdTreeClassifier

JAR = os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")
MODELS = {"tree": AdTreeClassifier, "bagging": BaggingAdTreeClassifier}
TRAINING_ROWS = sized((300, 5000), (100,))
TEST_ROWS = sized(50_000, 100)
LARGE = 100_000


def simulate(rows):
    random = np.random.default_rng(rows)
    table = random.normal(size=(rows, 15)).round(5)
    log_odds = table[:, :6] @ [1.2, -0.9, 0.7, 0.5, -0.4, 0.3] + table[:, 0] * table[:, 6] + np.sin(2 * table[:, 7])
    return table, log_odds > random.logistic(size=rows)


def write_arff(path, table, labels):
    inputs = [f"@attribute x{number} numeric" for number in range(table.shape[1])]
    header = "\n".join(["@relation simulated", *inputs, "@attribute landslide {0,1}", "@data"])
    np.savetxt(path, np.column_stack([table, labels]), "%.10g", ",", header=header, comments="")
    return path


@contextmanager
def weka(folder, tables):
    """A function that sends Weka a command and the number of a table; None where there is no Weka."""
    if not (Path(JAR).exists() and shutil.which("java") and shutil.which("javac")):
        print("Weka is skipped. Install Debian's weka and default-jdk-headless, or set WEKA_JAR to a jar with ADTree.")
        yield None
        return
    files = [write_arff(folder / f"{number}.arff", *table) for number, table in enumerate(tables)]
    command = ["java", "-cp", JAR, Path(__file__).with_name("WekaTimer.java"), *files]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as java:

        def evaluate(command, table):
            print(command, table, file=java.stdin, flush=True)
            return json.loads(java.stdout.readline())

        version = java.stdout.readline().strip()
        print(f"Weka {version}" if version else f"Weka is skipped: {JAR} does not run ADTree.")
        yield evaluate if version else None


def race(name, job, evaluate, command, rounds):
    """The two take turns, and each is timed by its own clock. The first half of the rounds warms up."""
    ours, theirs = [], []
    for _ in range(2 * rounds):
        start = time.perf_counter()
        job()
        ours.append(time.perf_counter() - start)
        theirs.append(evaluate(*command) if evaluate else np.nan)
    ours, theirs = (1e3 * statistics.median(seconds[rounds:]) for seconds in (ours, theirs))
    print(f"{name:46}{ours:10.1f}" + (f"{theirs:10.1f}{theirs / ours:8.1f}×" if evaluate else ""), flush=True)


def compare(name, number, tables, evaluate):
    model, (table, labels), (test, truth) = MODELS[name](random_state=0), tables[number], tables[-1]
    title, rounds = f"{name}, {len(table):,} rows", sized(3 if len(table) > 1000 else 25, 1)
    race(f"{title}: train", lambda: model.fit(table, labels), evaluate, (name, number), rounds)
    race(
        f"{title}: predict {len(test):,}", lambda: model.predict_proba(test), evaluate, ("predict", len(tables) - 1), 15
    )
    if evaluate:
        ours, theirs = model.predict_proba(test)[:, 1], np.array(evaluate("scores", 0))
        aucs = f"test AUC {roc_auc_score(truth, ours):.3f}, Weka's {roc_auc_score(truth, theirs):.3f}"
        print(f"    {aucs}" + (f"; scores differ by up to {np.abs(ours - theirs).max():.0e}" if name == "tree" else ""))


def train_large(name):
    import resource

    table, labels = simulate(LARGE)
    start = time.perf_counter()
    MODELS[name](random_state=0).fit(table, labels)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{name}, {LARGE:,} rows: {time.perf_counter() - start:.1f} s, and {peak:.0f} MB for the whole process")


def run(folder):
    print("\nAlternating decision trees")
    tables = [simulate(rows) for rows in (*TRAINING_ROWS, TEST_ROWS)]
    with weka(folder, tables) as evaluate:
        print(f"{'Median milliseconds':46}{'Headscarp':>10}" + (f"{'Weka':>10}{'Ratio':>9}" if evaluate else ""))
        for name in MODELS:
            for number in range(len(TRAINING_ROWS)):
                compare(name, number, tables, evaluate)
    sys.stdout.flush()
    for name in sized(MODELS, ()) if os.name == "posix" else ():
        # Through a small go-between, because a child starts from its parent's peak.
        between = "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"
        subprocess.run([sys.executable, "-S", "-c", between, sys.executable, __file__, name], check=True)


if __name__ == "__main__":
    train_large(sys.argv[1])
