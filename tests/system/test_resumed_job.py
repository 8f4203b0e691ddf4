"""A sweep follows a job of it that is resumed by itself, and ranks its jobs by one figure."""

import html
import json
import shlex
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.browsing import VIEW
from evolve.runs.record import Record
from tests.support import read_csv
from tests.system.support import QUICK, mlflow

pytestmark = pytest.mark.slow


def test_the_report_the_page_in_mlflow_and_the_commands_follow():
    sweep = api.sweep("evolve", *QUICK, "generations=1", "seed=1,2")
    old, other = sweep["jobs"]
    new = api.run("evolve", resume=old["output_dir"], generations=12)
    assert new["genes"] != old["genes"]

    rows = read_csv(Path(sweep["report"]).with_name("results.csv"))
    exact = [float(row["value"]) for row in rows if row["quantity"] == "exact win share"]
    assert exact == pytest.approx([new["exact_win_share"], other["exact_win_share"]])
    client = mlflow()
    run = client.get_run(sweep["sweep_id"])
    assert (run.info.status, run.data.metrics["win_share/seed-1"]) == ("FINISHED", new["exact_win_share"])
    page = Path(sweep["report"]).read_text(encoding="utf-8")
    assert next(Path("outputs/mlflow-artifacts").rglob("report.html")).read_text(encoding="utf-8") == page

    table, commands = run.data.tags["mlflow.note.content"].split("Repeat it with:\n\n")
    assert f"win share {new['exact_win_share']:.2%}" in table
    for command, job in zip(commands.splitlines(), (new, other), strict=True):
        assert command.strip() in html.unescape(page)
        assert api.run(*shlex.split(command)[1:], track=False)["genes"] == job["genes"]


def test_mlflow_ranks_by_the_exact_share_where_the_sampled_one_misleads():
    sweep = api.sweep("evolve", *QUICK, "fresh_games=20", "seed=1,2,3,4")
    exact, sampled = (sorted(sweep["jobs"], key=lambda job: -job[key]) for key in ("exact_win_share", "win_share"))
    assert exact[0] is not sampled[0]
    client = mlflow()
    experiment = client.get_experiment_by_name("farkle-evolve")
    view = json.loads(experiment.tags[VIEW + sweep["sweep_id"]])
    order = f"{view['orderByKey']} {'ASC' if view['orderByAsc'] else 'DESC'}"
    shown = client.search_runs([experiment.experiment_id], view["searchFilter"], order_by=[order])
    assert [each.info.run_id for each in shown] == [job["run_id"] for job in exact]


def test_a_sweep_has_finished_once_its_last_job_has():
    sweep = api.sweep("evolve", *QUICK, "generations=1,2", track=False)
    for folder in (sweep["output_dir"], *(job["output_dir"] for job in sweep["jobs"])):
        (record := Record.read(Path(folder))).has_ended_as("interrupted")
        record.save()
    for job, status in zip(sweep["jobs"], ("interrupted", "finished"), strict=True):
        api.run("evolve", resume=job["output_dir"])
        assert Record.read(Path(sweep["output_dir"])).status == status
    with pytest.raises(api.UserError, match="generations=5 cannot change on resuming; the run has 2"):
        api.run("evolve", resume=job["output_dir"], generations=5)
