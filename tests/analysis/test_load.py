"""`api.load`: past runs as DataFrames."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from evolve import api
from evolve.output.csv_file import write_csv
from tests.support import ROOT, TINY

QUICK = [*TINY, "workers=0", "rules.target=500"]
FRAMES = ("runs", "generations", "population", "opponents")
PATHS = ["output_dir", "champion"]


def test_a_sweep_has_its_settings_in_every_row_and_reads_the_same_from_the_store():
    sweep = api.sweep("evolve", *TINY, "workers=0", "rules.target=500,1000", "algorithm.sigma=0.125,0.25", seed=7)
    jobs, loaded = sweep["jobs"], api.load()
    assert list(loaded.runs["run_id"]) == [job["run_id"] for job in jobs]
    assert list(loaded.runs["win_share"]) == [job["win_share"] for job in jobs]
    assert list(loaded.runs["genes.threshold"]) == [job["genes"]["threshold"] for job in jobs]
    assert list(loaded.opponents["win_share"]) == [each["win_share"] for job in jobs for each in job["opponents"]]
    for name, rows in zip(FRAMES, (1, 3, 18, 2), strict=True):
        settings = getattr(loaded, name).iloc[:, 1:4]
        assert list(settings.dtypes) == [int, float, int]
        assert list(settings) == ["rules.target", "algorithm.sigma", "seed"]
        assert settings.value_counts().to_dict() == {(t, s, 7): rows for t in (500, 1000) for s in (0.125, 0.25)}

    champions = [Path(each).read_bytes() for each in loaded.runs["champion"]]
    shutil.rmtree("outputs/evolve")
    stored = api.load(sweep["sweep_id"][:8])
    for name in FRAMES:
        frames = (getattr(each, name).drop(columns=PATHS, errors="ignore") for each in (loaded, stored))
        pd.testing.assert_frame_equal(*frames)
    assert [Path(each).read_bytes() for each in stored.runs["champion"]] == champions


def test_both_csv_dialects_give_the_same_numbers_and_names_stay_text():
    words = [*QUICK, "pool.members=[{player:greedy,label:NA},{player:risky,label:'007'}]", "rules.name='=a;b'"]
    words.remove("pool.members=[greedy,random]")
    runs = [api.run("evolve", *words, csv=csv, seed=1, track=False) for csv in ("comma", "semicolon")]
    comma, semicolon = (api.load(Path(each["output_dir"])) for each in runs)
    pd.testing.assert_frame_equal(comma.population.iloc[:, 1:], semicolon.population.iloc[:, 1:])
    assert semicolon.generations["fitness_best"].between(0.01, 1).all()
    assert set(semicolon.generations["rules"]) == {"=a;b"}
    assert list(semicolon.opponents["name"]) == ["NA", "007"]


def test_a_swept_setting_keeps_its_name_beside_a_result_of_the_same_name():
    words = [each for each in QUICK if not each.startswith("games=")]
    jobs = api.sweep("evolve", *words, "games=20,40", track=False, outputs="elsewhere")["jobs"]
    runs = api.load(outputs="elsewhere").runs
    assert (list(runs["games"]), list(runs["games_result"])) == ([20, 40], [job["games"] for job in jobs])


def test_runs_of_every_command_load_together_and_each_counts_once():
    quick = {"games": 50, "seed": 2**63 - 1, "workers": 0, "track": False}
    results = [
        api.run("match", "rules.target=500", **quick),
        api.run("match", "rules.target=1 000", **quick),
        api.run("tournament", "rules.target=500", "pool.members=[greedy,random]", **quick),
        api.run("duel", **quick),
        api.run(
            "balance",
            "search=grid",
            "space=none",
            "space.life=[5,9]",
            "fresh_games=50",
            "effects=0",
            "challenge=false",
            **quick,
        ),
    ]
    loaded = api.load([each["run_id"] for each in results * 2])
    runs = loaded.runs
    assert list(runs["command"]) == ["match", "match", "tournament", "duel", "balance"]
    assert list(runs["rules.target"][:3]) == [500, 1000, 500]
    assert set(runs["seed"]) == {2**63 - 1}
    assert runs["p1_share"][1] == results[1]["p1_share"]
    assert runs["win_share/greedy"][2] == results[2]["standings"][0]["win_share"]
    assert runs["white_win"][3] == results[3]["white_win"]
    assert sorted(loaded.population["life"]) == [5, 9]
    assert loaded.opponents.empty
    assert loaded.players.empty
    assert {"run_id", "rules.target", "seed"} <= set(loaded.opponents)


def test_a_killed_run_gives_its_whole_lines():
    folder = Path(api.run("evolve", *QUICK, track=False)["output_dir"])
    record, csv = json.loads((folder / "run.json").read_text()), folder / "generations.csv"
    (folder / "run.json").write_text(json.dumps(record | {"status": "running", "result": None, "metrics": {}}))
    csv.write_bytes(csv.read_bytes()[:-30])
    loaded = api.load()
    assert list(loaded.runs["status"]) == ["interrupted"]
    assert list(loaded.generations["generation"]) == [1, 2]
    assert loaded.opponents.empty


@pytest.mark.parametrize(
    ("sample", "gene"), [("checkpoint-ga", "risk_dice"), ("checkpoint-cma", "risk_dice"), ("miner", "deck.Rat.attack")]
)
def test_the_released_samples_load(sample, gene):
    folder = ROOT / "tests" / "samples" / "v1" / sample
    metrics = [json.loads(line)["metrics"] for line in (folder / "history.jsonl").read_text().splitlines()]
    loaded = api.load(folder)
    assert list(loaded.generations["fitness_best"]) == [each["fitness_best"] for each in metrics]
    assert list(loaded.population.query("rank == 1")[gene]) == [each[f"best/{gene}"] for each in metrics]


@pytest.mark.parametrize(("runs", "message"), [("latest", "there is no run"), ("f00", "'f00'"), ([], "no run to load")])
def test_what_is_not_there_is_refused(runs, message):
    with pytest.raises(api.UserError, match=message):
        api.load(runs)
    assert not Path("outputs").exists()


def test_a_dataframe_is_written_like_its_rows():
    rows = [
        {"name": "=a", "games": 3, "share": 0.25, "ok": True},
        {"name": None, "games": 4, "share": None, "ok": False},
    ]
    frame = write_csv(Path("frame.csv"), pd.DataFrame(rows), "semicolon")
    assert frame.read_bytes() == write_csv(Path("rows.csv"), rows, "semicolon").read_bytes()


def test_help_a_refusal_and_a_small_match_do_not_import_pandas():
    program = """
import sys, evolve.api
from evolve.cli.main import main
for line in ("--help", "report --help", "report runs=none", "evolve games=0", "match games=10"):
    sys.argv[1:] = line.split()
    try:
        main()
    except SystemExit:
        pass
    assert "pandas" not in sys.modules, line
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert list(Path("outputs").glob("match/*/summary.csv"))
