"""How close an evolved master comes to optimal play: `python -m benchmarks.master [seed ...]`.

Each seed is one search from a random start under default rules, and its champion's share is exact, over both seats.
The seeds are 1 to 5 unless you give others. The first search also solves the game.
"""

from benchmarks.support import Figure, empty_folder, farkle, given_seeds, print_table

RECIPE = ["genome=master", "pool=optimal", "fitness=exact", "population=16", "generations=40", "algorithm.sigma=0.08"]
LEAST = 49.6


def figures(seeds):
    for seed in seeds:
        result = farkle("evolve", *RECIPE, f"seed={seed}", "workers=0")
        name = f"seed {seed}: {result['exact_win_share']:.3%} against optimal, in {result['wall']:.0f} s"
        yield Figure(name, 100 * result["exact_win_share"], "%", least=LEAST)


if __name__ == "__main__":
    with empty_folder():
        print_table(figures(given_seeds()))
