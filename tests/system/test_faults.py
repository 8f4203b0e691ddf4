import json
import random
import shutil
import signal
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

from benchmarks import kills
from evolve import api
from tests.support import farkle, farkle_json
from tests.system.support import (
    LONG,
    SMALL,
    alive,
    all_runs,
    end,
    mlflow,
    results,
    started,
    steps,
    wait_for_generation,
    wait_until,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_a_stopped_run_resumes_to_the_unbroken_result(stop, unbroken):
    with started("evolve", *LONG, "workers=1") as process:
        folder = wait_for_generation(process, 4)
        family = process.children(recursive=True)
        assert family
        process.send_signal(stop)
        process.wait()
        if stop == signal.SIGKILL:
            end(psutil.wait_procs(family, timeout=1)[1])
        _, errors = process.communicate()
    assert not (folder / "champion.yaml").exists()
    if stop == signal.SIGKILL:
        assert api.run("runs")["runs"][0]["status"] == "interrupted"
    else:
        assert (process.returncode, alive(family)) == (128 + stop, [])
        assert "Continue with: farkle evolve resume=" in errors
    client = mlflow()
    (run,) = all_runs(client)
    assert run.info.status == "KILLED"

    assert api.run("evolve", resume=folder, workers=0)["run_id"] == run.info.run_id
    assert results(folder) == unbroken
    assert [each.info.status for each in all_runs(client)] == ["FINISHED"]
    assert steps(client, run.info.run_id) == list(range(1, 26))


def killed_before_its_store_was_made(*words, pattern="outputs/evolve/*", database="outputs/mlflow.db"):
    path = Path(database)
    with FileLock(path.with_name(f".{path.name}.lock")), started("evolve", *LONG, "workers=0", *words) as process:
        wait_for_generation(process, 2, pattern)
        end([process, *process.children(recursive=True)])
        process.communicate()
    assert not path.exists()


def test_a_run_that_was_killed_before_it_was_logged_is_logged_where_it_was_meant_to_be():
    killed_before_its_store_was_made("mlflow.uri=sqlite:///own.db", "mlflow.experiment=thesis", database="own.db")
    (listed,) = api.run("runs")["runs"]
    client = mlflow("own.db")
    (run,) = all_runs(client)
    assert (run.info.run_id, run.info.status, listed["status"]) == (listed["run_id"], "KILLED", "interrupted")
    assert client.get_experiment(run.info.experiment_id).name == "thesis"
    assert steps(client, run.info.run_id)[:2] == [1, 2]
    assert not Path("outputs/mlflow.db").exists()


def test_a_sweep_that_was_killed_before_it_was_logged_keeps_its_jobs():
    killed_before_its_store_was_made("-m", "rules.target=1000,2000", pattern="outputs/evolve/*/1_*")
    sweep, killed, waiting = api.run("runs")["runs"]
    assert (killed["sweep_id"], waiting["sweep_id"], waiting["status"]) == (sweep["run_id"], sweep["run_id"], "waiting")
    assert {
        each.info.run_id: (each.info.status, each.data.tags.get("mlflow.parentRunId")) for each in all_runs(mlflow())
    } == {sweep["run_id"]: ("KILLED", None), killed["run_id"]: ("KILLED", sweep["run_id"])}


def test_a_killed_run_that_was_not_tracked_stays_out_of_the_store():
    killed_before_its_store_was_made("track=false")
    assert [each["status"] for each in api.run("runs")["runs"]] == ["interrupted"]
    assert not Path("outputs/mlflow.db").exists()


def test_a_stopped_sweep_resumes_and_skips_its_finished_jobs(unbroken):
    words = [each for each in LONG if each != "seed=1"]
    with started("evolve", "-m", *words, "seed=2,1,3", "workers=0") as process:
        second = wait_for_generation(process, 3, "outputs/evolve/*/2_*")
        process.terminate()
        process.communicate()
    first = second.with_name("1_seed-2") / "champion.yaml"
    written = first.stat().st_mtime_ns
    assert sorted(each.info.status for each in all_runs(mlflow())) == ["FINISHED", "KILLED", "KILLED"]
    sweep = api.run("evolve", resume="latest", workers=0)
    assert ([job["seed"] for job in sweep["jobs"]], first.stat().st_mtime_ns) == ([2, 1, 3], written)
    assert results(second) == unbroken
    assert [each.info.status for each in all_runs(mlflow())] == ["FINISHED"] * 4


def test_a_sweep_names_every_failed_job_and_finishes_the_others():
    done = farkle("evolve", "-m", *SMALL, "workers=0", "turn_limit=1,1000,2", code=1)
    assert "job 1 (turn_limit=1)" in done.stderr
    assert "job 3 (turn_limit=2)" in done.stderr
    statuses = {each.data.params.get("turn_limit"): each.info.status for each in all_runs(mlflow())}
    assert statuses == {"1": "FAILED", "1000": "FINISHED", "2": "FAILED", None: "FAILED"}
    exported = api.run("export", sweep="latest")
    assert (len(exported["files"]), len(exported["notes"])) == (1, 2)


def test_commands_started_at_once_in_a_new_folder_all_succeed():
    commands = [["evolve", *SMALL, "workers=1"], ["evolve", *SMALL, "workers=1"], ["match", "track=true", "games=100"]]
    with ExitStack() as stack:
        processes = [stack.enter_context(started(*words, "format=json")) for words in commands]
        outputs = [json.loads(each.communicate()[0]) for each in processes]
    assert [each["notes"] for each in outputs] == [[], [], []]
    assert {each.info.run_id: each.info.status for each in all_runs(mlflow())} == {
        each["run_id"]: "FINISHED" for each in outputs
    }


def test_a_store_that_fails_in_mid_run_loses_nothing(unbroken):
    with started("evolve", *LONG, "workers=0") as process:
        folder = wait_for_generation(process, 2)
        process.suspend()
        database = Path("outputs/mlflow.db")
        wait_until(lambda: database.exists() and all_runs(mlflow()), "the run in MLflow")  # the sidecar goes on
        database.write_bytes(b"no database any more" * 1000)
        process.resume()
        _, errors = process.communicate()
    assert process.returncode == 0
    assert "Log it later with: farkle log run=outputs/evolve/" in errors
    assert results(folder) == unbroken

    (logged,) = farkle_json("log", f"run={folder}", "mlflow.uri=sqlite:///new.db")["runs"]
    client = mlflow("new.db")
    assert client.get_run(logged["run_id"]).info.status == "FINISHED"
    assert steps(client, logged["run_id"]) == list(range(1, 26))
    assert "champion.yaml" in [each.path for each in client.list_artifacts(logged["run_id"])]


@pytest.mark.parametrize("command", kills.LINES)
def test_kills_at_seeded_moments_end_as_the_unbroken_run_does(command):
    seconds, expected = kills.unbroken(command)
    for moment in (random.Random(command).uniform(0.2, 0.9) * seconds, None):
        shutil.rmtree("outputs")
        assert kills.killed_and_resumed(command, moment or 0, moment is None, expected)[1] == []


@pytest.mark.parametrize(
    ("words", "files", "metric", "logged"),
    [
        ("objective=[win_share,farkle_rate]", ["front.csv", "front/front-01.yaml"], "hypervolume", range(1, 13)),
        (
            "pool=self pool.members=[] self_play.every=3 self_play.tolerance=0 genome=expert",
            ["mix.yaml", "rounds.csv", "payoffs.csv"],
            "self_play/gain",
            range(3, 13, 3),
        ),
    ],
    ids=["trade-off", "self-play"],
)
def test_each_kind_of_search_resumes_from_a_kill_to_the_unbroken_result(words, files, metric, logged):
    words = [*LONG, "generations=12", *words.split()]
    with started("evolve", *words, "workers=0") as process:
        folder = wait_for_generation(process, 4)
        end([*process.children(recursive=True), process])
        process.communicate()
    assert not (folder / "champion.yaml").exists()
    resumed = api.run("evolve", resume=folder, workers=2)
    whole = Path(api.run("evolve", *words, workers=0, track=False)["output_dir"])
    assert results(folder) == results(whole)
    assert [(folder / name).read_bytes() for name in files] == [(whole / name).read_bytes() for name in files]
    assert steps(mlflow(), resumed["run_id"], metric) == list(logged)
