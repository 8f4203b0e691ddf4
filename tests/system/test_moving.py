"""A study does not depend on where it lies, and nothing outside it is touched."""

import json
import re
import shlex
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from evolve import api
from evolve.cli.main import dispatch
from evolve.runs.record import Record
from evolve.runtime.store import artifacts, connect
from tests.support import FARKLE, ROOT
from tests.system.support import QUICK, all_runs, mlflow, snapshot, steps, without_privileges

pytestmark = pytest.mark.slow
BOT = "class Timid:\n    def choose(self, view):\n        return view.keeps[0], True\n"


@pytest.fixture(params=["released", "new"])
def study(request, monkeypatch):
    """A sweep, and a run in a chosen folder that plays a class. The released one lacks only its figures."""
    if request.param == "released":
        with tarfile.open(ROOT / "tests" / "samples" / "v1" / "study.tar.xz") as archive:
            archive.extractall(filter="data")
    else:
        Path("thesis").mkdir()
        with monkeypatch.context() as inside:
            inside.chdir("thesis")
            Path("bot.py").write_text(BOT)
            api.sweep("evolve", *QUICK, "rules.target=500,1000")
            api.run("evolve", *QUICK, "hydra.run.dir=runs/mine", "pool.add=[bot.py:Timid]")
    return Path("thesis").absolute()


def assert_whole(folder):
    listed = api.run("runs")
    assert ([each["status"] for each in listed["runs"]], listed["notes"]) == (["finished"] * 4, [])
    client = mlflow()
    assert len(all_runs(client)) == 4
    for run in all_runs(client):
        assert run.info.artifact_uri.startswith(folder.as_uri())
        assert Path(run.data.tags["folder"]).is_relative_to(folder)
        assert {"run.json", "sweep.json"} & {each.path for each in artifacts(client, run).list_artifacts()}
        assert "Repeat it with" in run.data.tags["mlflow.note.content"]


def test_a_renamed_study_is_whole_and_its_old_folder_is_not_made_again(study, monkeypatch):
    monkeypatch.chdir(renamed := study.rename(study.with_name("práce 2%")))
    assert_whole(renamed)
    again = api.run("evolve", resume="latest", trust_code=True)
    assert (Path(again["champion"]).exists(), Path(again["output_dir"])) == (True, renamed / "runs" / "mine")
    assert api.run("evolve", resume="latest", trust_code=True, generations=3)["notes"] == []
    assert api.run("match", games=2, track=True)["notes"] == []
    assert not study.exists()


def test_resuming_in_a_copy_leaves_the_original_as_it_was(study, monkeypatch):
    copy = shutil.copytree(study, study.with_name("copy"))
    (study / "bot.py").write_text("raise SystemExit('the original')")
    before = snapshot(study)
    monkeypatch.chdir(copy)
    longer = api.run("evolve", resume="latest", trust_code=True, generations=3)
    assert steps(mlflow(), longer["run_id"]) == [1, 2, 3]
    (sweep,) = copy.glob("outputs/evolve/*/sweep.json")
    monkeypatch.chdir(study)  # even from the original's folder
    jobs = api.run("evolve", resume=sweep.parent, generations=4)["jobs"]
    assert snapshot(study) == before
    monkeypatch.chdir(copy)
    assert steps(mlflow(), jobs[1]["run_id"]) == [1, 2, 3, 4]
    assert_whole(copy)


def test_resuming_a_copy_of_a_sweep_does_not_log_over_the_original():
    first = api.sweep("evolve", *QUICK, "rules.target=500,1000", "hydra.sweep.dir=study")
    longer = api.run("evolve", resume=shutil.copytree("study", "study2"), generations=3)
    assert len(api.run("runs")["runs"]) == len(all_runs(mlflow())) == 6
    for result, generations in ((first, [1, 2]), (longer, [1, 2, 3])):
        job, sweep = (Record.read(Path(each["output_dir"])).mlflow["run_id"] for each in (result["jobs"][1], result))
        assert steps(mlflow(), job) == generations
        assert mlflow().get_run(job).data.tags["mlflow.parentRunId"] == sweep


@pytest.mark.parametrize("words", [[], ["-m", "rules.target=500,1000"]])
def test_the_next_step_that_is_printed_finds_a_run_in_other_outputs(words, capsys):
    assert dispatch(["evolve", *QUICK, *words, "outputs=my study", "track=false"]) == 0
    assert dispatch(shlex.split(re.search(r"farkle (export .*)", capsys.readouterr().out)[1])) == 0
    assert not Path("outputs").exists()


def test_a_read_only_study_can_be_read_after_a_move_and_shows_a_killed_run(study):
    moved = study.rename(study.with_name("from a colleague"))
    record = moved / "runs" / "mine" / "run.json"
    record.write_text(record.read_text().replace('"status": "finished"', '"status": "running"'))
    shutil.rmtree(next(moved.glob("outputs/evolve/*/sweep.json")).parent)
    subprocess.run(["chmod", "-R", "a-w", moved], check=True)
    before = snapshot(moved)

    def farkle(*words):
        done = subprocess.run(
            [*without_privileges(), FARKLE, *words, "format=json"], cwd=moved, stdout=subprocess.PIPE, check=True
        )
        return json.loads(done.stdout)

    try:
        listed = farkle("runs")
        assert ([each["status"] for each in listed["runs"]], listed["notes"]) == (
            ["interrupted", *["finished"] * 3],
            [],
        )
        assert len(farkle("export", "sweep=latest", f"out={Path('champs').absolute()}")["files"]) == 2
        assert snapshot(moved) == before
    finally:
        subprocess.run(["chmod", "-R", "u+w", moved], check=True)


def test_an_artifact_location_of_the_users_own_is_left_alone(monkeypatch):
    own = Path("elsewhere/mlflow-artifacts").absolute().as_uri()
    connect(f"sqlite:///{Path('thesis/outputs/mlflow.db').absolute()}").create_experiment("mine", own)
    api.run("match", "mlflow.experiment=mine", games=2, track=True, outputs="thesis/outputs")
    monkeypatch.chdir(Path("thesis").rename("renamed"))
    api.run("match", "mlflow.experiment=mine", games=2, track=True)
    assert [run.info.artifact_uri.rsplit("/", 2)[0] for run in all_runs(mlflow())] == [own] * 2


def test_a_link_of_version_2_is_relative():
    shutil.copytree(ROOT / "tests/samples/v1/checkpoint-ga", "runs/mine")
    Path("outputs/evolve/old").mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/v2/link.json", "outputs/evolve/old")
    assert [each["output_dir"] for each in api.run("runs")["runs"]] == [str(Path("runs/mine").absolute())]
