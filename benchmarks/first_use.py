"""The README's first steps with nothing compiled, as whole commands."""

import os
from pathlib import Path
from unittest.mock import patch

from benchmarks.support import Figure, farkle


def first_use():
    sweep = "evolve", "-m", "rules.target=2000,5000,10000", "seed=1"
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path("compiled").resolve())):
        yield Figure("the README's first command, with nothing compiled", farkle(*sweep)["wall"], "s")
        farkle("export", "sweep=latest", "out=champs")
        yield Figure("the first `grade` after that", farkle("grade", "persona=champs/target-10000.yaml")["wall"], "s")
        yield Figure("the first command again, in a new folder", farkle(*sweep, "outputs=again")["wall"], "s")
