"""What a command does not load, since each library is a wait."""

import subprocess
import sys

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
