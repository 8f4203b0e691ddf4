import pytest

from engine.statistics import Estimate
from evolve.search.space import Gene, Space
from evolve.stats.profiles import Profiler, flat_range

SPACE = Space(tuple(Gene(name, range(1001), ()) for name in ("peak", "slope", "idle")))


def _measure(candidates, task):
    return [Estimate.known(0.6 - abs(peak - 333) * 1e-4 + slope * 1e-5) for peak, slope, _ in candidates]


def test_a_known_landscape_gives_its_ranges_importance_map_and_rounding():
    profiler = Profiler(SPACE, (336, 987, 123), _measure, 0.00105)
    rows = profiler.profiles(21, 7).genes
    assert [(row.flat_low, row.best, row.flat_high) for row in rows[::2]] == [(323, 333, 343), (0, 123, 1000)]
    assert rows[1].flat_low in (895, 896)
    mean_distance = sum(abs(value - 333) for value in range(0, 1001, 50)) / 21
    assert [row.importance for row in rows] == pytest.approx([mean_distance * 1e-4, 0.005, 0])
    pair = profiler.pair_map(rows, 3)
    assert (pair.x, pair.y, pair.win_share[2][1]) == ("peak", "slope", pytest.approx(0.6 - 0.0167 + 0.01))
    assert profiler.roundest(rows) == (330, 1000, 0)


def test_the_losses_of_rounding_count_together():
    def measure(candidates, task):
        return [Estimate.known(0.6 - sum(gene != 999 for gene in each) * 0.0006) for each in candidates]

    profiler = Profiler(SPACE, (999, 999, 999), measure, 0.001)
    assert sorted(profiler.roundest(profiler.profiles(3, 0).genes)) == [0, 999, 999]


def test_a_flat_range_does_not_span_a_valley():
    assert flat_range({0: 0.5, 1: 0.5, 2: 0.4, 3: 0.5005, 4: 0.3}, 2, 0.001) == (3, 3, 3)
