import io
import subprocess
import sys

import pytest

from engine.compiling import announced
from evolve.cli import first_use
from evolve.cli.screen import TerminalWatcher

STUDY = """
import gc
from numba.core.registry import CPUDispatcher
from evolve import api
from evolve.games.farkle.rehearsal import rehearse

def exact_kernels():
    kernels = [each for each in gc.get_objects() if type(each) is CPUDispatcher and ".exact." in each.__module__]
    return {(each.__module__, each.__name__, kinds) for each in kernels for kinds in each.signatures}

rehearse()
rehearsed = exact_kernels()
small = "rules.target=1000", "pool.members=[greedy,risky]", "track=false", "workers=0"
api.run("evolve", *small, generations=1)
api.run("grade", *small[:2], persona="custom")
api.run("explain", *small[:2], persona="custom")
print(len(rehearsed) > 10, [each[:2] for each in exact_kernels() - rehearsed])
"""


@pytest.mark.slow
def test_the_rehearsal_compiles_all_exact_kernels_that_a_study_uses():
    assert subprocess.check_output([sys.executable, "-c", STUDY], text=True) == "True []\n"


def test_the_terminal_says_what_is_compiled_and_then_shows_the_job_again(monkeypatch):
    ahead, screen = [], io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr(first_use, "_compile_ahead", lambda: ahead.append(True))
    monkeypatch.setattr(sys, "stderr", screen)
    for name, value in (("TERM", "xterm"), ("COLUMNS", "120")):
        monkeypatch.setenv(name, value)

    def shown():
        screen.truncate(0)
        watcher._bar.refresh()
        return screen.getvalue()

    with TerminalWatcher() as watcher, first_use.watching_the_compiler(watcher):
        watcher.progress("Evolving", 0.5)
        with announced("engine.farkle.exact.odds"), announced("engine.farkle.style"):
            assert all(text in shown() for text in ("Evolving", "Compiling the exact methods", "function 2"))
        assert "Evolving" in shown()
        assert "Compiling" not in shown()
        assert not ahead
        with announced("engine.farkle.simulate.batch"):
            assert "Compiling the simulation" in shown()
        assert ahead
