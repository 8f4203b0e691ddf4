import subprocess
import sys
from pathlib import Path

GAME = """
from typing import NamedTuple
from engine.compiled import hot

class {name}(NamedTuple):
    points: int

@hot
def score(turn):
    return {factor} * turn.points
"""


def test_a_cache_from_older_sources_is_replaced_although_it_names_a_class_that_is_gone():
    for name, factor in (("Turn", 2), ("Throw", 3)):
        Path("game.py").write_text(GAME.format(name=name, factor=factor))
        code = f"import game; print(game.score(game.{name}(50)))"
        printed = subprocess.run([sys.executable, "-B", "-c", code], stdout=subprocess.PIPE, text=True, check=True)
        assert int(printed.stdout) == 50 * factor
        assert list(Path("__pycache__").glob("*.nbi"))
