"""The main job, through the real command, Ray and an MLflow store."""

import json
import shutil
from pathlib import Path

import pytest

from evolve import api
from evolve.files.persona_file import read_player
from tests.support import TINY, farkle, farkle_json, read_csv
from tests.system.support import mlflow, steps

pytestmark = pytest.mark.slow


def test_from_a_sweep_to_a_tournament_of_its_champions():
    # Files of the user's own must not shadow ours in a worker.
    Path("engine.py").write_text("raise SystemExit('shadowed')")
    sweep = farkle_json("evolve", "-m", "rules.target=2000,5000,10000", *TINY)
    assert Path(sweep["report"]).exists()
    assert len({job["seed"] for job in sweep["jobs"]}) == 1

    client = mlflow()
    for job, target in zip(sweep["jobs"], (2000, 5000, 10000), strict=True):
        run = client.get_run(job["run_id"])
        assert (run.info.status, run.data.tags["mlflow.parentRunId"]) == ("FINISHED", sweep["sweep_id"])
        assert f"rules.target={target}" in run.info.run_name
        assert (run.data.params["rules.target"], run.data.params["seed"]) == (str(target), str(job["seed"]))
        assert run.data.tags["code_version"]
        assert (
            run.data.metrics["exact_win_share"] == job["exact_win_share"] == pytest.approx(job["win_share"], abs=0.06)
        )
        assert steps(client, job["run_id"]) == steps(client, job["run_id"], "best/threshold") == [1, 2, 3]
        stored = Path(client.download_artifacts(job["run_id"], ""))
        for name in ("config.yaml", "champion.yaml", "generations.csv", "population.csv", "convergence.png"):
            assert (stored / name).read_bytes() == Path(job["output_dir"], name).read_bytes()
        assert len(read_csv(stored / "population.csv")) == 3 * 6
        table = json.loads((stored / "best_strategies.table.json").read_text())
        for row in (dict(zip(table["columns"], row, strict=True)) for row in table["data"]):
            assert read_player(stored / row["file"]).persona.threshold == row["threshold"]

    assert [each["status"] for each in farkle_json("runs")["runs"]] == ["finished"] * 4
    farkle("export", "sweep=latest", "out=champs")
    assert {path.name for path in Path("champs").iterdir()} == {f"target-{n}.yaml" for n in (2000, 5000, 10000)}
    match = farkle("match", "p1=champs/target-5000.yaml", "p2=greedy", "seats=swap", "games=1000000")
    assert "Taken from target-5000, since none were given: rules." in match.stderr
    assert "rules default, target 5000," in match.stdout
    other = farkle("match", "p1=champs/target-5000.yaml", "rules=default", "games=10")
    assert "evolved for other rules: target 5000 (now 10000)" in other.stderr
    assert "1,000,000 games" in match.stdout
    standings = farkle_json("tournament", "pool.add=[champs]", "games=2000")["standings"]
    assert len(standings) == 11
    assert standings[-1]["name"] == "random"

    # The store alone is enough to export from.
    shutil.rmtree("outputs/evolve")
    api.run("export", sweep="latest", out="again")
    assert Path("again/target-2000.yaml").read_text() == Path("champs/target-2000.yaml").read_text()
