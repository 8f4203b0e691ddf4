"""What a designer waits for: whole commands with their defaults, on copies of the examples."""

import shutil

from benchmarks.support import Figure, farkle
from tests.support import ROOT

PIG, CONNECT_FOUR = "game=pig_rules.py:Pig", "game=connect_four.py:ConnectFour"


def designing():
    for name in ("pig_rules.py", "connect_four.py"):
        shutil.copy(ROOT / "examples" / name, name)
    for line in ("playtest budget.seconds=1 rules.target=500", "playtest game=alpha budget.seconds=1"):
        farkle(*line.split())  # compiles
    waits = {
        "the first `match` of Pig, which compiles it": f"match {PIG} games=1000",
        "a later one": f"match {PIG} games=1000",
        "the first `solve` of Pig": f"solve {PIG}",
        "a later `solve`": f"solve {PIG}",
        "`playtest` of Pig": f"playtest {PIG} seed=1",
        "`balance` of Pig": f"balance {PIG} seed=1",
        "`evolve` on Pig": f"evolve {PIG} seed=1",
        "the first `play` of Connect Four between `mcts`, which compiles it": f"play {CONNECT_FOUR} p1=mcts p2=mcts",
        "a later `play`": f"play {CONNECT_FOUR} p1=mcts p2=mcts",
        "`playtest` of Farkle": "playtest seed=1",
        "`playtest game=alpha`": "playtest game=alpha seed=1",
        "`balance game=gamma`": "balance game=gamma seed=1",
    }
    for name, line in waits.items():
        yield Figure(name, farkle(*line.split())["wall"], "s", most=10)
