import re
import statistics
from dataclasses import replace
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.record import Record
from tests.support import TINY, read_csv


def test_a_sweep_over_seeds_gets_students_interval():
    sweep = api.sweep("match", "rules.target=2000,500", "seed=1,2,3", "p1=greedy,risky", games=200, track=False)
    folder = Path(sweep["report"]).parent
    shares = [job["p1_share"] for job in sweep["jobs"] if job["p1"] == "risky" and job["rules"]["target"] == 500]
    (row,) = (row for row in read_csv(folder / "summary.csv") if (row["of"], row["target"]) == ("risky", "500"))
    assert (float(row["value"]), row["seeds"]) == (pytest.approx(statistics.mean(shares)), "3")
    assert float(row["high"]) - float(row["value"]) == pytest.approx(4.302653 * statistics.stdev(shares) / 3**0.5)
    assert len(read_csv(folder / "results.csv")) == 12
    assert {"win_share.png", "win_share.svg"} <= {path.name for path in folder.iterdir()}


def test_the_page_names_each_winner_is_self_contained_and_keeps_names_as_text():
    Path("odd.yaml").write_text("name: <script>$x^$</script>\nkind: max-score\n")
    sweep = api.sweep(
        "tournament", "rules.target=500,1000", "pool.members=[odd.yaml,random]", method="exact", track=False
    )
    page = Path(sweep["report"]).read_text(encoding="utf-8")
    assert "Which persona wins at which target score" in page
    assert re.search(r">1000</td><td[^>]*>&lt;script&gt;", page)
    assert '"answer">&lt;script&gt;$x^$&lt;/script&gt; wins at every target score' in page
    assert (
        r"\textless{}script\textgreater{}\$x\textasciicircum{}\$"
        in Path(sweep["report"]).with_name("winners.tex").read_text()
    )
    assert "intervals" not in page.partition("<body>")[2]
    assert "<script" not in page
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))


def test_separate_runs_are_compared_by_what_differs():
    runs = [api.run("evolve", *TINY, f"rules.target={target}", workers=0, track=False) for target in (500, 1000)]
    result = api.run("report", runs=[each["run_id"] for each in runs], out="figures")
    assert "How the best genes move with the target" in Path(result["path"]).read_text(encoding="utf-8")
    thresholds = [float(row["value"]) for row in read_csv("figures/summary.csv") if row["of"] == "threshold"]
    assert thresholds == [each["genes"]["threshold"] for each in runs]
    with pytest.raises(api.UserError, match="overwrite=true"):
        api.run("report", out="figures")


@pytest.mark.parametrize(
    ("key", "text"), [("rules", "target: {}"), ("p1", "{{kind: fixed, threshold: {}, risk_dice: 0}}")]
)
def test_runs_of_an_edited_file_are_not_averaged_like_seeds(key, text):
    ids = []
    for number in (500, 1000):
        Path("edited.yaml").write_text(text.format(number))
        ids.append(api.run("match", games=100, **{key: "edited.yaml"})["run_id"])
    api.run("report", runs=ids, out="figures")
    assert [row["seeds"] for row in read_csv("figures/summary.csv")] == ["1"] * 4


def _text(path):
    return re.sub(r"<[^>]*>", " ", Path(path).read_text(encoding="utf-8").partition("<body>")[2])


def test_the_report_on_a_study_follows_its_champions_up_and_outlasts_a_match():
    sweep = api.sweep(
        "evolve", *TINY, "rules.target=500,1000", "seed=1,2", "genome.genes.threshold.high=150", workers=0, track=False
    )
    api.run("match", games=10)
    result = api.run("report", out="figures")
    assert [each["run_id"] for each in result["runs"]] == [sweep["sweep_id"]]
    assert "runs=latest" in result["notes"][0]
    assert api.run("report", runs="latest")["runs"][0]["command"] == "match"

    text, jobs = _text(result["path"]), sweep["jobs"]
    parts = ["champions win", "Transfer to other", "Gene profiles", "genome.genes.threshold.high=450", "Methods"]
    assert [text.index(each) for each in parts] == sorted(text.index(each) for each in parts)
    assert "Shares do not compare from one target score to another." in text
    assert "highest exact share" not in text
    for own in (jobs[:2], jobs[2:]):
        assert f"{statistics.mean(job['exact_win_share'] for job in own):.1%}" in text.partition("Shares do not")[0]
    assert "±" not in text
    assert f"{jobs[0]['genes']['lead_modifier']}, {jobs[1]['genes']['lead_modifier']}" in text
    assert "The seeds were 1 and 2" in text
    assert "e3b0c44298fc" not in text  # the digest of no sources at all
    for name in ("win_share", "transfer", "profiles", "genes", "convergence"):
        width = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", Path(f"figures/{name}.pdf").read_bytes())[1]
        assert float(width) == pytest.approx(3.4 * 72)
    assert all(f"seed {seed}" in Path("figures/convergence.svg").read_text() for seed in (1, 2))

    players = [{"player": job["champion"], "label": str(place)} for place, job in enumerate(jobs)]
    away, _, *at_home = api.run("compare", TINY[-1], "rules.target=1000", players=players, track=False)["players"]
    (row,) = (r for r in read_csv("figures/transfer.csv") if (r["name"], r["target"]) == ("target 500, seed 1", "1000"))
    assert float(row["loss"]) == pytest.approx(
        statistics.mean(p["win_share"] for p in at_home) - away["win_share"], abs=1e-5
    )
    assert "extra_seconds=" in _text(api.run("report", runs=sweep["sweep_id"], extra_seconds=0)["path"])


def test_the_best_of_comparable_champions_is_given_with_its_share_and_its_description():
    sweep = api.sweep("evolve", *TINY, "rules.target=500", "seed=1,2", workers=0, track=False)
    best = max(sweep["jobs"], key=lambda job: job["exact_win_share"])
    text = _text(api.run("report", runs=sweep["sweep_id"], extra_seconds=0)["path"])  # no time to simplify it
    assert f"seed {best['seed']}) wins {best['exact_win_share']:.1%}." in text
    assert f"seed {best['seed']}) plays: {best['description']}" in text


def test_lines_that_would_hide_each_other_share_a_label():
    pool = "pool.members=[conservative,cautious,risky]"
    sweep = api.sweep("tournament", "rules.target=500,1000", pool, method="exact", track=False)
    assert "conservative ≈ cautious" in Path(sweep["report"]).with_name("win_share.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("metrics", [{"depth": 3, "depth_low": 2.5, "depth_high": 3.5}, {}])
def test_a_command_without_an_outline_gets_the_plain_report(metrics):
    sweep = api.sweep("match", "rules.target=1000,500", games=10, track=False)
    for each in Record.read(Path(sweep["output_dir"])).runs():
        replace(each, command="dig", result={"found": "gold"}, metrics=metrics).save()
    page = _text(api.run("report", runs=sweep["sweep_id"], out="plain")["path"])
    assert "What did the runs measure, for each target score?" in page
    assert "This report holds 2 runs of dig." in page
    assert "over target score (500 and 1000)" in page
    assert ("3.00 ± 0.50" in page) == bool(metrics)
