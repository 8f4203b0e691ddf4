from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from evolve import api
from evolve.games import solutions
from tests.support import setup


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
