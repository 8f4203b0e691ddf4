"""How good the champions are, by exact grade: `python -m benchmarks.champions [classic] [expert] [optimal]`.

Each part is one sweep over seeds 1 to 5 under default rules, from random starts and with an empty cache.
"""

import contextlib
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from benchmarks.support import farkle
from engine.farkle.exact.meeting import exact_share, new_seats, seats_of
from engine.farkle.personas.classic import Custom
from evolve.runs.record import Record
from tests.support import FIXED, PERSONAS, read_csv, setup

RECIPES = {
    "classic": [],
    "expert": ["genome=expert"],
    "optimal": ["genome=expert", "pool=optimal", "fitness=exact", "population=16", "generations=120"],
}
# Four standard errors of a difference between two points of the simulated grid.
_CLOSE = 0.0125


def pool_share(persona):
    seats = new_seats(persona, setup())
    return sum(exact_share(seats, seats_of(PERSONAS[name], setup())) for name in FIXED) / len(FIXED)


def best_in_grid():
    """The grid is simulated, and every point near its top is then graded exactly."""
    rows = read_csv(Path(farkle("evolve", "algorithm=grid", "games=4000", "seed=0")["output_dir"], "population.csv"))
    top = max(float(row["fitness"]) for row in rows)
    close = [row for row in rows if float(row["fitness"]) > top - _CLOSE]
    personas = [Custom(*(int(row[gene]) for gene in ("threshold", "lead_modifier", "risk_dice"))) for row in close]
    share, best = max(((pool_share(each), each) for each in personas), key=lambda pair: pair[0])
    print(f"grid: {share:.3%} for {best}, the best of {len(close)} graded among {len(rows)}")


def measure(name):
    sweep = farkle("evolve", "-m", *RECIPES[name], "seed=1,2,3,4,5")
    records = [Record.read(Path(job["output_dir"])) for job in sweep["jobs"]]
    moments = [datetime.fromisoformat(each) for each in (records[0].created, *(each.ended for each in records))]
    for job, start, end in zip(sweep["jobs"], moments, moments[1:], strict=False):
        print(
            f"{name}, seed {job['seed']}: {job['exact_win_share']:.3%} in {(end - start).total_seconds():.0f} s",
            flush=True,
        )
    if name == "classic":
        best_in_grid()


if __name__ == "__main__":
    for part in sys.argv[1:] or RECIPES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            measure(part)
