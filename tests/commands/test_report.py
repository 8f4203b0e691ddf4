import re
import statistics
from pathlib import Path

import pytest

from evolve import api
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
