"""Every headline figure beside its baseline or goal: `python -m benchmarks [part ...]`."""

import platform
import sys

from benchmarks import speed
from benchmarks.designing import designing
from benchmarks.dice import dice
from benchmarks.duel import duel
from benchmarks.first_use import first_use
from benchmarks.lab import lab
from benchmarks.penalty import penalty
from benchmarks.playouts import family, playouts
from benchmarks.review import review
from benchmarks.support import empty_folder, farkle, print_table
from benchmarks.turn_rules import turn_rules
from benchmarks.waits import waits
from engine.threads import cores

PARTS = {
    part.__name__: part
    for part in (
        *speed.PARTS,
        penalty,
        turn_rules,
        playouts,
        family,
        dice,
        duel,
        lab,
        waits,
        designing,
        first_use,
        review,
    )
}


def figures(names):
    for name in names:
        with empty_folder():
            # Compiling happens once after an install, and is left out.
            farkle("match", "p1=optimal", "rules.target=500", "games=2")
            farkle("match", "method=exact", "rules.target=500")
            yield from PARTS[name]()


if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"{', '.join(unknown)}: no such part. Choose from {', '.join(PARTS)}.")
print(f"{platform.system()} {platform.machine()}, {cores()} cores, Python {platform.python_version()}\n")
print_table(figures(sys.argv[1:] or PARTS))
