"""`evolve` on Pig from its rules, beside the Pig that has its own simulator.

    python -m benchmarks.evolving_rules [seed ...]

Both run with their defaults on one core. The times are processor time, and leave the first compile out. The seeds are
1 to 5 unless you give others; the slow form runs only with the first.
"""

import os
from pathlib import Path

from benchmarks.support import Figure, empty_folder, farkle, given_seeds, print_table

EXAMPLES = Path(__file__).parent.parent / "examples"
RULES, SIMULATOR = (f"game={EXAMPLES / name}:Pig" for name in ("pig_rules.py", "pig.py"))
LEAST_RATIO, LEAST_SHARE = 10, 47


def _evolved(game, seed):
    before = os.times()
    result = farkle("evolve", game, f"seed={seed}", "workers=0")
    after = os.times()
    return result, after.children_user + after.children_system - before.children_user - before.children_system


def figures(seeds):
    farkle("match", RULES, "games=2")
    _, slow = _evolved(SIMULATOR, seeds[0])
    yield Figure("with its own simulator", slow, "s")
    for seed in seeds:
        result, seconds = _evolved(RULES, seed)
        yield Figure(f"seed {seed}: from its rules, in {seconds:.1f} s", slow / seconds, "× as fast", least=LEAST_RATIO)
        exact = farkle("match", RULES, f"p1={result['champion']}", "p2=optimal", "seats=swap", "method=exact")
        name = f"seed {seed}: its champion from {len(result['genes'])} features against optimal play"
        yield Figure(name, 100 * exact["p1_share"], "%", least=LEAST_SHARE)


if __name__ == "__main__":
    with empty_folder():
        print_table(figures(given_seeds()))
