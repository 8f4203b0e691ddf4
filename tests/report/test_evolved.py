"""What the report says of algorithms and styles."""

import html
import re
from pathlib import Path

import pytest

from evolve import api
from evolve.plots.kinds import shades
from evolve.report.evolved.algorithms import _pair_cells
from evolve.report.parts import stretches
from evolve.stats.seeds import contrasts
from tests.support import read_csv

HERE = ["workers=0", "track=false", "fresh_games=20", "finalists=2", "widen=false"]
POOL = "pool.members=[greedy]"


def _answer(sweep):
    return html.unescape(re.search(r'"answer">(.*?)</p>', Path(sweep["report"]).read_text(encoding="utf-8"))[1])


def _share(persona, target):
    words = {"method": "exact", "seats": "swap", "track": False}
    return api.run("match", f"rules.target={target}", p1=str(persona), p2="greedy", **words)["p1_share"]


def test_algorithms_on_one_budget_get_a_figure_and_tests():
    words = ["+experiment=algorithms", "algorithm=ga,random", "seed=1,2,3,4", "budget.games=20000", "population=8"]
    sweep = api.sweep("evolve", *words, "rules.target=1000", POOL, *HERE)
    folder, jobs = Path(sweep["report"]).parent, {job["run_id"]: job for job in sweep["jobs"]}
    assert "has the highest mean share" in _answer(sweep)
    assert "too few" not in _answer(sweep)
    assert "budgets differ" not in _answer(sweep)
    assert "games played" in (folder / "progress.svg").read_text()
    assert not (folder / "convergence.png").exists()

    shares = [[job["exact_win_share"] for job in jobs.values() if job["algorithm"] == x] for x in ("ga", "random")]
    (pair,) = read_csv(folder / "algorithms.csv")
    assert float(pair["difference"]) == pytest.approx(abs(sum(shares[0]) - sum(shares[1])) / 4, abs=1e-5)
    first, *_, last = (row for row in read_csv(folder / "progress.csv") if row["run_id"] == next(iter(jobs)))
    job = sweep["jobs"][0]
    leader = Path(job["output_dir"], "best/generation-0001_rank-1.yaml")
    assert float(first["win_share"]) == pytest.approx(_share(leader, 1000), abs=1e-5)
    assert float(last["win_share"]) == pytest.approx(job["exact_win_share"])


@pytest.mark.parametrize(("fitness", "unit"), [("simulate", "games"), ("exact", "candidates")])
def test_unequal_budgets_and_few_seeds_are_named(fitness, unit):
    words = ["population=4,12", "generations=2", "seed=1", "rules.target=500", f"fitness={fitness}"]
    answer = _answer(api.sweep("evolve", *words, POOL, *HERE))
    assert "with 1 seed no test can, and it takes 4" in answer
    assert re.search(rf"The budgets differ.*population 12 had [\d,]+ {unit} a run", answer)


@pytest.mark.parametrize(
    ("one", "other", "effect", "real"),
    [
        ([2], [1], "–", "too few seeds"),
        ([3, 5, 7, 8], [1, 2, 4, 6], "0.81", "not shown"),
        ([5, 6, 7, 8], [1, 2, 3, 4], "1.00, large", "yes"),
    ],
)
def test_only_a_real_effect_is_called_large(one, other, effect, real):
    (cells,) = map(_pair_cells, contrasts({"one": one, "other": other}))
    assert (cells["effect size A"], cells["real"]) == (effect, real)


def test_one_style_for_all_targets_is_given_as_its_simplest_persona():
    words = ["rules.target=2000,3000", "fitness=exact", "generations=8", "population=16", "seed=1"]
    sweep = api.sweep("evolve", *words, POOL, *HERE)
    answer, style = _answer(sweep), Path(sweep["report"]).with_name("style.yaml")
    assert answer.startswith("Among the champions found, the target score does not change the best style")
    assert int(re.search(r"banks at (\d+)", answer)[1]) % 50 == 0
    for job in sweep["jobs"]:
        assert _share(style, job["rules"]["target"]) > job["exact_win_share"] - 0.001


def test_the_page_rounds_the_shift_and_tells_widened_bounds_from_the_first():
    words = ["rules=playmonster", "rules.target=1500,3000", "fitness=exact", "generations=2", "population=6", "seed=1"]
    sweep = api.sweep("evolve", *words, POOL, *HERE, "widen=true")
    page = Path(sweep["report"]).read_text(encoding="utf-8")
    assert "past the bounds that the searches ended with did better" in page
    shifts = [job["genes"]["shift_per_1000"] for job in sweep["jobs"]]
    assert any(f"{each:.7g}" != f"{each:.4g}" for each in shifts)
    assert " & ".join(f"{each:.4g}" for each in shifts) in (Path(sweep["report"]).with_name("genes.tex")).read_text()


def test_a_setting_that_changes_the_best_style_is_said_to():
    words = ["rules=default,playmonster", "rules.target=2000", "fitness=exact", "generations=6", "seed=1"]
    sweep = api.sweep("evolve", *words, "population=16", POOL, *HERE)
    answer = _answer(sweep)
    assert answer.startswith("Among the champions found, the rule set changes the best style.")
    loss = re.search(r" is ([\d.]+) points behind the best. With one seed, that may be chance in the search", answer)[1]
    losses = []
    for own, other in (sweep["jobs"], sweep["jobs"][::-1]):
        rules = [f"rules={own['rules']['name']}", "rules.target=2000", "method=exact", "seats=swap", "p2=greedy"]
        losses.append(own["exact_win_share"] - api.run("match", *rules, p1=other["champion"])["p1_share"])
    assert float(loss) == pytest.approx(100 * min(losses), abs=0.01)


def test_lists_and_seats_go_by_words_on_the_page_and_as_before_in_the_csvs():
    words = ["pool.members=[greedy],[greedy,risky]", "generations=1", "population=4", "rules.target=500"]
    page = Path(api.sweep("evolve", *words, *HERE)["report"])
    assert "pool greedy + risky" in page.read_text(encoding="utf-8")
    assert "[&#34;" not in page.read_text(encoding="utf-8").partition("<pre>")[0]
    assert read_csv(page.with_name("summary.csv"))[0]["swept pool.members"] == '["greedy"]'
    page = Path(api.sweep("match", "p2=greedy,risky", "games=100", "track=false")["report"])
    assert "the opponent" in page.read_text(encoding="utf-8")
    assert ">p2<" not in page.read_text(encoding="utf-8")
    assert {row["of"] for row in read_csv(page.with_name("summary.csv"))} == {"conservative (p1)", "p2"}


def test_a_trifle_gets_a_pale_shade_and_a_value_keeps_its_interval():
    assert shades(0, 0.007) == {"vmin": 0, "vmax": 1}
    assert shades(61.9, 62, from_top=True) == {"vmin": 61, "vmax": 62}
    assert stretches("a: 55.19% (55.14–55.24), 0.1 (-0.2 to 0.4) or 3 ± 0.5.")[1::2] == [
        "55.19% (55.14–55.24)",
        "0.1 (-0.2 to 0.4)",
        "3 ± 0.5",
    ]
