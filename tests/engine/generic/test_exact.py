import numpy as np
import pytest

from engine.errors import BeyondExactError
from engine.generic import exact
from engine.generic.runner import MOST_MOVES, Bot
from tests.engine.generic.support import EXAMPLES, OPTIMAL, RANDOM, WEIGHTED, coin_pig, own, runner_of


@pytest.mark.parametrize("compile", [True, False])
@pytest.mark.parametrize(("target", "share"), [(3, 6 / 11), (4, 2236 / 4165), (5, 1026 / 1925)])
def test_pig_with_a_coin_has_its_known_values(target, share, compile):
    runner = coin_pig(compile=compile, target=target)
    assert runner.solution().first_share == pytest.approx(share, abs=1e-11)
    assert runner.odds([OPTIMAL] * 2).winners[1] == pytest.approx(share, abs=1e-10)


def test_pig_to_100_has_its_known_values():
    pig = runner_of("Pig", EXAMPLES / "pig_rules.py")
    assert pig.solution() == (960_894, pytest.approx(0.5305927, abs=5e-8))
    first, second = pig.odds([own("hold20"), OPTIMAL]).winners[1], pig.odds([OPTIMAL, own("hold20")]).winners[2]
    assert (first + second) / 2 == pytest.approx(0.4601, abs=5e-5)
    # The often quoted 44.51% is against the best answer to holding at 20, which is not optimal play.
    assert 1 - (pig.answer(own("hold20"), 0) + pig.answer(own("hold20"), 1)) / 2 == pytest.approx(0.4451, abs=5e-5)


@pytest.mark.full
def test_a_head_start_of_four_nearly_evens_pig():
    pig = runner_of("Pig", EXAMPLES / "pig_rules.py", head_start=4)
    assert pig.solution().first_share == pytest.approx(0.5015947, abs=5e-8)


def test_noughts_and_crosses_is_a_draw_that_optimal_play_reaches_in_many_ways():
    runner = runner_of("Noughts")
    assert runner.solution() == (4520, 0.5)
    assert runner.odds([OPTIMAL, OPTIMAL]).winners == {3: pytest.approx(1)}
    assert 2 not in runner.odds([OPTIMAL, RANDOM]).winners
    assert runner.odds([RANDOM, RANDOM]).winners == pytest.approx({1: 737 / 1260, 2: 121 / 420, 3: 8 / 63})
    assert len({runner.begin([OPTIMAL] * 2, 1, number, False).choose() for number in range(60)}) == 9
    assert (runner.positions(4520), runner.positions(4519)) == (4520, None)


@pytest.mark.parametrize("bots", [[WEIGHTED, own("moody")], [RANDOM, own("moody"), WEIGHTED], [OPTIMAL, RANDOM]])
def test_exact_odds_agree_with_played_games(bots):
    runner, count = coin_pig(target=5, players=len(bots)), 40_000
    odds, games = runner.odds(bots), runner.play(bots, 3, range(count), False)
    assert sum(odds.winners.values()) == pytest.approx(1, abs=1e-10)
    for winners, chance in odds.winners.items():
        assert np.mean(games.winners == winners) == pytest.approx(chance, abs=4 * (chance / count) ** 0.5)
    assert games.moves.mean() == pytest.approx(odds.moves, abs=4 * games.moves.std() / count**0.5)


def test_bots_that_never_end_a_game_are_unfinished_both_ways():
    runner, bots = coin_pig(), [own("idle")] * 2
    assert runner.odds(bots)[:2] == ({0: 1}, MOST_MOVES)
    assert [each.tolist() for each in runner.play(bots, 1, range(1), False)[:2]] == [[0], [MOST_MOVES]]


