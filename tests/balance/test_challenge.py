"""`challenge=true`, mostly on games small enough to be solved by hand."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

from engine.errors import UserError
from evolve import api
from evolve.commands import load
from evolve.search.zero_sum import seat_equilibrium
from tests.balance.support import StopAt, quick, write
from tests.support import read_csv

GAMES = '''
class Loophole:
    """Fair between plain bots at a handicap of 0. Only one seat gains by a trick, and by most at 7."""

    bots = ["plain"]
    genes = {"trick": "0..10"}

    def __init__(self, handicap=0.2, seat=1, gain=0.3):
        self.handicap, self.seat, self.gain = handicap, seat, gain

    def play(self, first, second, random):
        bot = (first, second)[self.seat]
        gain = 0 if bot == "plain" else self.gain * (1 - abs(bot["trick"] - 7) / 4) * (1 - 2 * self.seat)
        won = random.random() < 0.5 + self.handicap + gain
        return {"result": "first_wins" if won else "second_wins", "rounds": 3}


class Pennies:
    """The first seat gains if the coins match. Any single pair of players is unfair, and the game is fair."""

    bots = ["any"]
    genes = {"side": ["heads", "tails"]}

    def play(self, first, second, random):
        one, two = ("heads" if bot == "any" else bot["side"] for bot in (first, second))
        won = random.random() < (0.8 if one == two else 0.2)
        return {"result": "first_wins" if won else "second_wins", "rounds": 3}


class Stall:
    """The second seat can refuse to finish, which counts half. A game that it does finish, it loses."""

    bots = ["plain"]
    genes = {"stalls": [False, True]}

    def play(self, first, second, random):
        return {"result": "infinite" if second != "plain" and second["stalls"] else "first_wins", "rounds": 3}


class Skill:
    """The seats are alike, and the more skilled player wins. Searches end at unlike levels of skill."""

    bots = ["plain"]
    genes = {"plan": "0..999"}

    def __init__(self, plain=0):
        self.plain = plain

    def play(self, first, second, random):
        one, two = (self.plain if bot == "plain" else bot["plan"] * 617 % 1000 / 1000 for bot in (first, second))
        return {"result": "first_wins" if random.random() < 0.5 + 2 * (one**8 - two**8) else "second_wins", "rounds": 3}


class Needle:
    """The second seat has a loophole, which about every other small trial finds."""

    bots = ["plain"]
    genes = {"plan": "0..999"}

    def play(self, first, second, random):
        found = second != "plain" and second["plan"] % 101 == 50
        return {"result": "first_wins" if random.random() < (0.1 if found else 0.5) else "second_wins", "rounds": 3}


class Geneless:
    bots = ["plain"]

    def play(self, first, second, random):
        return {"result": "draw", "rounds": 3}
'''
SMALL = ["challenge=true", "challengers.generations=4", "challengers.population=8", "challengers.rounds=2"]


def challenged(game, *words, **options):
    write("games.py", GAMES)
    space = ["search=grid", "space.handicap=[0,0.2]"] if game == "Loophole" else []
    return quick(f"game=games.py:{game}", *space, *SMALL, "fresh_games=3000", *words, **options)


def printed(result):
    console = Console(record=True, width=200)
    console.print(*load("balance").lines(result), sep="\n", markup=False)
    return console.export_text()


@pytest.mark.parametrize(("seat", "name", "share"), [(0, "first", 0.8), (1, "second", 0.2)])
def test_a_loophole_breaks_the_balance_and_is_written_down(seat, name, share):
    result = challenged("Loophole", f"game.seat={seat}", "fresh_games=12000")
    challenge, breaker = result["challenge"], result["challenge"]["broken_by"]
    assert result["balanced"] and challenge["held"] is False and result["winner"]["settings"] == {"handicap": 0}
    assert challenge["metrics"]["first_share"]["value"] == pytest.approx(share, abs=0.012)
    assert (breaker["seat"], breaker["genes"], breaker["weight"]) == (name, {"trick": 7}, pytest.approx(1))
    assert "But the balance broke" in result["verdict"].splitlines()[0] and "trick 7" in result["verdict"]
    assert f"{breaker['name']}.yaml" in result["verdict"] and challenge["command"] in printed(result)

    _, command, *words = shlex.split(challenge["command"])
    assert any(word.endswith(f"{breaker['name']}.yaml") for word in words)
    played = api.run(command, *words, "games=4000", "seed=2", "workers=0", "track=false")
    assert played["first_share"] == pytest.approx(share, abs=0.02)
    rows = read_csv(Path(result["output_dir"], "challenge.csv"))
    assert (rows[0]["first_player"], rows[0]["second_player"], rows[0]["handicap"]) == ("plain", "plain", "0")


def test_a_small_gain_is_within_the_tolerance_that_is_asked_for():
    result = challenged("Loophole", "game.gain=0.1", "challengers.tolerance=0.15", "fresh_games=12000")
    assert result["challenge"]["held"] and result["challenge"]["broken_by"] is None
    assert result["verdict"].splitlines()[0].endswith("The balance held against evolved players.")


def test_strategies_in_a_cycle_favour_neither_seat():
    challenge = challenged("Pennies", "challengers.rounds=3", "challengers.games=200", "challengers.tolerance=0.04")[
        "challenge"
    ]
    assert challenge["held"]
    for seat in ("first", "second"):
        tails = sum(each["weight"] for each in challenge[seat] if each["genes"] == {"side": "tails"})
        assert tails == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_challenger_that_is_merely_stronger_is_no_unfair_seat(seed):
    challenge = challenged("Skill", f"seed={seed}")["challenge"]
    assert challenge["held"] is not False and challenge["broken_by"] is None
    assert challenge["metrics"]["first_share"]["value"] == pytest.approx(0.5, abs=0.03)
    assert np.diag(challenge["meetings"]) == pytest.approx([0.5] * 4, abs=0.03)


def test_a_loophole_that_only_some_trials_find_settles_nothing_until_the_search_is_longer():
    result = challenged("Needle")
    assert np.ptp(np.diag(result["challenge"]["meetings"])) > 0.3
    assert result["challenge"]["held"] is None and result["challenge"]["broken_by"] is None
    assert "not settled" in result["verdict"].splitlines()[0] and "More challengers.generations" in result["verdict"]
    longer = api.run("balance", "resume=latest", "challengers.generations=30", "trust_code=true", "workers=0")
    assert longer["challenge"]["broken_by"]["seat"] == "second"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["Skill", "game.plain=2"], "no player as strong as the usual bots"),
        (["Loophole", "challengers.generations=1"], "population must reach 20"),
        (["Loophole", "challengers.games=10"], "challengers.games must reach 20"),
        (["Loophole", "game.gain=0", "fresh_games=900"], "too close to be sure"),
    ],
)
def test_too_little_evidence_settles_nothing(words, reason):
    result = challenged(*words)
    assert result["challenge"]["held"] is None and reason in result["challenge"]["unsettled"] in result["verdict"]


@pytest.mark.parametrize("goal", ["{at_least:0.65,at_most:0.75}", "{value:0.62,tolerance:0.12}", "{at_least:0.6}"])
def test_the_challenge_is_no_stricter_than_the_ideal(goal):
    result = challenged("Loophole", "game.gain=0", f"ideal.first_share={goal}", "space.handicap=0.2")
    assert result["balanced"] and result["challenge"]["held"]


def test_rules_that_were_never_balanced_do_not_break():
    opening = challenged("Loophole", "game.gain=0", "space.handicap=0.2")["verdict"].splitlines()[0]
    assert opening.startswith("Not balanced yet") and opening.endswith("the seats are out of balance.")


@pytest.mark.parametrize("game", ["Stall", "Geneless"])
def test_the_winner_is_challenged_by_default_if_the_game_has_genes(game):
    write("games.py", GAMES.replace("    def play", "    def __init__(self, size=1):\n        pass\n\n    def play"))
    words = [f"game=games.py:{game}", "space.size=2", "games=20", "fresh_games=100", *SMALL[1:]]
    result = api.run("balance", *words, "workers=0", "track=false")
    assert (result["challenge"] is None) == (game == "Geneless")


def test_a_run_without_a_challenge_is_resumed_without_one():
    quick("game=gamma", "population=6", "budget.rounds=1")
    assert api.run("balance", "resume=latest", "budget.rounds=2", "workers=0")["challenge"] is None


def test_a_challenge_that_is_added_on_resuming_takes_its_own_settings():
    words, own = ["game=gamma", "population=6", "budget.rounds=1"], [*SMALL[1:], "challengers.trials=2"]
    whole = quick(*words, "challenge=true", *own, "outputs=whole")["challenge"]
    quick(*words)
    idle = api.run("balance", "resume=latest", "challengers.trials=3", "workers=0")
    assert "challengers.trials has no effect without challenge=true." in idle["notes"]
    added = api.run("balance", "resume=latest", "challenge=true", *own, "workers=0")["challenge"]
    assert len(added["meetings"]) == 2
    assert [added[key] for key in ("meetings", "search_games")] == [whole[key] for key in ("meetings", "search_games")]


@pytest.mark.full
@pytest.mark.parametrize("seed", [1, 2, 3, 4, 78])
def test_the_shipped_alpha_holds(seed):
    assert api.run("balance", "game=alpha-balanced", "space=none", seed=seed, track=False)["challenge"]["held"]


@pytest.mark.full
@pytest.mark.parametrize(
    "budget", ["{rounds:3}", "{rounds:1,generations:2,population:6}", "{rounds:2,generations:7,games:50}"]
)
def test_no_seed_or_budget_contradicts_the_others(budget):
    """A long search gives the first seat of these rules about 46%, and short ones anything from 35% to 60%."""
    rules = "slots=4 deck_size=25 hand=1 matches=2 life=23 black_extra_matches=2 black_extra_life=-2"
    words = [*(f"game.{each}" for each in rules.split()), "space=none", f"challengers={budget}", "track=false"]
    for seed in (1, 2, 3, 4, 78):
        challenge = api.run("balance", "game=alpha", *words, seed=seed)["challenge"]
        assert challenge["held"] is None or challenge["broken_by"]["seat"] == "second"


def test_games_that_never_end_are_no_balance():
    result = challenged("Stall", "fresh_games=100")
    assert result["challenge"]["metrics"]["first_share"]["met"] and result["challenge"]["held"] is False
    assert "games are degenerate: 100.0% of games stall" in result["verdict"]


def test_the_equilibrium_of_unlike_seats():
    rows, columns = seat_equilibrium([[0.9, 0.3, 0.95], [0.4, 0.6, 0.7]])
    assert np.allclose(rows, [0.25, 0.75]) and np.allclose(columns, [0.375, 0.625, 0])


def test_a_game_without_genes_is_refused_before_any_search():
    with pytest.raises(UserError, match="challenge=true evolves players, and Geneless has no genes"):
        challenged("Geneless")
    assert not Path("outputs", "balance").exists()


def test_a_stopped_challenge_goes_on_from_its_checkpoints():
    def outcome(result):
        return str(result["challenge"]).replace(result["output_dir"], "").split("'command'")[0]

    words = ["game=gamma", "search=grid", "space=none", "space.lead=[white,alternate]", *SMALL]
    whole = quick(*words, "outputs=whole")
    assert whole["winner"]["settings"] == {"lead": "alternate"}
    assert any("It takes a match" in (each["description"] or "") for each in whole["challenge"]["first"])
    with pytest.raises(KeyboardInterrupt):
        quick(*words, watcher=StopAt("trial 1, round 2, second seat"))
    before = {path: path.stat().st_mtime_ns for path in Path("outputs").rglob("challenge/*/checkpoint.json")}
    resumed = api.run("balance", "resume=latest", "workers=0")
    assert outcome(resumed) == outcome(whole)
    assert [path.stat().st_mtime_ns == then for path, then in before.items()].count(True) == len(before) - 1 == 3


def test_farkle_is_challenged_by_experts():
    words = ["game=farkle", "rules.target=1000", "players=conservative", "space=none", *SMALL]
    challenge = quick(*words, "fresh_games=20000")["challenge"]
    assert all(each["file"] for seat in ("first", "second") for each in challenge[seat] if each["weight"])
    _, command, *words = shlex.split(challenge["command"])
    played = api.run(command, *words, "games=20000", "seats=fixed", "seed=1", "workers=0", "track=false")
    assert played["p1_share"] == pytest.approx(challenge["metrics"]["first_share"]["value"], abs=0.02)
