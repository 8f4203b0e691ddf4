import numpy as np
import pytest

from evolve.games import watching
from evolve.games.watching import MATTER, USES, Spectator, Step, Use, drama
from evolve.matches.scheduler import Match, play
from evolve.runtime.workers import Workers


def _two(*firsts):
    return np.array([[each, 1 - each] for each in firsts])


def test_drama_follows_the_estimated_shares():
    found = drama(_two(0.5, 0.7, 0.45, 0.65, 0.2, 0.55, 0.95, 0.85, 0.92, 0.99), winners=1)
    assert (found["lead_changes"], found["comebacks"], found["decided_at"]) == (2, True, 0.8)
    assert [found[f"favourite_{at}"] for at in (0, 10, 20, 40, 90)] == [0.5, 1, 0, 0, 1]


def test_a_win_on_the_last_turn_changes_the_lead_and_a_draw_decides_nothing():
    stolen, drawn = (drama(_two(0.7, 0.7), winners) for winners in (2, 3))
    assert (stolen["lead_changes"], stolen["comebacks"], stolen["decided_at"]) == (1, False, 1)
    assert (drawn["lead_changes"], drawn["decided_at"], drawn["favourite_50"]) == (0, 1, 0.5)


class Noisy(Spectator):
    """Games of 20 decisions among three moves, of which the first is better by `gap`."""

    def __init__(self, gap, noise):
        self.gap, self.noise = gap, noise

    def record(self, match, number):
        return [Step(at % 2, "abb", 0, None) for at in range(20)], 1

    def shares(self, match, number, steps):
        return [[0.5, 0.5]] * len(steps)

    def worths(self, match, number, steps, luck):
        return np.random.default_rng([number, luck]).normal([0.4 + self.gap, 0.4, 0.4], self.noise, (len(steps), 3))

    def step_cost(self, match):
        return 1

    def estimate_cost(self, steps, of_moves):
        return 1


def _watched(gap, noise):
    return play(Noisy(gap, noise), [Match({}, ("a", "a")).on(range(60))], Workers())[0]


def test_noise_in_the_estimates_makes_no_decision_matter():
    assert watching.reading(_watched(0, 0.06), MATTER).low == 0
    assert watching.reading(_watched(0.03, 0), MATTER).value == 0
    assert watching.reading(tally := _watched(0.2, 0.02), MATTER).value == pytest.approx(1)
    assert tally.numbers[USES] == {Use("a", 20, 20, 20, 0, 40): 60, Use("b", 20, 0, 0, 20, 40): 60}
