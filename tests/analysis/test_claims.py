"""Each generated claim against the numbers that it rests on."""

import re
from pathlib import Path

import pytest

from engine.statistics import Estimate
from evolve import api
from evolve.analysis.comparison import Comparison
from evolve.analysis.transfer import transfer, transfer_cells, transfer_sentence
from evolve.stats.differences import Difference, difference_sentences, ranks_by_name
from evolve.stats.profiles import GeneEffect, Profiles
from tests.support import TINY, read_csv

HERE = ["workers=0", "track=false"]
G600 = {"name": "g600", "kind": "fixed", "threshold": 600, "risk_dice": 2}


def _page(run):
    path = run["report"] if "jobs" in run else api.run("report", runs=run["run_id"])["path"]
    return Path(path).read_text(encoding="utf-8")


def _answer(run):
    return re.search(r'"answer">(.*?)</p>', _page(run), re.S)[1]


def _champion(name, target, threshold):
    Path(f"{name}.yaml").write_text(
        f"kind: fixed\nthreshold: {threshold}\nrisk_dice: 2\norigin: {{rules: {{target: {target}}}}}"
    )
    return f"{name}.yaml"


def test_the_best_is_surely_ahead_of_every_other_player():
    shares = {"a": 0.6, "b": 0.59, "c": 0.58, "d": 0.4}
    pairs = [
        Difference(a=a, b=b, difference=0.01, low=0, high=0.02, distinct=a + b != "ac", games_needed=None)
        for a, b in ("ab", "ac", "ad", "bc", "bd", "cd")
    ]
    said = difference_sentences(shares, pairs, False)[0]
    assert said == "a has the highest share, 60.00%, but its lead over c may be chance."
    assert ranks_by_name(shares, pairs) == {"a": 1, "b": 1, "c": 1, "d": 4}


def test_compare_and_its_report_name_no_best_while_a_third_player_is_unsettled():
    words, players = ["pool.members=[greedy]", "rules.target=1000", "games=4000"], ["greedy", G600, "point-maximizer"]
    for seed in range(1, 40):
        result = api.run("compare", *words, *HERE, players=players, seed=seed)
        first, second, third = (each["name"] for each in sorted(result["players"], key=lambda x: -x["win_share"]))
        settled = [{row["a"], row["b"]} for row in result["differences"] if row["distinct"]]
        if {first, second} in settled and {first, third} not in settled:
            break
    else:
        pytest.fail("no seed has this case")
    page = _page(result)
    assert "is the best" not in result["sentences"][0] + page
    assert f"First place is too close to call between {' and '.join(sorted([first, third]))}." in page


@pytest.mark.parametrize("how", ["method=exact", "games=2000"])
def test_equal_players_share_a_rank(how):
    names, words = (
        "[cautious,{player:cautious,label:twin},{player:cautious,label:third},random]",
        ["rules.target=2000", "seed=1", how],
    )
    played = api.run("tournament", f"pool.members={names}", *words, *HERE)
    compared = api.run("compare", f"players={names}", "pool.members=[greedy]", *words, *HERE)
    for rows in (played["standings"], compared["players"]):
        assert [each["rank"] for each in rows] == [1, 1, 1, 4]
    assert played["beats_all"] is None
    answer = _answer(played)
    assert all(name in answer.partition("equilibri")[0] for name in ("cautious", "twin", "third"))
    assert "Nobody beats" not in answer


def test_a_simulated_equilibrium_is_a_fact_only_if_its_wins_are_settled():
    words = ["pool.members=[greedy,point-maximizer,random]", "rules.target=1000", "seed=1", *HERE]
    assert "other games may give another" in _answer(api.run("tournament", *words, games=20))
    assert "Nobody beats greedy" in _answer(api.run("tournament", *words, games=100_000))


def test_a_gap_to_the_best_player_is_no_loss_by_transfer():
    players = f"players=[combo-hunter,greedy,{_champion('short', 500, 400)}]"
    sweep = api.sweep("compare", players, "pool.members=[greedy]", "rules.target=500,2000", *HERE)
    answer = _answer(sweep)
    assert answer.endswith("What a champion loses at 2000 is not known, since none that evolved there took part.")
    assert "greatest loss" not in answer
    assert "at 2000</th>" not in _page(sweep)
    assert {row["target"]: row["reference"] for row in sweep["transfer"]} == {500: "champions", 2000: "best player"}


def _exact(target, short, long):
    players = [
        {"name": "short", "evolved_for": 1, "win_share": short},
        {"name": "long", "evolved_for": 2, "win_share": long},
    ]
    rest = {"differences": [], "opponents": [], "sentences": [], "method": "exact", "games": None, "seed": None}
    return Comparison.from_json({"players": players, "rules": {"target": target}} | rest)


def test_the_greatest_loss_is_the_greatest_of_all_matrices():
    matrices = {
        "genome classic": transfer([_exact(1, 0.5, 0.5), _exact(2, 0.5, 0.5)]),
        "genome expert": transfer([_exact(1, 0.6, 0.5997), _exact(2, 0.6, 0.6009)]),
    }
    assert transfer_cells(matrices["genome expert"])["at 2"].tolist() == ["0.09", "0.00"]
    assert transfer_sentence(matrices).endswith(
        "lose 0.03 points on average to those evolved for it; the greatest loss is 0.09 points, "
        "when those evolved for 1 play to 2 (genome expert)."
    )


