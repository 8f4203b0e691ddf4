"""Every headline figure beside its baseline or goal: `python -m benchmarks [part ...]`."""

import contextlib
import platform
import sys
import tempfile

from benchmarks import speed
from benchmarks.dice import dice
from benchmarks.duel import duel
from benchmarks.lab import lab
from benchmarks.penalty import penalty
from benchmarks.release import others, waits
from benchmarks.support import farkle
from engine.threads import cores

PARTS = {part.__name__: part for part in (*speed.PARTS, penalty, dice, duel, lab, waits, others)}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"{', '.join(unknown)}: no such part. Choose from {', '.join(PARTS)}.")
print(f"{platform.system()} {platform.machine()}, {cores()} cores, Python {platform.python_version()}\n")
print("| figure | measured | goal | met |\n|---|---|---|---|")
for name in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # Compiling happens once after an install, and is left out.
        farkle("match", "p1=optimal", "rules.target=500", "games=2")
        farkle("match", "method=exact", "rules.target=500")
        for figure in PARTS[name]():
            print(figure.row(), flush=True)
