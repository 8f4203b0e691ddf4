import numpy as np

from evolve.matches.scheduler import Match, Playable, play
from evolve.runtime.workers import Workers


class Draws(Playable):
    def play(self, match):
        return {"result": np.full(len(match.games), 2)}

    def cost(self, match):
        return 0.4


class TwoWorkers(Workers):
    """Gives each task to the worker that has had the fewest games, as if all games took equally long."""

    count = 2

    def map(self, function, shared, tasks):
        self.games = [0, 0]
        for task in tasks:
            self.games[np.argmin(self.games)] += sum(len(block.match.games) for block in task)
            yield function(shared, task)


def test_two_workers_end_a_long_match_together():
    for games in (5_000_000, 8_000_000):
        (tally,) = play(Draws(), [Match({}, ("one", "two"), games=range(games))], workers := TwoWorkers())
        assert tally.games == games
        assert max(workers.games) < 0.51 * games
