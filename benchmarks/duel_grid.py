"""The wall time of `farkle balance search=grid`: 3,388 settings at 1,000 games each, between normies, on two workers.

Run it as `python benchmarks/duel_grid.py [variant ...]`. The time is the whole command's, with the start of Ray and
MLflow, the final, the fresh games and the plots. Compiling, which happens once after an install, is left out.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.support import FARKLE

SETTINGS, GAMES, WORKERS, GOAL_SECONDS = 3388, 1000, 2, 60


def _farkle(folder: str, *words: str) -> dict:
    command = [FARKLE, *words, "seed=1", "format=json"]
    return json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout)


def measure(variant: str = "alpha") -> dict:
    """Alpha is the slowest variant."""
    grid = ["search=grid", "space=articles", "players=normie", f"games={GAMES}", f"workers={WORKERS}"]
    with tempfile.TemporaryDirectory() as folder:
        _farkle(folder, "duel", "games=2")
        started = time.perf_counter()
        result = _farkle(folder, "balance", f"game={variant}", *grid)
        seconds = time.perf_counter() - started
        checkpoint = json.loads(Path(result["output_dir"], "checkpoint.json").read_text(encoding="utf-8"))
    if result["measured"] != SETTINGS:
        raise RuntimeError(f"the grid had {result['measured']} settings, not {SETTINGS}")
    return {
        "variant": variant,
        "settings": SETTINGS,
        "games_each": GAMES,
        "workers": WORKERS,
        "seconds": seconds,
        "search_seconds": checkpoint["state"]["seconds"],
        "goal_seconds": GOAL_SECONDS,
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or ["alpha", "beta", "gamma"]:
        print("{variant}: {seconds:.1f} s, of which the grid itself {search_seconds:.1f} s".format(**measure(name)))
