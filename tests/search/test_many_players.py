"""Equilibria of small games for more than two, which can be solved by hand."""

import pytest

from evolve.search.many_players import SymmetricGame, fictitious_play


def _game(count, seats, claim):
    """Each seat wins in proportion to its `claim` on the company."""

    def measure(companies):
        return [{x: claim(x, each) / sum(claim(y, each) for y in each) for x in each} for each in companies]

    return SymmetricGame(count, seats, measure)


def test_the_strongest_member_alone_is_the_equilibrium():
    game = _game(20, 8, lambda member, company: 1 + member % 11)
    assert game.equilibrium([0]) == {10: 1}
    assert game.against({10: 1})[[0, 10]] == pytest.approx([1 / 78, 1 / 8])


def test_a_game_that_pays_the_odd_one_out_has_a_mix_which_no_table_of_pairs_shows():
    # Alone, member 0 takes 2/3 and member 1 takes 1/2. With weight p on 0, it wins p²/3 + 2p(1 − p)/4 + 2(1 − p)²/3,
    # which is the even share at p = 2/3.
    game = _game(
        3, 3, lambda member, company: 0.01 if member == 2 else (4, 2)[member] if company.count(member) == 1 else 1
    )
    mix = game.equilibrium([2])
    assert mix == pytest.approx({0: 2 / 3, 1: 1 / 3}, abs=1e-4)
    assert game.against(mix).max() == pytest.approx(1 / 3, abs=1e-5)


def test_a_cycle_is_mixed():
    game = _game(3, 4, lambda member, company: 2 ** company.count((member + 1) % 3))
    assert game.equilibrium([0]) == pytest.approx(dict.fromkeys(range(3), 1 / 3), abs=1e-3)


def test_each_seat_finds_its_own_best_member_and_a_cycle_between_two_is_mixed():
    def shares(step, tries):
        """The first seat wants to match the second, which does not want that. The third does best with b."""
        return [(table[0] == table[1], table[0] != table[1], table[2] == "b")[seat] for seat, table in tries]

    first, second, third = fictitious_play([{"a": 1, "b": 0}] * 3, shares, 6000)
    assert [*first, *second] == pytest.approx([0.5] * 4, abs=0.05)
    assert third == [0, 1]
