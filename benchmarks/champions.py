"""How good the champions are, by exact grade: `python -m benchmarks.champions [classic] [expert] [optimal] [seed ...]`.

Each part is one sweep under default rules, from random starts and with an empty cache. The seeds are 1 to 5 unless
you give others.
"""

import contextlib
import time
from functools import partial
from pathlib import Path

from benchmarks.support import farkle, run_parts
from engine.farkle.personas.classic import Custom
from engine.farkle.personas.seats import exact_share, new_seats, seats_of
from evolve.commands import load
from evolve.launch import execute, prepare
from evolve.runs.record import Record
from evolve.runs.session import Session, Watcher
from evolve.runs.timing import Timing
from evolve.settings.compose import Launch
from tests.support import FIXED, PERSONAS, read_csv, setup

RECIPE = ["genome=expert", "pool=optimal", "fitness=exact", "population=16", "stop.seconds=480"]
GOAL = 0.493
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


def against_the_pool(genome, seeds):
    sweep = farkle("evolve", "-m", f"genome={genome}", f"seed={','.join(map(str, seeds))}")
    for job in sweep["jobs"]:
        seconds = Timing(Record.read(Path(job["output_dir"]))).worked / 1000
        print(f"{genome}, seed {job['seed']}: {job['exact_win_share']:.3%} in {seconds:.0f} s", flush=True)
    if genome == "classic":
        best_in_grid()


class _AtTheGoal(Watcher):
    """Exact fitness is the grade itself, and the champion is never worse than the best so far."""

    def progress(self, task, done, detail=""):
        if detail.startswith("generation"):
            journal = self.session.run.journal
            (self.last,) = journal.entries(journal.generations - 1)
            if self.last["metrics"]["fitness_best"] >= GOAL:
                raise KeyboardInterrupt


def against_optimal(seeds):
    with Session(watcher := _AtTheGoal()) as watcher.session:
        for seed in seeds:
            started = time.perf_counter()
            with contextlib.suppress(KeyboardInterrupt):
                execute(prepare(load("evolve"), Launch("evolve", [*RECIPE, f"seed={seed}"])), watcher.session)
            last, seconds = watcher.last, time.perf_counter() - started
            share = last["metrics"]["fitness_best"]
            print(f"optimal, seed {seed}: {share:.3%} in generation {last['generation']}, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    genomes = {genome: partial(against_the_pool, genome) for genome in ("classic", "expert")}
    run_parts(genomes | {"optimal": against_optimal})
