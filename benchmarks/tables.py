"""What larger tables cost the simulation, in interleaved rounds of processor time."""

import time
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.support import Figure
from engine.farkle.personas.classic import Custom
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.matches.scheduler import play
from evolve.runtime.workers import Workers
from evolve.settings.dice import holding
from tests.engine.farkle.strategies import EXPERT
from tests.support import PERSONAS, setup

# One for each path through the kernel.
NAMES = ("conservative", "custom", "random", "risk-averse", "combo-hunter", "expert", "max-score")
_EVERYONE = PERSONAS | {"expert": EXPERT, "custom": Custom(450, 600, 2)}


def timed(game_setup, names, games, dice=()):
    """The seconds and the turns of a match in which everyone throws these dice."""
    game = FarkleGame.of(game_setup, Path())
    players = [holding(Player(name, _EVERYONE[name]), dice) for name in names]
    playable, match = game.playable(players), game.match(players, 1, games)
    started = time.process_time()
    (tally,) = play(playable, [match], Workers())
    return time.process_time() - started, tally.totals["turns"]


def compared(one, other):
    """The median of what each function gives, and of their ratios. A first round warms them up."""
    times = [(one(), other()) for _ in range(8)][1:]
    return *map(median, zip(*times, strict=True)), median(second / first for first, second in times)


def _turn(name, size):
    seconds, turns = timed(setup(players=size), [name, name], 200_000 // size)
    return seconds / turns


def tables():
    for name in NAMES:
        for size in (4, 8):
            _, larger, ratio = compared(partial(_turn, name, 2), partial(_turn, name, size))
            yield Figure(f"a turn of {size} × {name}, {1e9 * larger:.2f} ns, against 2", ratio, "×", most=2)