def test_champions_that_are_weaker_everywhere_are_not_said_to_suffer_from_the_target():
    weaker = transfer([_exact(1, 0.5, 0.6), _exact(2, 0.5, 0.62)])
    assert transfer_sentence({"": weaker}).endswith(
        "They trail the same champions at 1 too, so the target may not be the cause."
    )


def test_a_simulated_transfer_matrix_has_its_error():
    players = f"players=[{_champion('short', 500, 300)},{_champion('long', 1500, 900)}]"
    words = [players, "pool.members=[greedy]", "rules.target=500,1500", *HERE]
    exact = api.sweep("compare", *words)["transfer"]
    assert "No loss away from a champion&#39;s own target is beyond" in _answer(api.sweep("compare", *words, games=2))
    many = api.sweep("compare", *words, games=40_000, seed=1)
    assert re.search(r"greatest loss is [\d.]+ ± [\d.]+ points", _answer(many))
    for row, true in zip(many["transfer"], exact, strict=True):
        assert row["loss_low"] <= true["loss"] <= row["loss_high"] < true["loss"] + 0.02


def test_a_few_games_say_nothing_about_genes():
    words = ["rules.target=1000", "pool.members=[greedy]", "points=5", "map_points=2", *HERE]
    few, exact = api.run("explain", *words, games=10, seed=1), api.run("explain", *words)
    assert few["sentences"][0] == "The games do not settle which gene matters most."
    assert "beyond sampling error" in few["sentences"][-2]
    assert " matters most: " in exact["sentences"][0]


def test_genes_that_matter_equally_have_no_order():
    gene = {"value": 1, "best": 1, "gain": 0, "flat_low": 1, "flat_high": 1, "range_low": 0, "range_high": 2}
    genes = [GeneEffect(name=name, importance=0.02, **gene) for name in "ab"]
    said = Profiles(win_share=Estimate.known(0.5), genes=genes, profiles=[]).gene_sentences(0.001)
    assert said[0] == "No one gene matters most."


def test_the_report_names_the_run_with_the_highest_exact_share():
    sweep = api.sweep("evolve", *TINY, "fresh_games=2", "rules.target=500", "seed=1,2,3,4", *HERE)
    exact, sampled = (max(sweep["jobs"], key=lambda job: job[key])["seed"] for key in ("exact_win_share", "win_share"))
    assert exact != sampled
    assert f"The one with the highest exact share (seed {exact})" in _answer(sweep)
    lowest = [min(x["exact_win_share"] for x in job["opponents"]) for job in sweep["jobs"]]
    assert f"{min(lowest):.1%}" in _answer(sweep)


def test_self_play_leads_with_its_exact_exploitability():
    words = [*TINY[:-1], "pool=self", "self_play.every=1", "rules.target=500", "seed=1", *HERE]
    result = api.run("evolve", *words)
    page = _page(result)
    assert re.search(
        rf'"answer">The exact exploitability is (at most )?{100 * result["exact_exploitability"]:.2f} ', page
    )
    assert not re.search("ended by.{0,9}convergence|success", page)


def test_a_gene_near_its_bound_is_not_said_to_have_held_the_search_back():
    words = ["objective=[farkle_rate,win_share]", "rules.target=500", "seed=1", *HERE]
    result = api.run("evolve", *TINY, *words)
    assert result["at_bounds"]
    assert "bounds" not in result
    assert "stronger champions exist" not in _page(result)


def test_the_methods_name_the_algorithm_and_say_when_the_follow_up_was_simulated():
    words = ["rules=zilch", "rules.target=300,500", "algorithm=cma", "algorithm.separable=true,false", "seed=1"]
    sweep = api.sweep("evolve", *TINY, *words, *HERE)
    folder = Path(api.run("report", runs=sweep["sweep_id"])["path"]).parent
    methods = (folder / "methods.tex").read_text()
    assert "by sep-CMA-ES (CMA-ES with a diagonal covariance matrix) with restarts or CMA-ES with restarts," in methods
    assert "gene profiles were simulated with 20,000 games" in methods
    assert any(float(row["loss_low"]) < float(row["loss"]) for row in read_csv(folder / "transfer.csv"))


def test_a_report_on_a_match_leads_with_the_share_over_all_seats():
    result = api.run("match", "p1=combo-hunter", "p2=greedy", "method=exact", "rules.target=2000", "track=false")
    assert result["p1_share"] < 0.5 < result["over_all_seats"]
    lead = f"Over all seats, combo-hunter wins {result['over_all_seats']:.1%}."
    assert _answer(result).startswith(f"{lead} When the first player starts every game, greedy")


def test_a_run_is_named_for_the_opponents_that_it_met():
    words = ["pool.members=[greedy]", "rules.target=500", *HERE]
    api.run("compare", "players=[risky,custom]", *words)
    api.run("explain", "points=3", "map_points=2", *words)
    assert [" vs greedy, " in each["name"] for each in api.run("runs")["runs"]] == [True, True]
