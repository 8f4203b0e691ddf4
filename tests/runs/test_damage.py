"""Damage is named, never makes things worse, and never lets another run stand in."""

import errno
import json
import re
import shutil
from pathlib import Path

import pytest

from evolve import api
from evolve.files import write
from evolve.runs.record import take_lock
from tests.system.support import QUICK, snapshot

UNTRACKED = [*QUICK, "track=false"]


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def edited(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("history.jsonl", cut),
        ("history.jsonl", Path.unlink),
        ("history.jsonl", lambda path: path.write_text("{}\n{}\n")),
        ("checkpoint.json", cut),
        ("checkpoint.json", Path.unlink),
    ],
)
def test_a_damaged_journal_is_refused_before_any_file_changes(name, damage):
    folder = Path(api.run("evolve", *UNTRACKED)["output_dir"])
    damage(folder / name)
    before = snapshot("outputs")
    with pytest.raises(api.UserError, match=f"{name}.* Its result is intact.* farkle evolve "):
        api.run("evolve", resume="latest", generations=4)
    assert snapshot("outputs") == before
    assert api.run("export", out="kept.yaml")["notes"] == []


def test_a_history_that_lost_only_its_last_line_ending_goes_on():
    history = Path(api.run("evolve", *UNTRACKED)["output_dir"], "history.jsonl")
    history.write_bytes(history.read_bytes().rstrip())
    api.run("evolve", resume="latest", generations=4)
    assert (
        history.read_bytes()
        == Path(api.run("evolve", *UNTRACKED, generations=4)["output_dir"], history.name).read_bytes()
    )


@pytest.mark.parametrize("name", ["population.csv", "checkpoint.json", "champion.yaml"])
def test_a_full_disk_during_a_longer_search_names_the_file_and_keeps_the_champion(name, monkeypatch):
    first = api.run("evolve", *UNTRACKED)
    champion, rows = Path(first["champion"]).read_text(), Path(first["output_dir"], "population.csv").read_bytes()
    replace = write._replace

    def full(new, path):
        if path.name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(new, path)

    with monkeypatch.context() as patched, pytest.raises(OSError, match=name):
        patched.setattr(write, "_replace", full)
        api.run("evolve", resume="latest", generations=4)
    assert "earlier champion" in api.run("export", out="kept.yaml")["notes"][0]
    assert Path(first["champion"]).read_text() == champion
    assert Path(first["output_dir"], "population.csv").read_bytes().startswith(rows)
    assert api.run("evolve", resume="latest")["generations"] == 4


@pytest.mark.parametrize(("held", "resumed"), [(".", "."), ("2_seed-2", "."), (".", "1_seed-1")])
def test_a_second_resume_of_a_running_sweep_changes_nothing(held, resumed):
    folder = Path(api.sweep("evolve", *UNTRACKED, "seed=1,2")["output_dir"])
    before, lock = snapshot("outputs"), take_lock(folder / held)
    with pytest.raises(api.UserError, match="still running"):
        api.run("evolve", resume=folder / resumed, generations=4)
    lock.release()
    assert snapshot("outputs") == before
    assert api.run("evolve", resume=folder / "1_seed-1", generations=3)["generations"] == 3


@pytest.mark.parametrize(
    "damage", [cut, Path.unlink, lambda path: edited(path, created="never"), lambda path: edited(path, settings=[])]
)
@pytest.mark.parametrize("launch", [api.run, api.sweep])
def test_latest_never_means_an_older_run(launch, damage):
    older, newest = (Path(launch("match", games=2, track=False)["output_dir"]) for _ in range(2))
    damage(next(newest.glob("*.json")))
    for command, words in [("match", "resume=latest"), ("report", "runs=latest"), ("log", "run=latest")]:
        with pytest.raises(api.UserError, match=f"{newest.name}.*Restore it"):
            api.run(command, words)
    listed = api.run("runs")
    assert (listed["runs"][0]["status"], newest.name in listed["notes"][0]) == ("damaged", True)
    assert api.run("match", resume=older)["output_dir"] == str(older)


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: cut(folder / "run.json")])
def test_a_sweep_does_not_finish_without_one_of_its_jobs(damage):
    api.run("evolve", *UNTRACKED)
    damage(lost := Path(api.sweep("evolve", *UNTRACKED, "seed=1,2")["jobs"][1]["output_dir"]))
    again = api.run("evolve", resume="latest")
    assert [str(lost) in job.get("error", "") for job in again["jobs"]] == [False, True]
    assert lost.name in Path(again["report"]).read_text(encoding="utf-8")
    assert [each["status"] for each in api.run("runs")["runs"]] == ["failed", "finished", "damaged", "finished"]
    exported = api.run("export", sweep="latest")
    assert (len(exported["files"]), lost.name in exported["notes"][0]) == (1, True)
    with pytest.raises(api.UserError, match=lost.name):
        api.run("export", run="latest")


