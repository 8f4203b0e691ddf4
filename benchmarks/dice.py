"""What loaded dice cost the simulation and the mean turn, in interleaved rounds of processor time."""

import random
import time
from functools import partial
from statistics import median

from benchmarks.support import Figure
from benchmarks.tables import compared, timed
from engine.farkle.exact.mean_turn import mean_turn
from evolve.files.catalogue import shipped
from tests.support import setup

# Weak, so that turns are about as long as with fair dice; and strong, with a joker.
SETS = {
    "six different dice": ("ordinary", "odd", "even", "lucky", "unlucky", "misfortune"),
    "six different dice with a joker": ("weighted", "favourable", "lucky", "odd", "ordinary", "devils-head"),
}


def _game(name, ids):
    by_id = {die.id: die for die in shipped().dice}
    return timed(setup("kcd"), [name, "greedy"], 200_000, tuple(by_id[each] for each in ids))[0] / 200_000


def _different_dice():
    for words, ids in SETS.items():
        for name in ("conservative", "expert", "max-score"):
            loaded, fair, ratio = compared(partial(_game, name, ids), partial(_game, name, ()))
            rates = f"{1 / loaded:,.0f} games/s, and {1 / fair:,.0f} with fair dice"
            yield Figure(f"{name} against greedy under `kcd`, both with {words}: {rates}", ratio, "×", least=0.333)


def _mean_turns():
    rules, catalogue, chance = setup("kcd").rules, shipped().dice, random.Random(1)

    def milliseconds(dice):
        started = time.process_time()
        mean_turn(rules, tuple(dice))
        return 1000 * (time.process_time() - started)

    milliseconds(catalogue[:1] * 6)  # loads the compiled code
    times = sorted(milliseconds(chance.sample(catalogue, 6)) for _ in range(200))
    name = "the mean turn of a new set of six different dice, with its tables (Gaetarra's calculator states 45 ms)"
    yield Figure(f"{name}: median of 200", median(times), "ms", most=45)
    yield Figure("the same, mean", sum(times) / len(times), "ms", most=45)
    yield Figure("the same, slowest", times[-1], "ms")


def dice():
    yield from _different_dice()
    yield from _mean_turns()
