import statistics
from pathlib import Path

import pytest

from engine.farkle.personas.classic import Fixed, Random
from evolve import api
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member
from evolve.stats.differences import differences
from tests.support import PERSONAS, farkle, read_csv, setup

SMALL = ["rules.target=1000", "pool.members=[{player:greedy,weight:3},random]", "workers=0", "track=false"]


def test_exact_shares_are_those_of_match():
    result = api.run("compare", *SMALL, players=["risky", "cautious", "custom"])
    shares = {}
    for name in ("risky", "cautious", "custom"):
        matches = (
            api.run("match", SMALL[0], p1=name, p2=other, method="exact", seats="swap")
            for other in ("greedy", "random")
        )
        shares[name] = statistics.fmean([each["p1_share"] for each in matches], [3, 1])
    assert {each["name"]: each["win_share"] for each in result["players"]} == pytest.approx(shares)
    assert (result["method"], len(result["differences"])) == ("exact", 3)
    for row in result["differences"]:
        assert row["low"] == row["high"] == pytest.approx(shares[row["a"]] - shares[row["b"]])
        assert row["distinct"]


def test_the_interval_is_the_paired_one_of_the_very_games_that_match_repeats():
    from scipy import stats

    players = ["greedy", "custom", "risky"]
    result = api.run("compare", *SMALL, "pool.members=[cautious]", players=players, games=2000, seed=1)
    deals = []
    for row in result["opponents"][:2]:
        match = api.run(
            "match",
            SMALL[0],
            p1=row["player"],
            p2="cautious",
            seats="swap",
            games=2000,
            seed=row["match_seed"],
            per_game=True,
        )
        assert (row["win_share"], row["win_share_low"]) == pytest.approx((match["p1_share"], match["p1_share_low"]))
        won = [{"p1": 1, "draw": 0.5}.get(each["result"], 0) for each in read_csv(f"{match['output_dir']}/games.csv")]
        deals.append([(one + two) / 2 for one, two in zip(won[::2], won[1::2], strict=True)])
    wanted, row = stats.ttest_rel(*deals).confidence_interval(1 - 0.05 / 3), result["differences"][0]
    assert (row["low"], row["high"]) == pytest.approx(tuple(wanted), abs=1e-4)


def test_the_games_that_it_asks_for_settle_a_pair_and_twins_are_never_distinct():
    players = ["greedy", "custom", {"player": "greedy", "label": "twin"}]
    few = api.run("compare", *SMALL, players=players, games=200, seed=2)
    unsettled, twins, _ = few["differences"]
    assert not unsettled["distinct"]
    assert f"about {unsettled['games_needed']:,} games" in few["sentences"][-1]
    assert (twins["difference"], twins["distinct"], twins["games_needed"]) == (0, False, None)
    assert api.run("compare", *SMALL, players=players, games=unsettled["games_needed"], seed=2)["differences"][0][
        "distinct"
    ]


def test_a_sweep_over_targets_gives_the_transfer_matrix_and_loads_as_frames():
    Path("champs").mkdir()
    for target, threshold in ((500, 300), (1500, 900)):
        text = f"kind: fixed\nthreshold: {threshold}\nrisk_dice: 2\norigin: {{rules: {{target: {target}}}}}"
        Path(f"champs/for-{target}.yaml").write_text(text)
    sweep = api.sweep("compare", *SMALL[1:], "rules.target=500,1500", "players=[champs]")
    losses = {(row["evolved_for"], row["target"]): row["loss"] for row in sweep["transfer"]}
    short, long = (job["differences"][0]["difference"] for job in sweep["jobs"])
    assert losses == pytest.approx({(500, 500): 0, (1500, 500): short, (500, 1500): -long, (1500, 1500): 0})
    assert [float(row["loss"]) for row in read_csv(Path(sweep["report"]).with_name("transfer.csv"))] == pytest.approx(
        list(losses.values())
    )
    loaded = api.load()
    assert list(loaded.differences["rules.target"]) == [500, 1500]
    assert list(loaded.players["evolved_for"]) == [500, 1500] * 2


@pytest.mark.slow
def test_workers_change_nothing_and_the_run_is_logged_and_resumed():
    words = [*SMALL[:2], "players=[greedy,risky]", "games=300000", "seed=1"]
    here, on_ray = api.run("compare", *words, workers=0, track=False), api.run("compare", *words, workers=2)
    assert here["differences"] == on_ray["differences"]
    assert '"experiment_id"' in Path(on_ray["output_dir"], "run.json").read_text()
    assert "greedy is the best" in farkle("compare", "resume=latest").stdout


def _comparisons(personas, seeds):
    """The exact differences, and then those of a small simulation for each seed."""
    game = FarkleGame.of(setup(target=1000), Path())
    playable, players = game.playable(), [Player(str(each), each) for each in personas]
    pool = [Member(Player("greedy", PERSONAS["greedy"]), 3), Member(Player("cautious", PERSONAS["cautious"]))]
    for seed in (None, *seeds):
        against = PoolPlay(game, playable, pool, Workers(), None if seed is None else match_seeds(seed, pool), 200)
        shares = {player.name: each.value for player, each in zip(players, against.shares(players), strict=True)}
        yield differences(shares, against.paired(players)[1], against.weights)


@pytest.mark.full
@pytest.mark.parametrize("names", ["greedy custom", "risky random", "greedy custom risky combo-hunter"])
def test_intervals_cover_the_exact_differences(names):
    exact, *simulated = _comparisons([PERSONAS.get(name, Fixed(450, 2)) for name in names.split()], range(2000))
    covered = statistics.mean(
        all(row.low <= true.difference <= row.high for row, true in zip(rows, exact, strict=True)) for rows in simulated
    )
    print(f"{names}: {covered:.2%} covered")
    assert 0.935 <= covered <= (0.965 if len(exact) == 1 else 0.98)  # Bonferroni errs on the wide side


@pytest.mark.full
def test_two_different_players_of_equal_strength_are_seldom_called_distinct():
    from scipy.optimize import brentq

    reckless = Fixed(2500, 0)
    chance = brentq(lambda chance: next(_comparisons([Random(chance), reckless], ()))[0].difference, 0.05, 0.9)
    (exact,), *simulated = _comparisons([Random(chance), reckless], range(2000))
    distinct = statistics.mean(row.distinct for (row,) in simulated)
    print(f"{distinct:.2%} called distinct")
    assert not exact.distinct
    assert 0.03 <= distinct <= 0.065
