"""A grade at a larger table: its shares are those of `match`, and its habits add up to its shortfall."""

import numpy as np
import pytest

from evolve import api
from evolve.analysis import table_grade
from evolve.analysis.table_grade import Departure, costly_habits, departures
from evolve.commands import grade
from evolve.games.farkle.playouts import built_in
from evolve.runs.session import Watcher
from tests.support import setup

RULES = ["rules.players=3", "rules.target=2000", "rules.piggyback=true"]


@pytest.fixture(autouse=True)
def less_work(monkeypatch):
    monkeypatch.setattr(table_grade, "_TURNS", 12_000_000)


def test_it_gives_the_shares_and_names_the_habit_that_a_persona_has():
    hasty = "personas.cautious.risk_dice=6"
    found = api.run("grade", *RULES, "persona=cautious", hasty, "pool.members=[greedy]")
    match = api.run("match", *RULES, "p1=cautious", hasty, "p2=greedy", "seats=swap", "seed=1", "track=false")
    assert found["pool_win_share"] == pytest.approx(match["p1_share"], abs=0.01)
    assert found["pool_win_share_high"] < found["even_share"] < found["strong_pool_win_share_low"]
    assert {each["text"].split(" dice")[0] for each in found["habits"][:2]} < {f"banks with {x}" for x in (4, 5, 6)}
    assert found["habits"][0]["text"] in " ".join(map(str, grade.COMMAND.lines(found)))


def test_the_costs_of_a_game_add_up_to_the_shortfall():
    game_setup = setup(players=3, target=2000, piggyback=True)
    found, games = departures(built_in("risky"), built_in("max-score"), game_setup, (), 1, Watcher())
    by_game = np.bincount([each.game for each in found], [each.cost for each in found], games)
    match = api.run("match", *RULES, "p1=risky", "p2=max-score", "seats=swap", "seed=1", "track=false")
    shortfall, error = 1 / 3 - match["p1_share"], by_game.std() / np.sqrt(games)
    assert abs(by_game.mean() - shortfall) < 3 * error < shortfall / 2


def test_noise_is_no_habit():
    noise = np.random.default_rng(1).normal(0, 0.05, (200, 40))
    found = [Departure(game, f"habit {habit}", 0, cost) for (game, habit), cost in np.ndenumerate(noise)]
    real = [Departure(game, "banks at {}", 300, 0.03 + cost) for game, cost in enumerate(noise[:, 0])]
    assert [each.text for each in costly_habits(found + real, 200)] == ["banks at 300"]
