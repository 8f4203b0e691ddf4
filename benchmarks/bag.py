"""The best six from one of each die: `python -m benchmarks.bag [seed ...]`.

Each seed is a search under `kcd` at target 4000, against `greedy` with ordinary dice, in a folder of its own. The seeds
are 1 to 5 unless you give others.
"""

from benchmarks.support import Figure, empty_folder, farkle, given_seeds, print_table
from evolve.files.catalogue import shipped
from evolve.files.names import set_words

GAME = ["genome=dice", "rules=kcd", "pool.members=[greedy]"]
MOST_SECONDS, MOST_SPREAD = 300, 0.3


def _search(*words):
    with empty_folder():
        return farkle("evolve", *GAME, *words)


def figures(seeds):
    # Compiling happens once after an install, and is left out.
    _search("inventory=[lucky]", "rules.target=500", "track=false")
    inventory, shares = ",".join(die.id for die in shipped().dice), []
    for seed in seeds:
        result = _search(f"inventory=[{inventory}]", "rules.target=4000", f"seed={seed}")
        shares.append(100 * result["win_share"])
        tried = f"{result['sets_screened']:,} of {result['sets_possible']:,} sets screened"
        name = f"seed {seed}: {set_words(result['dice'])} wins {shares[-1]:.3f}%, with {tried}"
        yield Figure(name, result["wall"], "s", most=MOST_SECONDS)
    yield Figure("from the lowest win share to the highest", max(shares) - min(shares), "points", most=MOST_SPREAD)


if __name__ == "__main__":
    print_table(figures(given_seeds()))
