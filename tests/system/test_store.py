"""What a real MLflow store shows, and what is read from it."""

import itertools
import json
import os
import shutil
import signal
import socket
from pathlib import Path

import pytest

from evolve import api
from evolve.commands.ui import opening_view
from evolve.lab.running import default_settings
from evolve.runs.browsing import colour
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.timing import Timing
from evolve.runtime import store
from tests.support import ROOT, farkle
from tests.system.support import LONG, QUICK, all_runs, mlflow, started, steps, wait_for_generation

pytestmark = pytest.mark.slow


def test_each_job_can_be_told_apart_and_has_its_own_times():
    sweep = api.sweep("evolve", *QUICK, "rules.target=1000,10000", "seed=1,2", generations=6)
    client = mlflow()
    runs = [client.get_run(job["run_id"]) for job in sweep["jobs"]]
    assert len({run.info.run_name[:14] for run in runs}) == len({run.data.tags["mlflow.runColor"] for run in runs}) == 4
    assert all(one.info.end_time <= two.info.start_time for one, two in itertools.pairwise(runs))
    for job in sweep["jobs"]:
        curves = [client.get_metric_history(job["run_id"], f"Fitness/{name}") for name in ("best", "mean", "worst")]
        assert all(
            best.value + 1e-12 >= mean.value >= worst.value - 1e-12 for best, mean, worst in zip(*curves, strict=True)
        )
        stamps = [each.timestamp for each in sorted(curves[0], key=lambda each: each.step)]
        assert stamps == sorted(set(stamps)) and len(stamps) == 6
        assert steps(client, job["run_id"], "win_share") == [0]
    words, command = runs[3].data.tags["mlflow.note.content"].split("\n\nRepeat it with:\n\n    farkle ")
    assert f"banks at {sweep['jobs'][3]['genes']['threshold']} points" in words or "first throw" in words
    assert api.run(*command.replace("'", "").split(), track=False)["genes"] == sweep["jobs"][3]["genes"]
    own = client.get_run(sweep["sweep_id"]).data
    assert own.metrics["win_share/target-10000_seed-2"] == sweep["jobs"][3]["exact_win_share"]
    assert all(job["run_id"] in own.tags["mlflow.note.content"] for job in sweep["jobs"])


def test_two_sweeps_differ_in_colour_also_if_an_earlier_version_logged_them():
    sweeps = [api.sweep("evolve", *QUICK, f"seed={seeds}") for seeds in ("1,2", "3,4")]
    client, jobs = mlflow(), [job["run_id"] for sweep in sweeps for job in sweep["jobs"]]

    def tags(key):
        return [client.get_run(job).data.tags.get(key) for job in jobs]

    assert len(set(tags("mlflow.runColor"))) == 4
    genes = tags("genes")
    for job, own in zip(jobs, (colour(0), colour(1), colour(0), "#123456"), strict=True):
        client.set_tag(job, "mlflow.runColor", own)
        for key in ("genes", "mlflow.runColor.number"):
            client.delete_tag(job, key)
    shutil.rmtree(sweeps[1]["output_dir"])
    opening_view(Catalog(default_settings("ui", Path("outputs").absolute())))
    assert len(set(tags("mlflow.runColor"))) == 4 and tags("mlflow.runColor")[3] == "#123456"  # the user's choice
    assert tags("genes") == genes and all(each.startswith("threshold ") for each in genes)


def test_a_longer_search_shows_its_new_result_without_the_pause_and_keeps_the_users_note():
    first = api.run("evolve", *QUICK)
    client, timing = mlflow(), Path(first["output_dir"], "timing.jsonl")
    client.set_tag(first["run_id"], "mlflow.note.content", "my own words")
    lines = [json.loads(line) for line in timing.read_text().splitlines()]
    timing.write_text("".join(json.dumps(line | {"time": line["time"] - 10**9}) + "\n" for line in lines))
    longer = api.run("evolve", resume="latest", generations=9)
    run = client.get_run(first["run_id"])
    assert (run.data.metrics["win_share"], run.data.tags["mlflow.note.content"]) == (
        longer["win_share"],
        "my own words",
    )
    assert lines[-1]["time"] - lines[0]["time"] < run.info.end_time - run.info.start_time < 10**8


def test_the_sample_of_a_timing_file_leaves_out_its_pause():
    folder = shutil.copytree(ROOT / "tests/samples/v1/checkpoint-ga", Path("old"))
    shutil.copy(ROOT / "tests/samples/v1/timing.jsonl", folder)
    timing = Timing(Record.read(folder))
    assert (timing.worked, timing.of_generation(2, 2) - timing.start) == (900, 60_400)


@pytest.mark.parametrize("mend", [["runs"], ["evolve", "resume=latest"]])
def test_a_run_that_was_killed_in_its_last_sync_is_mended(mend):
    run_id = api.run("evolve", *QUICK)["run_id"]
    client = mlflow()
    client.update_run(run_id, "RUNNING")
    champion = next(Path("outputs/mlflow-artifacts").rglob("champion.yaml"))
    champion.unlink()
    api.run(*mend)
    assert (client.get_run(run_id).info.status, champion.exists()) == ("FINISHED", True)


