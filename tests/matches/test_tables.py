"""Who sits with whom: a tournament's schedule, and tables that are drawn from mixes."""

from collections import Counter
from itertools import combinations

import pytest

from evolve.matches.mixed import drawn
from evolve.matches.schedule import schedule
from evolve.matches.scheduler import Match


@pytest.mark.parametrize(
    ("entrants", "seats", "most"),
    [(2, 3, 9), (2, 8, 99), (3, 4, 99), (4, 4, 9), (8, 4, 420), (8, 4, 60), (5, 8, 40), (10, 8, 90), (12, 3, 132)],
)
def test_everyone_plays_equally_often_and_meets_everyone_equally_often(entrants, seats, most):
    tables = schedule(entrants, seats, most)
    assert len(tables) <= max(most, entrants * (entrants - 1))
    taken = Counter(each for table in tables for each in table)
    assert (len(taken), set(taken.values())) == (entrants, {len(tables) * seats // entrants})
    assert all(max(map(table.count, table)) == -(-seats // entrants) for table in tables)
    met = Counter(pair for table in tables for pair in combinations(sorted(set(table)), 2))
    assert (len(met), len(set(met.values()))) == (entrants * (entrants - 1) // 2, 1)
    follows = Counter((table[at - 1], table[at]) for table in tables for at in range(seats))
    counts = [follows[a, b] for a in range(entrants) for b in range(entrants) if a != b]
    assert max(counts) - min(counts) <= 2


def test_a_short_schedule_has_every_table_in_every_order_once():
    assert schedule(4, 3, 8) == [(0, 1, 2), (0, 1, 3), (0, 2, 1), (0, 2, 3), (0, 3, 1), (0, 3, 2), (1, 2, 3), (1, 3, 2)]


@pytest.mark.parametrize("most", [50, 1000])
def test_drawn_tables_share_out_the_deals_and_seat_each_member_by_its_weight(most):
    match, mix = Match({}, (), True, 7, table_size=6).on(range(500, 2500)), {"a": 0.5, "b": 0.3, "c": 0.2, "none": 0}
    tables = drawn(match, [mix] * 5, most)
    assert [deal for _, part in tables for deal in part.deals] == list(match.deals)
    assert 30 < len(tables) <= most
    for seat in range(5):
        taken = {name: sum(len(part.deals) for table, part in tables if table[seat] == name) / 2000 for name in mix}
        assert taken == pytest.approx(mix, abs=0.005)
