"""This checkout against the release, 82f8870, in interleaved rounds. It needs the git history."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median

from benchmarks.support import CLASS, Figure, farkle
from tests.support import ROOT

RELEASE = "82f8870"
EXPERT = ROOT / "tests" / "samples" / "v1" / "persona-expert.yaml"
# The seconds for each candidate after the first generation, which also works out the pool's turns.
_CANDIDATE = """
import sys, time
from evolve import api
times = []
class Clock(api.Watcher):
    def progress(self, task, done, detail=""):
        times.extend([time.perf_counter()] * detail.startswith("generation"))
api.run("evolve", *sys.argv[1:], fitness="exact", generations=4, finalists=1, fresh_games=2, seed=1, workers=0,
        track=False, watcher=Clock())
print((times[3] - times[0]) / 3 / 32)
"""


def checkout(commit=RELEASE):
    """A commit's files. They stay between runs, and so does its compiled code."""
    folder = ROOT / "outputs" / f"release-{commit}"
    if not folder.exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


class Pair:
    """Measures something for the release and for this checkout in turn, each in a folder of its own."""

    def __init__(self):
        self.sides = {
            name: os.environ | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
            for name, code in (("then", checkout()), ("now", ROOT))
        }
        for name in self.sides:
            Path(name).mkdir()

    def measure(self, work, rounds=1):
        """The release's time and this checkout's, for each round."""
        return [[work(cwd=name, env=env) for name, env in self.sides.items()] for _ in range(rounds)]

    def figure(self, name, work, rounds=1, most=1.1):
        found = self.measure(work, rounds)
        then, now = (median(side) for side in zip(*found, strict=True))
        # A machine's speed drifts less within a round than between rounds.
        ratio = median(after / before for before, after in found)
        return Figure(f"{name}: {then:.3g} s, now {now:.3g} s", ratio, "×", most=most)


def _seconds(line, field="wall", new=None, code=0, now=""):
    """Time a command, after deleting the part of its outputs that `new` names. Only this checkout gets `now`."""

    def work(cwd, env):
        if new is not None:
            shutil.rmtree(Path(cwd, "outputs", new), ignore_errors=True)
        words = f"{line} {now}" if cwd == "now" else line
        return farkle(*words.split(), cwd=cwd, env=env, code=code)[field]

    return work


def _candidate(*words):
    def work(cwd, env):
        command = [sys.executable, "-P", "-c", _CANDIDATE, *words]
        return json.loads(subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, check=True).stdout)

    return work


def _warmed_up():
    """Compiling is left out, and so is creating the store."""
    pair = Pair()
    shutil.copy(EXPERT, "one.yaml")
    Path("two.yaml").write_text(EXPERT.read_text().replace("calm: ", "calm: 1"))
    small = "rules.target=600 pool.members=[greedy]"
    for line in (f"evolve genome=expert fitness=exact grade=true generations=1 workers=0 {small}", "duel games=2"):
        pair.measure(_seconds(line))
    pair.measure(_seconds("match p1=optimal method=exact rules.target=600"))
    return pair


def waits():
    """What users wait for."""
    pair = _warmed_up()
    default, alone = _seconds("evolve seed=1"), _seconds("evolve seed=1 workers=0")
    yield pair.figure("the default `evolve`", default, 3, 0.7)
    now = {"cwd": "now", "env": pair.sides["now"]}
    yield Figure(
        "the same, against `workers=0` today", median(default(**now) / alone(**now) for _ in range(3)), "×", most=1.1
    )
    yield pair.figure("the same with a new store", _seconds("evolve seed=1", new=""), 1, 0.7)
    yield pair.figure(
        "the tutorial's 15 jobs", _seconds("evolve -m rules.target=1000,2000,5000,10000,20000 seed=1,2,3"), 3, 0.7
    )
    for genome in ("classic", "expert"):
        yield pair.figure(
            f"one {genome} candidate, `fitness=exact`", _candidate(f"genome={genome}", "algorithm=random"), 3, 0.2
        )
    yield pair.figure("the first `grade` of an expert", _seconds("grade persona=../one.yaml", new="solutions"), 1, 0.3)
    yield pair.figure("a later `grade`, of another expert", _seconds("grade persona=../two.yaml"), 1, 0.25)
    yield pair.figure("a later `grade`, of the same one", _seconds("grade persona=../two.yaml"), 1, 0.25)
    yield pair.figure(
        "an exact match against `optimal`, solved", _seconds("match p1=greedy p2=optimal method=exact"), 1, 0.2
    )
    expert = _seconds("match p1=../one.yaml p2=greedy games=1000000 workers=0 seed=1", "seconds")
    yield pair.figure("a million games of an expert against `greedy`", expert, 11, 0.5)


def others():
    """What must not have become slower."""
    pair = _warmed_up()
    yield pair.figure("`--help`", _seconds("evolve --help"), 41)
    yield pair.figure("refusing a bad setting", _seconds("evolve pool.members=[gredy]", code=2), 41)
    yield pair.figure("a `match` of 1,000 games", _seconds("match games=1000"), 21)
    for name in ("conservative", "custom"):
        yield pair.figure(
            f"3 million games of {name}", _seconds(f"match p1={name} games=3000000 workers=0", "seconds"), 7
        )
    Path("bot.py").write_text(CLASS)
    yield pair.figure(
        "500 games of a Python class", _seconds("match p1=../bot.py:Timid games=500 workers=0", "seconds"), 7
    )
    yield pair.figure("an exact match of `custom`", _seconds("match p1=custom method=exact", "seconds"), 31)
    yield pair.figure("`solve`", _seconds("solve", "seconds", new="solutions"))
    yield pair.figure("`optimal` against itself", _seconds("match p1=optimal p2=optimal workers=0", "seconds"), 7)
    yield pair.figure("`solve against=greedy`", _seconds("solve against=greedy", "seconds"))
    yield pair.figure("400,000 duels", _seconds("duel games=400000 workers=0"), 3)
    grid = _seconds("balance search=grid games=1000 workers=2 seed=1", now="challenge=false")
    yield pair.figure("`balance search=grid`", grid)
