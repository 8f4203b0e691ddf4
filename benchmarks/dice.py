"""What loaded dice cost the simulation and the mean turn, in interleaved rounds of processor time."""

import random
import time
from contextlib import ExitStack
from statistics import median

from benchmarks.release import checkout
from benchmarks.support import Figure
from benchmarks.tables import PERSONAS, clock, compared
from engine.farkle.exact.mean_turn import mean_turn
from evolve.files.catalogue import shipped
from tests.support import ROOT, setup

BEFORE = "3fc6055"  # the last commit in which all dice were fair
# Weak, so that turns are about as long as with fair dice; and strong, with a joker.
SETS = {
    "six different dice": ("ordinary", "odd", "even", "lucky", "unlucky", "misfortune"),
    "six different dice with a joker": ("weighted", "favourable", "lucky", "odd", "ordinary", "devils-head"),
}


def _fair_dice(then, now):
    for rules, persona in [("kcd", PERSONAS[0]), *(("default", each) for each in PERSONAS)]:
        call = f"turn({rules!r}, {persona!r}, 'greedy', 100_000)"
        old, new, ratio = compared((then, call), (now, call))
        times = f"{1e9 * old:.2f} ns, now {1e9 * new:.2f} ns"
        yield Figure(f"a turn with fair dice under `{rules}`, {persona} against greedy: {times}", ratio, "×", most=1.05)


def _different_dice(now):
    for words, ids in SETS.items():
        for persona in (PERSONAS[0], "expert", "max-score"):
            loaded, fair, ratio = compared(*((now, f"game({persona!r}, {each}, 200_000)") for each in (ids, ())), 7)
            rates = f"{1 / loaded:,.0f} games/s, and {1 / fair:,.0f} with fair dice"
            yield Figure(f"{persona} against greedy under `kcd`, both with {words}: {rates}", ratio, "×", least=0.333)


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
    with ExitStack() as stack:
        then, now = (stack.enter_context(clock(code)) for code in (checkout(BEFORE), ROOT))
        yield from _fair_dice(then, now)
        yield from _different_dice(now)
    yield from _mean_turns()
