"""A sweep on Hydra's launcher plugins is the sweep that runs here."""

import base64
import http.server
import json
import os
import threading
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.record import Record
from tests.support import farkle, farkle_json
from tests.system.support import QUICK, all_runs, mlflow, results, snapshot

pytestmark = pytest.mark.slow
SWEEP = ["+experiment=smoke", "pool=moje.yaml"]


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local hydra.launcher.timeout_min=9"])
def test_jobs_run_side_by_side_into_one_sweep(launcher):
    Path("moje.yaml").write_text("members: [greedy, random]\n")
    here = api.sweep("evolve", *SWEEP, workers=0, track=False, outputs="here")
    there = farkle_json("evolve", "-m", *SWEEP, *f"hydra/launcher={launcher}".split())
    assert [results(job["output_dir"]) for job in there["jobs"]] == [results(job["output_dir"]) for job in here["jobs"]]
    assert [job["notes"] for job in there["jobs"]] == [[], []]
    assert len({Path(each["report"]).with_name("summary.csv").read_text() for each in (here, there)}) == 1
    assert {Path(job["output_dir"]).parent for job in there["jobs"]} == {Path(there["output_dir"])}
    logged = {run.info.run_id: (run.info.status, run.data.tags.get("mlflow.parentRunId")) for run in all_runs(mlflow())}
    jobs = {job["run_id"]: ("FINISHED", there["sweep_id"]) for job in there["jobs"]}
    assert logged == jobs | {there["sweep_id"]: ("FINISHED", None)}


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local"])
def test_a_password_reaches_the_jobs_and_no_file_or_folder(launcher):
    sent = []

    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            sent.append(self.headers["Authorization"])
            self.send_error(403)

    words = "seed=1,2", "games=2", "hydra.sweep.subdir=${hydra.job.override_dirname}"
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        uri = f"mlflow.uri='http://me:hush@127.0.0.1:{server.server_port}'"
        sweep = farkle_json("match", "-m", *words, uri, *f"hydra/launcher={launcher}".split())
        server.shutdown()
    assert all("Log it later" in " ".join(job["notes"]) for job in sweep["jobs"])
    assert len(sent) >= 3 and set(sent) == {f"Basic {base64.b64encode(b'me:hush').decode()}"}
    assert [path for path, content in snapshot(".").items() if b"hush" in content or "hush" in str(path)] == []


DYING = """
import os

class Bot:
    def choose(self, view):
        os._exit(9)
"""


@pytest.mark.parametrize("launcher", ["joblib hydra.launcher.n_jobs=2", "submitit_local hydra.launcher.timeout_min=9"])
def test_a_job_whose_process_dies_fails_alone(launcher):
    Path("dying.py").write_text(DYING)
    words = [*QUICK, "pool.members=[dying.py:Bot],[greedy],[random]", *f"hydra/launcher={launcher}".split()]
    done = farkle("evolve", "-m", *words, "format=json", code=1)
    sweep = json.loads(done.stdout)
    assert "1 of 3 jobs failed" in done.stderr and "its process died" in sweep["jobs"][0]["error"]
    jobs = Record.read(Path(sweep["output_dir"])).runs()
    assert [each.status for each in jobs] == ["failed", "finished", "finished"]
    assert sorted(run.info.status for run in all_runs(mlflow())) == ["FAILED", "FAILED", "FINISHED", "FINISHED"]
    unbroken = api.run("evolve", *QUICK, "pool.members=[greedy]", track=False)
    assert results(jobs[1].folder) == results(unbroken["output_dir"]) and Path(sweep["report"]).exists()


def test_a_launcher_that_cannot_start_says_why():
    words = "score", "-m", "rules=kcd,basic", "dice=[1]", "hydra/launcher=submitit_slurm"
    assert 'Could not detect "srun"' in farkle(*words, env=os.environ | {"PATH": ""}, code=2).stderr


def test_a_launcher_names_a_failed_job_and_runs_a_command_that_leaves_no_record():
    done = farkle(
        "evolve",
        "-m",
        "+experiment=smoke",
        "rules.target=500",
        "turn_limit=1,999",
        "hydra/launcher=joblib",
        "track=false",
        "format=json",
        code=1,
    )
    assert ["error" in job for job in json.loads(done.stdout)["jobs"]] == [True, False]
    words = "score", "-m", "rules=kcd,basic", "dice=[1,2,3,4,5]"
    assert farkle_json(*words, "hydra/launcher=joblib") == farkle_json(*words)