def test_optimal_play_makes_progress_where_circling_keeps_the_value_and_circles_to_save_a_draw():
    for lucky in (False, True):
        won = runner_of("Ring", compile=False, lucky=lucky)
        assert won.odds([OPTIMAL] * 2).winners == {1: pytest.approx(1)}
    trap = runner_of("Ring", compile=False, trap=True)
    assert (trap.solution().first_share, trap.odds([OPTIMAL] * 2).winners) == (0.5, {0: 1})
    with pytest.raises(BeyondExactError, match="for ever while luck"):
        runner_of("Ring", compile=False, trap=True, lucky=True).solution()


def test_a_view_gives_what_each_move_is_worth():
    play = coin_pig().begin([RANDOM] * 2, 1, 0, False)
    assert play.view(OPTIMAL) == (pytest.approx([6 / 11, 5 / 11]), pytest.approx([6 / 11, 5 / 11]))


def test_what_cannot_be_listed_is_refused_with_its_reason():
    with pytest.raises(BeyondExactError, match=r"random\.random"):
        runner_of("Faulty", compile=False, fault=9).solution()
    with pytest.raises(BeyondExactError, match="something is hidden"):
        runner_of("Guess", compile=False).solution()
    with pytest.raises(BeyondExactError, match="3 players"):
        coin_pig(players=3).solution()
    with pytest.raises(BeyondExactError, match="mcts has no exact odds"):
        coin_pig().odds([Bot("mcts", 10), RANDOM])
    with pytest.raises(BeyondExactError, match="rarer than one in 1,000,000"):
        runner_of("Caravan", EXAMPLES / "caravan.py", compile=False).odds([RANDOM] * 4)


@pytest.mark.parametrize("compile", [True, False])
def test_positions_and_moves_that_only_look_alike_are_kept_apart(compile):
    runner = runner_of("LookAlikes", compile=compile)
    assert runner.solution().first_share == pytest.approx(1 / 8)
    assert runner.odds([own("seller"), RANDOM]).winners[1] == pytest.approx(1 / 8)


def test_a_solution_is_stored_for_its_settings_and_solved_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(exact, "_SMALL", 0)
    solves, solve = [], exact.optimised
    monkeypatch.setattr(exact, "optimised", lambda *arguments: solves.append(1) or solve(*arguments))

    def in_a_new_command(target):
        exact._solved.clear()
        pig = coin_pig(cache=tmp_path, target=target)
        games = pig.play([OPTIMAL, RANDOM], 1, range(50), True)
        view = pig.begin([OPTIMAL] * 2, 1, 0, False).view(OPTIMAL)
        return pig.solution(), pig.positions(10**4), pig.positions(3), games.moves.tolist(), view

    first = in_a_new_command(5)
    assert (in_a_new_command(5), len(solves)) == (first, 1)
    (path,) = tmp_path.glob("*.solution")
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + b"damage" + data[len(data) // 2 + 6 :])
    assert (in_a_new_command(5), len(solves)) == (first, 2)
    shares = [in_a_new_command(target)[0].first_share for target in (3, 4)]
    assert shares == pytest.approx([6 / 11, 2236 / 4165], abs=1e-11)
    assert len(list(tmp_path.glob("*.solution"))) == 2


_READS_ITS_GOAL = """
import os

class Count:
    players = 2
    def __init__(self): self.goal = int(os.environ["GOAL"])
    def start(self, random): self.player = self.total = 0
    def moves(self): return [1, 2] if self.total < self.goal else []
    def make(self, move, random): self.player, self.total = 1 - self.player, self.total + move
    def outcome(self, player): return player != self.player
"""


@pytest.mark.parametrize("compile", [True, False])
def test_a_solution_follows_the_data_that_the_constructor_reads(compile, tmp_path, monkeypatch):
    monkeypatch.setattr(exact, "_SMALL", 0)
    (file := tmp_path / "count.py").write_text(_READS_ITS_GOAL)
    for goal, share in (("9", 0), ("10", 1)):
        monkeypatch.setenv("GOAL", goal)
        assert runner_of("Count", file, compile, cache=tmp_path).solution().first_share == share
