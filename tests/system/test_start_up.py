"""What a command does not load, since each library is a wait."""

import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from evolve import api
from evolve.runtime import store
from evolve.runtime.sidecar import Sidecar
from tests.system.support import QUICK, mlflow

pytestmark = pytest.mark.slow
LOADED = "sorted({}.keys() & __import__('sys').modules.keys())"


def test_runs_reads_a_database_as_mlflow_would_but_without_it(monkeypatch):
    monkeypatch.setattr(store, "PAGE", 1)
    kept, deleted = (job["run_id"] for job in api.sweep("match", "seed=1,2", games=2)["jobs"])
    client = mlflow()
    client.delete_run(deleted)
    client.create_run("0", tags={"kind": "run"})  # of another program

    def told(runs):
        infos = [(run.info.run_id, run.info.experiment_id, run.info.status, run.info.start_time) for run in runs]
        return infos, [(run.data.tags, run.data.params, run.data.metrics) for run in runs]

    ours = store.our_runs(client.tracking_uri)
    assert told(ours) == told(list(store.search_runs(client, "tags.code_version != ''")))
    assert len(ours) == 2 and kept in (run.info.run_id for run in ours)
    runs = "api.run('runs', outputs='outputs/../outputs')['runs']"  # which is no move
    script = f"from evolve import api; print(len({runs}), {LOADED.format({'mlflow': 0})})"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "3 []\n"


def test_runs_follows_a_store_that_has_moved_without_its_runs_folders():
    run_id = api.run("match", "mlflow.uri=sqlite:///here/own.db", games=2, track=True)["run_id"]
    database = Path("here").rename("there").absolute() / "own.db"
    api.run("runs", "mlflow.uri=sqlite:///there/own.db")
    with contextlib.closing(sqlite3.connect(database)) as connection:  # since our own client would mend it now
        ((place,),) = connection.execute("SELECT artifact_uri FROM runs")
    assert place == f"{store.artifact_root(database)}/{run_id}/artifacts"


def test_the_sidecar_logs_and_draws_a_search_without_the_games_or_pandas(monkeypatch):
    monkeypatch.setattr("evolve.runs.background.SIDECAR", own := Sidecar())
    try:
        own.call(store.import_slim_mlflow)
        result = api.run("evolve", *QUICK)
        assert (result["notes"], mlflow().get_run(result["run_id"]).info.status) == ([], "FINISHED")
        heavy = dict.fromkeys(("numba", "hydra", "pandas", "matplotlib"))
        assert own.call(eval, LOADED.format(heavy), {}) == ["matplotlib"]
    finally:
        own.close()
