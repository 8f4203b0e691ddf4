"""What house rules and larger tables cost the simulation, in interleaved rounds of processor time."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median

from benchmarks.release import checkout
from benchmarks.support import Figure
from tests.support import ROOT

BEFORE = "b9e9d46"  # the last commit that played only two, without house rules
RULES = ("default", "basic", "cardgames", "kcd", "playmonster", "zilch")
# One for each path through the kernel.
PERSONAS = ("conservative", "custom", "random", "risk-averse", "combo-hunter", "expert", "max-score")
# Evaluates each line that it is sent, and prints the seconds. Only `game` needs more than the older commits have.
_CLOCK = """
import itertools, sys, time
from pathlib import Path
from engine.farkle.personas.classic import Custom
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import CandidateMatches
from evolve.games.farkle.matches import FarkleMatches
from evolve.games.farkle.matches import farkle_match
from evolve.matches.scheduler import Match, play
from evolve.runtime.workers import Workers
from tests.farkle.strategies import EXPERT
from tests.support import FIXED, PERSONAS, setup

everyone = PERSONAS | {"expert": EXPERT, "custom": Custom(450, 600, 2)}
players = {name: Player(name, persona) for name, persona in everyone.items()}

workers, fresh = Workers(), itertools.count()

def timed(game, matches):
    started = time.process_time()
    tallies = play(game, matches, workers)
    return time.process_time() - started, tallies

def turn(rules, one, two, games, **table):
    match = farkle_match(players[one], players[two], True, 1, games, *table.values())
    seconds, (tally,) = timed(FarkleMatches(setup(rules, **table), Path()), [match])
    return seconds / tally.totals["turns"]

def game(one, ids, games):
    from evolve.files.catalogue import shipped
    from evolve.settings.dice import holding
    dice = tuple(die for each in ids for die in shipped().dice if die.id == each)
    assert len(dice) == len(ids)
    match = farkle_match(holding(players[one], dice), holding(players["greedy"], dice), True, 1, games)
    return timed(FarkleMatches(setup("kcd"), Path()), [match])[0] / games

def small_match(deals, target, population):
    candidates = [Player("", Custom(300 + each, 1 + next(fresh) % 999, 2)) for each in range(population)]
    matches = [Match({}, (one, players[two]), True, 1, range(2 * deals)) for one in candidates for two in FIXED]
    game, size = CandidateMatches(setup(target=target), Path()), 16  # the matches in one thread's task
    return sum(timed(game, matches[at : at + size])[0] for at in range(0, len(matches), size)) / len(matches)

for line in sys.stdin:
    print(eval(line), flush=True)
"""


@contextmanager
def clock(code):
    environment = os.environ | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-P", "-c", _CLOCK], env=environment, **pipes) as process:

        def seconds(call):
            print(call, file=process.stdin)
            return float(process.stdout.readline())

        yield seconds


def compared(one, other, rounds=11):
    """The median of each side, which is a clock and its call, and of their ratios. A first round warms them up."""
    times = [[seconds(call) for seconds, call in (one, other)] for _ in range(1 + rounds)][1:]
    return *map(median, zip(*times, strict=True)), median(second / first for first, second in times)


def tables():
    with ExitStack() as stack:
        then, now = (stack.enter_context(clock(code)) for code in (checkout(BEFORE), ROOT))
        cases = [(rules, PERSONAS[0]) for rules in RULES] + [(RULES[0], persona) for persona in PERSONAS[1:]]
        for rules, persona in cases:
            call = f"turn({rules!r}, {persona!r}, 'greedy', 100_000)"
            old, new, ratio = compared((then, call), (now, call))
            name = f"a turn under `{rules}`, {persona} against greedy: {1e9 * old:.2f} ns, now {1e9 * new:.2f} ns"
            yield Figure(name, ratio, "×", most=1.05)
        for persona in PERSONAS:
            for size in (4, 8):
                two, more = (
                    f"turn('default', {persona!r}, {persona!r}, {200_000 // n}, players={n})" for n in (2, size)
                )
                _, new, ratio = compared((now, two), (now, more), 7)
                yield Figure(f"a turn of {size} × {persona}, {1e9 * new:.2f} ns, against 2", ratio, "×", most=2)
        for name, call, most in (
            ("the overhead of one of a search's matches", "small_match(1, 50, 200)", 0.33),
            ("one of a search's matches, of 500 deals", "small_match(500, 10_000, 32)", 1.05),
        ):
            old, new, ratio = compared((then, call), (now, call))
            yield Figure(f"{name}: {1e6 * old:.0f} µs, now {1e6 * new:.0f} µs", ratio, "×", most=most)
