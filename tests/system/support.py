"""Real processes, and a look into the real MLflow store."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from evolve.runtime.store import connect
from evolve.runtime.uris import sqlite_uri
from tests.support import FARKLE, TINY

SMALL = [*TINY, "rules.target=1000", "seed=1"]
# Long enough for a signal to arrive in mid-search.
LONG = [*SMALL, "generations=25", "games=20000"]
QUICK = [*SMALL, "generations=2", "workers=0", "keep_best=1"]
RESULT_FILES = ("champion.yaml", "generations.csv", "population.csv", "finalists.csv", "opponents.csv")


@contextlib.contextmanager
def started(*words, env=None):
    """The command as a running process. It and its children are ended if the test leaves them."""
    process = psutil.Popen([FARKLE, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env)
    try:
        yield process
    finally:
        if process.poll() is None:
            end([process, *process.children(recursive=True)])
            process.communicate()


def end(processes):
    for each in processes:
        with contextlib.suppress(psutil.Error):
            each.kill()


def alive(processes):
    def lives(process):
        with contextlib.suppress(psutil.Error):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(lives, processes))


def wait_until(find, what):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        if found := find():
            return found
        time.sleep(0.01)
    raise TimeoutError(f"{what} never came")


def wait_for_generation(process, generation, pattern="outputs/evolve/*"):
    """The folder of the run, once it has saved this generation."""

    def folder():
        for path in Path().glob(f"{pattern}/checkpoint.json"):
            if json.loads(path.read_text())["generations"] >= generation:
                return path.parent.absolute()
        assert process.poll() is None, process.communicate()
        return None

    return wait_until(folder, f"generation {generation}")


def results(folder):
    return {name: Path(folder, name).read_bytes() for name in RESULT_FILES}


def mlflow(database="outputs/mlflow.db"):
    return connect(sqlite_uri(Path(database).absolute()))


def all_runs(client):
    return client.search_runs([each.experiment_id for each in client.search_experiments()])


def steps(client, run_id, metric="fitness_best"):
    return sorted(each.step for each in client.get_metric_history(run_id, metric))


def snapshot(folder):
    """Every file's content. Locks hold nothing."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".lock" != path.name)
    return {path: path.read_bytes() for path in files}


def without_privileges():
    """The start of a command that cannot write to read-only files, as root otherwise can."""
    if os.name == "nt" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("file permissions cannot be enforced here")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
