"""`challenge=true`, mostly on games small enough to be solved by hand."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

from engine.errors import UserError
from evolve import api
from evolve.balance.challengers import seat_equilibrium
from evolve.commands.balance import show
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


class Geneless:
    bots = ["plain"]

    def play(self, first, second, random):
        return {"result": "draw", "rounds": 3}
'''
SMALL = ["challenge=true", "challengers.generations=4", "challengers.population=8", "challengers.rounds=2"]


def challenged(game, *words, **options):
    write("games.py", GAMES)
    space = ["search=grid", "space.handicap=[0,0.2]"] * (game == "Loophole")
    return quick(f"game=games.py:{game}", *space, *SMALL, "fresh_games=12000", *words, **options)


def printed(result):
    console = Console(record=True, width=200)
    console.print(*show(result), sep="\n", markup=False)
    return console.export_text()


@pytest.mark.parametrize(("seat", "name", "share"), [(0, "first", 0.8), (1, "second", 0.2)])
def test_a_loophole_breaks_the_balance_and_is_written_down(seat, name, share):
    result = challenged("Loophole", f"game.seat={seat}")
    challenge, breaker = result["challenge"], result["challenge"]["broken_by"]
    assert result["balanced"] and not challenge["held"] and result["winner"]["settings"] == {"handicap": 0}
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
    result = challenged("Loophole", "game.gain=0.1", "challengers.tolerance=0.15")
    assert result["challenge"]["held"] and result["challenge"]["broken_by"] is None
    assert result["verdict"].splitlines()[0].endswith("The balance held against evolved players.")


def test_strategies_in_a_cycle_favour_neither_seat():
    challenge = challenged("Pennies", "challengers.rounds=3")["challenge"]
    assert challenge["held"]
    for seat in ("first", "second"):
        tails = sum(each["weight"] for each in challenge[seat] if each["genes"] == {"side": "tails"})
        assert tails == pytest.approx(0.5, abs=0.05)


def test_games_that_never_end_are_no_balance():
    result = challenged("Stall", "fresh_games=100")
    assert result["challenge"]["metrics"]["first_share"]["met"] and not result["challenge"]["held"]
    assert "Their games are degenerate: 100.0% of games stall" in result["verdict"]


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
        quick(*words, watcher=StopAt("round 2, second seat"))
    before = {path: path.stat().st_mtime_ns for path in Path("outputs").rglob("challenge/*/checkpoint.json")}
    resumed = api.run("balance", "resume=latest", "workers=0")
    assert outcome(resumed) == outcome(whole)
    assert [path.stat().st_mtime_ns == then for path, then in before.items()].count(True) == len(before) - 1 == 3


def test_farkle_is_challenged_by_experts():
    words = ["game=farkle", "rules.target=1000", "players=conservative", "space=none", *SMALL]
    challenge = quick(*words, "fresh_games=20000")["challenge"]
    assert all(challenge[seat][0]["file"] and challenge[seat][0]["weight"] == 1 for seat in ("first", "second"))
    _, command, *words = shlex.split(challenge["command"])
    played = api.run(command, *words, "games=20000", "seats=fixed", "seed=1", "workers=0", "track=false")
    assert played["p1_share"] == pytest.approx(challenge["metrics"]["first_share"]["value"], abs=0.02)
