import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evolve import api
from evolve.files.persona_file import Player
from evolve.games.farkle import solutions
from tests.support import PERSONAS, setup


def solve(*more):
    return api.run("solve", "rules.target=600", *more)


def test_a_solution_serves_every_head_start_but_no_other_rules():
    assert [solve(*more)["cached"] for more in ([], [], ["rules.head_start=100"], ["rules.min_bank=100"])] == [
        False,
        True,
        True,
        False,
    ]
    assert (
        solve("rules.head_start=100")["first_player_win"]
        == solve("rules.head_start=100", "outputs=new")["first_player_win"]
    )
    assert solve("against=greedy")["best_response"] != solve("against=greedy", "endgame=false")["best_response"]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:4000] + b"\xff" * 8 + b[4008:]]
)
def test_a_damaged_cache_is_rebuilt(damage):
    right = solve()["first_player_win"]
    (path,) = Path("outputs/solutions").glob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    again = solve()
    assert (again["first_player_win"], again["cached"], solve()["cached"]) == (right, False, True)


def test_an_outdated_cache_is_not_used(monkeypatch):
    solve()
    monkeypatch.setattr(solutions, "SOLUTION_VERSION", solutions.SOLUTION_VERSION + 1)
    assert not solve()["cached"]


def test_those_who_want_one_solution_at_once_solve_it_once():
    askers = [solutions.Solutions(Path("outputs")) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        shares = set(threads.map(lambda each: each.optimal(setup(target=1000).rules).to_move[0, 0, 0], askers))
    assert (len(shares), sum(each.solved for each in askers)) == (1, 1)


def test_a_cache_that_cannot_be_written_costs_only_a_note():
    Path("outputs").mkdir()
    Path("outputs/solutions").touch()
    watcher, heard = api.Watcher(), []
    watcher.note = heard.append
    assert 0 < api.run("solve", "rules.target=600", watcher=watcher)["first_player_win"] < 1
    assert "could not be cached" in heard[0]


def test_those_who_want_the_same_answers_in_another_order_solve_each_once():
    players = [Player(name, PERSONAS[name]) for name in ("greedy", "risky", "optimal", "greedy", "cautious")]
    game_setup, askers = setup(target=1000), [solutions.Solutions(Path("outputs")) for _ in range(2)]
    with ThreadPoolExecutor(2) as threads:
        one, two = threads.map(lambda each, step: each.best_answers(players[::step], game_setup), askers, (1, -1))
    assert one == two[::-1] == [solutions.Solutions(Path("alone")).best_answers([p], game_setup)[0] for p in players]
    assert sum(each.solved for each in askers) == 5  # four answers, and optimal play


@pytest.mark.parametrize("damage", [Path.touch, Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-99])])
def test_the_best_moves_are_the_same_from_any_state_of_the_cache(damage):
    def play():
        solutions._policies.clear()
        return api.run("match", "rules.target=600", p1="optimal", games=2000, seed=1, track=False)["p1_mean_score"]

    right, files = play(), list(Path("outputs/solutions").glob("*.npz"))
    assert len(files) == 2
    for path in files:
        damage(path)
        assert play() == right


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch):
    for least in (0, 100):
        solve(f"rules.min_bank={least}")
    files = list(Path("outputs/solutions").glob("*.npz"))
    monkeypatch.setattr(solutions, "MOST_BYTES", 2.5 * files[0].stat().st_size)
    killed = Path("outputs/solutions/.0123.tmp")
    killed.write_bytes(files[0].read_bytes())
    for path in (*files, killed):
        os.utime(path, (0, 0))
    assert [solve(f"rules.min_bank={least}")["cached"] for least in (0, 200, 0, 200)] == [True, False, True, True]
    assert len(list(Path("outputs/solutions").glob("*.npz"))) == 2
    assert not killed.exists()


def test_a_solution_under_a_penalty_is_read_back_and_serves_every_head_start():
    rules = "rules.farkle_penalty=100", "rules.opening=300"
    solved, again, ahead = solve(*rules), solve(*rules), solve(*rules, "rules.head_start=200")
    assert [each["cached"] for each in (solved, again, ahead)] == [False, True, True]
    assert solved["first_player_win"] == again["first_player_win"] > ahead["first_player_win"]
    assert not solve(*rules, "rules.penalty_after=2")["cached"]


def test_what_would_fill_the_cache_is_not_stored(monkeypatch):
    solve()
    (path,) = Path("outputs/solutions").glob("*.npz")
    monkeypatch.setattr(solutions, "MOST_BYTES", path.stat().st_size)
    assert not solve("rules.target=1000")["cached"]
    assert list(Path("outputs/solutions").glob("*.npz")) == [path]