def test_a_run_that_was_killed_before_it_had_noted_its_id_is_not_logged_twice():
    folder = shutil.copytree(ROOT / "tests/samples/v1/checkpoint-ga", Path("outputs/evolve/old"))
    client = mlflow()
    orphan = client.create_run("0", tags={"id": Record.read(folder).id, "code_version": "0"})
    assert api.run("evolve", resume="latest", workers=0, track=True)["run_id"] == orphan.info.run_id
    assert [each.info.status for each in all_runs(client)] == ["FINISHED"]


@pytest.mark.parametrize(("page", "count"), [(2, 5), pytest.param(store.PAGE, store.PAGE + 5, marks=pytest.mark.full)])
def test_every_page_of_runs_and_of_experiments_is_listed(page, count, monkeypatch):
    monkeypatch.setattr(store, "PAGE", page)
    record = json.loads(
        Path(api.run("match", games=2, track=False, outputs="other")["output_dir"], "run.json").read_text()
    )
    client = mlflow()
    root = store.artifact_root(Path("outputs/mlflow.db").absolute())
    experiments = [client.create_experiment(f"study {number}", root) for number in range(count)]
    for number, experiment in enumerate([*experiments, *experiments[:1] * count]):
        run = client.create_run(experiment, tags={"id": f"{number:032}", "kind": "run", "code_version": "0"})
        client.log_dict(run.info.run_id, record | {"id": f"{number:032}"}, "run.json")
    assert len({each["run_id"] for each in api.run("runs", limit=None)["runs"]}) == 2 * count
    assert len(list(store.search_runs(client, ""))) == 2 * count  # as a server is read


def test_a_champion_is_played_from_its_run_and_from_the_registry():
    run = api.run("evolve", *QUICK, track=False)
    first, second = (api.run("export", register="thesis", **more)["model"] for more in ({}, {"generation": 1}))
    assert (first, second) == ("models:/thesis/1", "models:/thesis/2")
    logged = all_runs(mlflow())[0].info.run_id
    mlflow().set_registered_model_alias("thesis", "best", "1")
    told = api.run("play", p1=run["champion"], seed=1)["throws"]
    for player in (
        first,
        "models:/thesis@best",
        f"runs:/{logged}/champion.yaml",
        f"runs:/{run['run_id'][:8]}/champion.yaml",
    ):
        assert api.run("play", p1=player, seed=1)["throws"] == told
    Path("pool.yaml").write_text("members: [greedy, 'models:/thesis/latest']\n")
    standings = api.run("tournament", "pool=pool.yaml", f"pool.add=[{first}]", games=10)["standings"]
    assert {each["name"] for each in standings} == {"greedy", "thesis-v1", "thesis-v2"}

    mlflow().log_text(logged, "kind: !!python/object/apply:os.getcwd []\n", "odd.yaml")
    mlflow().create_model_version("thesis", str(Path(run["champion"])))
    refused = {
        f"runs:/{logged}/odd.yaml": "data only",
        f"runs:/{logged}/none.yaml": "has no file none.yaml",
        f"runs:/{logged}/../../x.yaml": "write runs:/<id>/champion.yaml",
        "runs:/ffffffff/champion.yaml": "0 runs",
        "models:/thesis/3": "no persona file of a run",
        "models:/thesis/9": "not found",
        "models:/thesis": "write models:/<name>/<version>",
    }
    for player, message in refused.items():
        with pytest.raises(api.UserError, match=message):
            api.run("card", persona=player)


def test_a_server_that_never_answers_holds_up_neither_a_run_nor_an_interrupt():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        uri = f"mlflow.uri=http://127.0.0.1:{silent.getsockname()[1]}"
        done = farkle("evolve", "-m", *QUICK, "seed=1,2", uri, "format=json")
        assert (done.stderr.count("MLflow"), done.stderr.count("Log it later with: farkle log run=")) == (1, 1)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):  # it was tried once, not for each job and sync
            silent.accept()

        patient = {"MLFLOW_HTTP_REQUEST_TIMEOUT": "10000"}
        with started("evolve", *LONG, "workers=0", "outputs=stopped", uri, env=os.environ | patient) as process:
            folder = wait_for_generation(process, 2, "stopped/evolve/*")
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=300)
        assert (process.returncode, Record.read(folder).status) == (130, "interrupted")

    assert len(api.run("log", "mlflow.uri=sqlite:///later.db")["runs"]) == 3
    client = mlflow("later.db")
    assert [each.info.status for each in all_runs(client)] == ["FINISHED"] * 3
    assert [steps(client, each.info.run_id) for each in all_runs(client) if each.data.tags["kind"] == "run"] == [
        [1, 2]
    ] * 2
