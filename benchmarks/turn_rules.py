"""Solving and simulating under the rules that change a turn's course."""

from benchmarks.support import Figure, farkle

RULES = ["piggyback=true", "landing=exact", "last_die_tries=3", "add_to_triple=true"]


def turn_rules():
    for own in [*([each] for each in RULES), RULES[::3], RULES]:
        words = [f"rules.{each}" for each in own]
        farkle("solve", *words, "rules.target=300")  # compiles
        solved = farkle("solve", *words, memory=True)
        yield Figure(f"`solve {' '.join(words)}`", solved["wall"], "s", most=60)
        yield Figure("its peak memory", solved["peak"], "MB", most=1000)