def test_a_folder_that_was_deleted_and_run_again_is_one_run():
    api.run("evolve", *UNTRACKED, "hydra.run.dir=mine")
    shutil.rmtree("mine")
    run_id = api.run("evolve", *UNTRACKED, "hydra.run.dir=mine")["run_id"]
    assert api.run("export", run=run_id)["files"][0]["run_id"] == run_id
    assert len(api.run("runs")["runs"]) == 1


def test_a_renamed_folder_of_the_users_choice_is_missed_until_it_is_named():
    api.run("evolve", *UNTRACKED)
    run_id = api.run("evolve", *UNTRACKED, "hydra.run.dir=mine")["run_id"]
    Path("mine").rename("final")
    with pytest.raises(api.UserError, match="mine was moved or deleted") as refusal:
        api.run("export")
    shutil.rmtree(re.search(r"or delete (\S+)\.", str(refusal.value))[1])
    api.run("evolve", resume="final")
    assert api.run("export")["files"][0]["run_id"] == run_id


@pytest.mark.parametrize("name", ["{} copy", "outputs/evolve/backup", "backup"])
def test_a_copy_beside_its_original_gets_an_id_of_its_own(name):
    first = api.run("evolve", *UNTRACKED)
    copy = shutil.copytree(first["output_dir"], name.format(first["output_dir"]))
    longer = api.run("evolve", resume=copy, generations=3)
    assert longer["run_id"] != first["run_id"]
    for result in (first, longer):
        exported = Path(api.run("export", run=result["run_id"][:8])["path"])
        assert f"generations: {result['generations']}" in exported.read_text()


def test_a_file_is_replaced_once_its_reader_lets_go(monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 3, Path.replace

    def as_on_windows(new, path):
        if refusals:
            raise refusals.pop()
        replace(new, path)

    monkeypatch.setattr(write, "_BUSY_SECONDS", 60)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert (write.write_text(Path("a.txt"), "new").read_text(), refusals) == ("new", [])


@pytest.mark.parametrize("words", [["evolve", *UNTRACKED], ["tournament", "games=10", "pool.members=[greedy,risky]"]])
def test_dollar_signs_in_a_name_are_drawn_as_text(words):
    result = api.run(*words, "rules.name=$5_$10")
    assert (result["notes"], len(list(Path(result["output_dir"]).glob("*.svg")))) == ([], 1)


class Obstacle(api.Watcher):
    """Puts a folder where each figure belongs."""

    def progress(self, task, done, detail=""):
        for folder in Path("outputs").glob("*/*/"):
            for name in ("convergence.png", "matrix.png", "effects.png"):
                (folder / name).mkdir(exist_ok=True)


@pytest.mark.parametrize(
    "words",
    [
        ["evolve", *UNTRACKED],
        ["tournament", "games=10", "pool.members=[greedy,risky]"],
        [
            "balance",
            "challenge=false",
            "budget.rounds=1",
            "population=5",
            "games=10",
            "fresh_games=10",
            "top=1",
            "finalists=1",
            "effects=0",
            "track=false",
        ],
    ],
)
def test_no_figure_fails_a_finished_run(words):
    assert "A figure could not be drawn" in api.run(*words, watcher=Obstacle())["notes"][-1]
    assert api.run("runs")["runs"][0]["status"] == "finished"
