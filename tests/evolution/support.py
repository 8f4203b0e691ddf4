"""Two small games whose answers are known."""

from functools import cache

import numpy as np

from evolve.files.user_code import UserCode
from tests.support import ROOT

PIG = f"{ROOT / 'examples' / 'pig.py'}:Pig"
HERE = {"workers": 0, "track": False, "seed": 1}
# Each hand's weight in the equilibrium is the edge in the pairing that it has no part in.
HANDS_MIX = {"rock": 2 / 9, "paper": 4 / 9, "scissors": 3 / 9}
HANDS = """
class Hands:
    bots = ["rock", "paper", "scissors"]
    genes = {"hand": ["rock", "paper", "scissors"]}
    wins = {("rock", "scissors"): 0.9, ("scissors", "paper"): 0.7, ("paper", "rock"): 0.8}

    def play(self, first, second, random):
        one, two = (bot if isinstance(bot, str) else bot["hand"] for bot in (first, second))
        chance = self.wins.get((one, two)) or 1 - self.wins.get((two, one), 0.5)
        return {"result": "first_wins" if random.random() < chance else "second_wins", "rounds": 1}
"""


@cache
def _turn(hold):
    """The sums at which a turn of Pig that holds at this one can end, and their chances."""
    chances = np.zeros(hold + 6)
    chances[0] = 1
    for points in range(hold):
        chances[points + 2 : points + 7] += chances[points] / 6
    return np.arange(hold, hold + 6), chances[hold:]


def pig_odds(one, two, target=100):
    """Each bot's exact chance to win at Pig if it starts."""
    game, wins = UserCode.named(PIG).load()(target), np.zeros((2, target + 6, 2 * target))

    def banked(side, bot, mine, other):
        sums, chances = _turn(min(game.hold(bot, mine, other), target - mine))
        return chances @ (1 - wins[1 - side, other, mine + sums]), 1 - chances.sum()

    for a in reversed(range(target)):
        for b in reversed(range(target)):
            (gain, bust), (other_gain, other_bust) = banked(0, one, a, b), banked(1, two, b, a)
            wins[0, a, b] = (gain + bust * (1 - other_gain - other_bust)) / (1 - bust * other_bust)
            wins[1, b, a] = other_gain + other_bust * (1 - wins[0, a, b])
    return wins[0, 0, 0], wins[1, 0, 0]


def pig_share(one, two, target=100):
    """The first bot's exact win share over both seats."""
    starting, other_starting = pig_odds(one, two, target)
    return (starting + 1 - other_starting) / 2
