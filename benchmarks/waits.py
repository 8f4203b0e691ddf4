"""What users wait for: whole commands, with their start-up."""

import shutil
from pathlib import Path
from statistics import median

from benchmarks.support import Figure, farkle
from tests.support import ROOT

EXPERT = ROOT / "tests" / "samples" / "v1" / "persona-expert.yaml"


def _wait(name, line, rounds=1, most=None, code=0):
    return Figure(name, median(farkle(*line.split(), code=code)["wall"] for _ in range(rounds)), "s", most=most)


def waits():
    """Two Ray workers against one core are the part `workers`, since that figure leaves out their start."""
    shutil.copy(EXPERT, "one.yaml")
    Path("two.yaml").write_text(EXPERT.read_text().replace("calm: ", "calm: 1"))
    small = "generations=1 workers=0 rules.target=600 pool.members=[greedy] outputs=compiling"
    for line in (f"evolve genome=expert fitness=exact grade=true {small}", "duel games=2"):
        farkle(*line.split())
    yield _wait("the default `evolve` with a new MLflow store", "evolve seed=1", most=60)
    yield _wait("the default `evolve`", "evolve seed=1", 3, 60)
    farkle("explain", "points=3", "map_points=2", "rules.target=600")
    yield _wait("the default `explain`", "explain", 3)
    yield _wait("`runs`", "runs", 5, 2)
    yield _wait("the default `evolve` for four players", "evolve seed=1 rules.players=4")
    yield _wait("the tutorial's 15 jobs", "evolve -m rules.target=1000,2000,5000,10000,20000 seed=1,2,3", 3)
    yield _wait("the first `grade` of an expert", "grade persona=one.yaml")
    yield _wait("a later `grade`, of another expert", "grade persona=two.yaml")
    yield _wait("a later `grade`, of the same one", "grade persona=two.yaml")
    yield _wait("an exact match against `optimal`, already solved", "match p1=greedy p2=optimal method=exact")
    yield _wait("`--help`", "evolve --help", 5, 1)
    yield _wait("refusing a bad setting", "evolve pool.members=[gredy]", 5, 2, code=2)
    yield _wait("a `match` of 1,000 games", "match games=1000", 5, 2)
    yield _wait("a `match` of 2 million games", "match games=2000000", 5)
    yield _wait("a sweep of 200 short matches, logged and with its report", "match -m seed=range(200) games=1000")
    yield _wait("`runs` after that", "runs", 5, 2)
    yield _wait("400,000 card duels, one core", "duel games=400000 workers=0", 3)
