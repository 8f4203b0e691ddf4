"""What the playtest says of games whose flaws and exact values are known."""

from pathlib import Path

import pytest

from evolve import api, report
from tests.analysis.playtest import planted
from tests.support import ROOT

PLANTED = f"game={Path(planted.__file__)}:Planted"
FLAWS = {
    planted.NO_SKILL: ("no_skill", "The bots find no skill"),
    planted.FORCED_WIN: ("forced_win", "Seat 1 has a forced win"),
    planted.USELESS_MOVE: ("useless_move", "The move “rest” looks useless"),
    planted.DOMINANT_MOVE: ("dominant_move", "The move “run” looks dominant"),
    planted.RUNAWAY_LEADER: ("runaway_leader", "It has a runaway leader"),
    planted.STALLS: ("stalls", "The game stalls"),
}


@pytest.fixture(autouse=True)
def without_report(monkeypatch):
    monkeypatch.setattr(report, "write_report", lambda *given: None)


def _playtest(*words, seconds=2, seed=1, workers=0):
    return api.run("playtest", *words, f"budget.seconds={seconds}", seed=seed, workers=workers, track=False)


def _finds(result, flaw):
    name, sentence = FLAWS[flaw]
    return name in result["flaws"] and result["findings"][result["flaws"].index(name)].startswith(sentence)


def _is_near(result, name, exact):
    """Within about four standard errors."""
    return abs(result[name] - exact) <= result[f"{name}_high"] - result[f"{name}_low"]


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_planted_flaw_is_found(flaw):
    assert _finds(_playtest(PLANTED, f"game.flaw={flaw}", "game.target=50", "ladder=[optimal]"), flaw)


@pytest.mark.full
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_planted_flaw_is_found_by_search_alone(flaw):
    # A forced win takes no luck, so that game can always be solved. A search needs a useless move to do clear harm.
    words = (
        ["ladder=[mcts-1000]", "game.target=10"] if flaw == planted.FORCED_WIN else ["game.target=50", "game.gift=10"]
    )
    result = _playtest(PLANTED, f"game.flaw={flaw}", "game.solvable=false", *words, seconds=15)
    assert FLAWS[flaw][0] in result["flaws"] and result["levels"][-1]["name"] != "optimal"


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 21))])
@pytest.mark.parametrize("solvable", [True, False])
def test_a_sound_game_has_no_flaw(solvable, seed):
    result = _playtest(PLANTED, f"game.solvable={solvable}", seconds=2 if solvable else 4, seed=seed)
    assert result["flaws"] == [] and result["skill_low"] > 0.5
    assert {each["move"] for each in result["moves"]} == {"throw", "bank"}
    assert (result["levels"][-1]["name"] == "optimal") == solvable


def test_a_table_of_four_has_a_share_for_each_seat_and_a_seed_fixes_it_in_threads_too():
    words = PLANTED, "game.players=4", "game.target=20", "ladder=[mcts-30]"
    result, again = (_playtest(*words, workers=workers) for workers in (0, None))
    assert len(result["seat_shares"]) == 4 and sum(result["seat_shares"]) == pytest.approx(1)
    assert result["skill"] == pytest.approx((result["rungs"][-1]["win_share"] - 0.25) / 0.75)
    assert result["seat_shares_low"][0] > result["seat_shares_high"][3]
    assert all(result[key] == again[key] for key in ("findings", "levels", "rungs", "moves"))


@pytest.mark.full
def test_the_figures_for_pig_are_the_exact_ones():
    words = f"game={ROOT}/examples/pig_rules.py:Pig", "ladder=[hold20,optimal]"
    exact, played = (_playtest(*words, f"exact={each}", seconds=10) for each in (True, False))
    assert exact["seat_shares"][0] == pytest.approx(0.5305927, abs=1e-7)
    assert _is_near(played["rungs"][1], "win_share", exact["rungs"][1]["win_share"])
    assert _is_near(played["levels"][-1], "seat1_share", 0.5305927) and _is_near(played, "skill", exact["skill"])


def test_the_duel_is_watched_with_its_cards_by_name():
    result = _playtest("game=gamma", "ladder=[normie]", seconds=1)
    assert [each["name"] for each in result["levels"]] == ["idiot", "normie"] and result["flaws"][0] == "forced_win"
    assert {"play Viper", "draw a card"} <= {each["move"] for each in result["moves"]}
    # Here the spectator's playouts are by the very bot that plays.
    assert result["moments"][-1]["favourite_share"] > 0.95


def test_the_figures_for_farkle_are_the_exact_ones():
    exact, played = (_playtest("rules.target=2000", f"exact={each}", seconds=3) for each in (True, False))
    first = api.run("solve", "rules.target=2000")["first_player_win"]
    odds = api.run("match", "rules.target=2000", p1="optimal", p2="random", seats="swap", method="exact", track=False)
    assert exact["seat_shares"] == pytest.approx([first, 1 - first], abs=1e-9)
    assert (exact["skill"], exact["upset"]) == pytest.approx((2 * odds["p1_share"] - 1, odds["p2_win"]), abs=1e-9)
    assert played["skill_low"] < played["skill_high"] and _is_near(played, "skill", exact["skill"])
    assert _is_near(played["levels"][-1], "seat1_share", first) and _is_near(played, "upset", exact["upset"])
    assert exact["flaws"] == [] and exact["estimates"] == "exact win shares"


def test_playouts_judge_farkle_as_the_exact_shares_do():
    exact, played_out = (_playtest("rules.target=2000", f"ladder=[{x}]", seconds=3) for x in ("optimal", "master"))
    assert "playouts" in played_out["estimates"]
    assert all(
        _is_near(played_out, name, exact[name]) for name in ("lead_changes", "decided_at", "decisions_that_matter")
    )


@pytest.mark.parametrize("players", [2, 3])
def test_farkle_is_watched_under_rules_that_change_a_turn(players):
    rules = "rules.target=1500", f"rules.players={players}", "rules.piggyback=true", "rules.landing=exact"
    result = _playtest(*rules, seconds=1)
    assert {"take over", "start afresh", "bank"} <= {each["move"] for each in result["moves"]}
    assert len(result["seat_shares"]) == players and result["skill_low"] > 0


def test_farkle_that_never_ends_stalls():
    assert _playtest("rules.min_bank=100000", "turn_limit=200", "rules.players=3", seconds=0.2)["flaws"][0] == "stalls"
