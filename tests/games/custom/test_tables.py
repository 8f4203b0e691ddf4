"""The searches at tables of three and more, in a game from its rules that can be solved by hand."""

from pathlib import Path

import pytest

from evolve import api
from evolve.files.write import write_text
from tests.balance.support import job_of, quick
from tests.evolution.support import HERE
from tests.support import ROOT

# A seat wins in proportion to its tickets. Picking 1 doubles them; picking 2 does far more, but only for `loophole`.
RAFFLE = """
from dataclasses import dataclass


@dataclass
class Raffle:
    players: int = 3
    tickets: tuple[int, ...] = (2, 2, 2, 2)
    loophole: int = -1
    genes = {"pick": "0..2"}

    def start(self, random):
        self.player, self.drum, self.winner = 0, [], -1

    def moves(self):
        return range(3) if self.winner < 0 else ()

    def make(self, move, random):
        times = (1, 2, 8 if self.player == self.loophole else 1)[move]
        self.drum += [self.player] * times * self.tickets[self.player]
        self.player = (self.player + 1) % self.players
        if not self.player:
            self.winner = random.choice(self.drum)

    def outcome(self, player):
        return player == self.winner

    def bot_plain(self, random):
        return 0

    def bot_keen(self, random):
        return 1

    def evolved(self, genes, random):
        return genes["pick"]
"""
SMALL = ["challengers.trials=2", "challengers.rounds=2", "challengers.generations=2", "challengers.population=6"]
ONE_SEARCH = [
    "players=keen",
    "space=none",
    "challenge=true",
    "challengers.games=200",
    *SMALL,
    "objective.degenerate.rounds=0",
]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """One file for all tests, so that it is compiled once."""
    return f"game={write_text(tmp_path_factory.mktemp('raffle') / 'raffle.py', RAFFLE)}:Raffle"


def test_a_tournament_and_a_comparison_give_the_shares_of_their_mixed_tables(game):
    result = api.run("tournament", game, "pool.members=[plain,keen]", games=6000, **HERE)
    keen, plain = result["standings"]
    assert keen["win_share"] == pytest.approx((1 / 2 + 2 * 2 / 5) / 3, abs=0.015)
    assert (result["equilibrium"], plain["vs_equilibrium"]) == ({"keen": 1, "plain": 0}, pytest.approx(1 / 5, abs=0.02))
    compared = api.run("compare", game, "pool.members=[plain,keen]", players=["keen", "plain"], games=3000, **HERE)
    assert compared["players"][0]["win_share"] == pytest.approx((1 / 2 + 2 * 2 / 5 + 1 / 3) / 4, abs=0.015)


def test_pool_all_is_every_bot_that_can_play_at_the_table(game):
    members = job_of(game, "pool=all", command="tournament").members
    assert [each.player.name for each in members] == ["plain", "keen", "random", "mcts"]


def test_self_play_finds_the_best_pick(game):
    words = ["pool=self", "start=[plain.yaml]", "self_play.every=1", "generations=3"]
    write_text(Path("plain.yaml"), "kind: bot\nneeds_class: Raffle\ngenes: {pick: 0}")
    result = api.run("evolve", game, *words, population=8, games=200, fresh_games=3000, **HERE)
    assert result["rounds"][0]["gain"] == pytest.approx(1 / 2 - 1 / 3, abs=0.03)
    assert (result["genes"], result["exploitability"]) == ({"pick": 1}, pytest.approx(0, abs=0.01))


def test_balance_evens_the_seats_of_two_tables_at_once(game):
    words = ["game.tickets=[3,2,2,1]", "space.tickets.1=1..3", "space.tickets.4=1..3", "table_sizes=[3,4]"]
    result = quick(game, *words, "search=grid", "games=300", "objective.degenerate.rounds=0")
    assert result["winner"]["settings"] == {"tickets.1": 2, "tickets.4": 2}


def test_a_challenge_finds_a_loophole_that_only_the_last_seat_of_the_larger_table_has(game):
    challenge = quick(game, *ONE_SEARCH, "game.loophole=3", "table_sizes=[3,4]", "fresh_games=10000")["challenge"]
    broken = challenge["broken_by"]
    assert (challenge["held"], broken["seat"], broken["genes"]) == (False, "fourth of 4", {"pick": 2})
    assert broken["share"] == pytest.approx(8 / 14, abs=0.04)
    shares = [challenge["metrics"][f"seat{seat}_share_of_3"]["value"] for seat in (1, 2, 3)]
    assert shares == pytest.approx([1 / 3] * 3, abs=0.02)


def test_a_pick_that_is_better_for_everyone_breaks_no_balance(game):
    assert quick(game, *ONE_SEARCH[1:], "players=plain", "fresh_games=6000")["challenge"]["held"] is True


def test_a_challenge_takes_the_quick_genome_unless_it_is_told_otherwise():
    words = f"game={ROOT / 'examples' / 'pig_rules.py'}:Pig", "table_sizes=[3,4,5]"
    assert list(job_of(*words).challenger_genes) == ["hold", "catch_up", "race"]
    assert "hold" not in job_of(*words, "challengers.genome=weighted", "challenge=true").challenger_genes
    with pytest.raises(api.UserError, match=r"no genome best\. It has weighted and evolved"):
        job_of(*words, "challengers.genome=best")
