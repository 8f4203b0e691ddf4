"""How good the other searches are: `python -m benchmarks.searches [self] [front] [pig] [table] [seats] [seed ...]`.

Each runs with its defaults. The seeds are 1 to 5 unless you give others.
"""

from pathlib import Path

import numpy as np

from benchmarks.support import farkle, run_parts
from engine.farkle.personas.classic import Custom
from engine.farkle.personas.seats import both_games, new_seats, seats_of
from evolve.search.pareto import hypervolume, undominated
from tests.evolution.support import PIG, pig_share
from tests.support import FIXED, PERSONAS, ROOT, read_csv, setup, with_interval

TRADE_OFF = "objective=[win_share,farkle_rate]"


def self_play(seeds):
    for seed in seeds:
        result = farkle("evolve", "genome=expert", "pool=self", f"seed={seed}")
        assert not Path("outputs/solutions").exists(), "the search has solved the game"
        graded = farkle(
            "match", f"p1={result['champion']}", "p2=optimal", "method=exact", "seats=swap", "outputs=graded"
        )
        print(
            f"self-play, seed {seed}: {graded['p1_share']:.3%} against optimal after {len(result['rounds'])} rounds "
            f"and {result['wall']:.0f} s; exploitability found {100 * result['exploitability']:.2f} points",
            flush=True,
        )


def _exact_point(genes):
    """The win share and the negated farkle rate, straight from the engine's odds."""
    seats = new_seats(Custom(**genes), setup())
    games = [each for name in FIXED for each in enumerate(both_games(seats, seats_of(PERSONAS[name], setup())))]
    share, farkles, turns = np.mean([(x.share(seat), x.farkles[seat], x.turns[seat]) for seat, x in games], axis=0)
    return share, -farkles / turns


def front(seeds):
    rows = read_csv(
        Path(farkle("evolve", TRADE_OFF, "algorithm=grid", "fitness=exact")["output_dir"], "population.csv")
    )
    grid = np.array([(float(row["win_share"]), -float(row["farkle_rate"])) for row in rows])
    best = grid[undominated(grid)]
    reference = best.min(axis=0).tolist()
    print(f"grid: {len(best)} of {len(grid)} points are on the front; the reference point is {reference}", flush=True)
    for seed in seeds:
        result = farkle("evolve", TRADE_OFF, f"seed={seed}")
        found = np.array([_exact_point(each["genes"]) for each in result["front"]])
        share = hypervolume(found, reference) / hypervolume(best, reference)
        print(
            f"front, seed {seed}: {len(found)} members with {share:.2%} of the grid's hypervolume, and a champion with "
            f"{found[0, 0]:.3%}, in {result['wall']:.0f} s",
            flush=True,
        )


def pig(seeds):
    for seed in seeds:
        result = farkle("evolve", f"game={PIG}", "pool.members=[steady]", f"seed={seed}")
        share = pig_share(result["genes"], "steady")
        print(f"pig, seed {seed}: {share:.3%} for {result['genes']} in {result['wall']:.0f} s", flush=True)


def table(seeds):
    for seed in seeds:
        words = "genome=master", "pool=self", "rules.players=4", "holdout=[max-score,master]"
        result = farkle("evolve", *words, f"seed={seed}")
        shares = (f"{with_interval(x, 'win_share')} against three of {x['name']}" for x in result["opponents"][-2:])
        print(f"a table of four, seed {seed}: {' and '.join(shares)}, in {result['wall']:.0f} s", flush=True)


def seats(seeds):
    game = f"game={ROOT / 'examples' / 'caravan.py'}:Caravan"
    for seed in seeds:
        result = farkle("balance", game, "table_sizes=[3,4,5]", f"seed={seed}")
        print(f"Caravan, seed {seed}: {result['winner']['settings']} in {result['wall']:.0f} s. {result['headline']}")
        found = f"game.head_start={result['rules']['head_start']}"
        tries = ([], "careful", 20_000), ([found], "weighted", 20_000), ([found], "mcts-100", 15_000)
        for words, bot, games in tries:
            for size in (3, 4, 5):
                table = f"game.players={size}", f"p1={bot}", f"p2={bot}", f"games={games}", f"seed={seed + 1}"
                match = farkle("match", game, *words, *table)
                gap = max(abs(match[f"p{seat + 1}_share"] - 1 / size) for seat in range(size))
                print(
                    f"  {'after' if words else 'before'}, {size} × {bot}: {100 * gap:.2f} points from even", flush=True
                )


if __name__ == "__main__":
    run_parts({"self": self_play, "front": front, "pig": pig, "table": table, "seats": seats})
