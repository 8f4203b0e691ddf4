import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.system.support import without_privileges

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


def score(factor, prelude="", start=(), env=None):
    if factor:
        Path("game.py").write_text(GAME.format(name="Turn", factor=factor))
    code = f"{prelude}\nimport game; print(game.score(game.Turn(50)))"
    return subprocess.run([*start, sys.executable, "-B", "-c", code], stdout=subprocess.PIPE, text=True, env=env).stdout


@pytest.mark.parametrize("step", ["_save_data", "_save_index"])
def test_a_kill_while_the_cache_is_written_never_revives_the_old_code(step):
    kill = f"import os; from numba.core.caching import IndexDataCacheFile as F; F.{step} = lambda *_: os._exit(9)"
    assert [score(2), score(3, kill), score(3), score(3, kill)] == ["100\n", "", "150\n", "150\n"]
    assert len(list(Path("__pycache__").glob("*.nbc"))) == 1


def test_it_compiles_where_no_cache_can_be_written():
    Path("game.py").write_text(GAME.format(name="Turn", factor=2))
    Path.cwd().chmod(0o555)
    home = {"HOME": str(Path.cwd()), "XDG_CACHE_HOME": str(Path.cwd())}
    assert score(None, start=without_privileges(), env=os.environ | home) == "100\n"
    assert [path.name for path in Path().iterdir()] == ["game.py"]


def test_the_runtime_for_arrays_is_started_by_the_first_cached_kernel_that_needs_it():
    allocating = "import numpy as np\nfrom engine.compiled import kernel\n@kernel\ndef count(n): return np.arange(n)\n"
    Path("game.py").write_text(GAME.format(name="Turn", factor=2) + allocating)
    code = """import game
from numba.core.runtime import rtsys
print(game.score(game.Turn(50)), rtsys._init, game.count(3), rtsys._init, len(game.count.stats.cache_hits))"""
    printed = [subprocess.check_output([sys.executable, "-B", "-c", code], text=True) for _ in range(2)]
    assert printed == ["100 True [0 1 2] True 0\n", "100 False [0 1 2] True 1\n"]


def test_a_cached_kernels_bitcode_is_parsed_only_when_a_caller_is_compiled():
    Path("game.py").write_text(GAME.format(name="Turn", factor=2) + "@hot\ndef bonus(turn): return score(turn) + 1\n")
    assert score(None) == "100\n"
    code = """import game
for each in (game.score, game.bonus):
    print(each(game.Turn(50)), len(each.stats.cache_hits))
    print(game.score.overloads[game.score.signatures[0]].library._get_module_for_linking.cache_info().misses)"""
    printed = [subprocess.check_output([sys.executable, "-B", "-c", code], text=True).split() for _ in range(2)]
    assert printed == [["100", "1", "0", "101", "0", "1"], ["100", "1", "0", "101", "1", "0"]]


PARTS = """
from typing import NamedTuple
import numba
import numpy as np
from engine import compiling
from engine.compiled import apart, hot, inner, kernel, subkernel
from engine.farkle.position import PlayerState

class Own(NamedTuple):
    state: PlayerState
    by: float

@inner
def banked(state, points):
    return PlayerState(state.score + points, True, 0)

@apart
def twice(state, points):
    for _ in range(2):
        state = banked(state, points)
    return state

@inner
def thrice(own):
    return twice(banked(own.state, 1), int(own.by))

@subkernel
def scores(own):
    return np.full(2, thrice(own).score)

def call(own):
    return thrice(own)

heard, own = [], Own(PlayerState(5, False, 2), 10.0)
compiling.LISTENERS.append(heard.append)
print(hot(call)(own), heard)
print(numba.njit(call)(own), kernel(lambda own: scores(own))(own))
"""


def test_parts_work_inside_our_kernels_and_numbas_own_and_each_is_announced_once():
    Path("game.py").write_text(PARTS)
    printed = subprocess.check_output([sys.executable, "-B", "-c", "import game"], text=True).splitlines()
    state = "PlayerState(score=26, opened=True, streak=0)"
    # `banked` is compiled once, although its callers' flags differ.
    assert printed == [f"{state} {['game'] * 4 + [None]}", f"{state} [26 26]"]
