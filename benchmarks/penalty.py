"""Exact play under a farkle penalty."""

from benchmarks.support import Figure, farkle

FACEBOOK = 0.534870  # the first player's share, which Busche published as 53.487%


def penalty():
    farkle("match", "rules=facebook", "rules.target=300", "p1=optimal", "method=exact")  # compiles
    solved = farkle("solve", "rules=facebook", memory=True)
    yield Figure("`solve rules=facebook`", solved["wall"], "s", most=300)
    yield Figure("its peak memory", solved["peak"], "MB", most=2000)
    yield Figure(f"its distance from {FACEBOOK:.6f}", abs(solved["first_player_win"] - FACEBOOK), "", most=5e-7)
    played = farkle("match", "rules=facebook", "p1=optimal", "method=exact", "seats=swap", memory=True)
    yield Figure("then an exact match of `optimal`", played["wall"], "s")
    yield Figure("its peak memory", played["peak"], "MB")
    farkle("grade", "rules=facebook", "rules.target=300")  # compiles
    graded = farkle("grade", "rules=facebook", "outputs=unsolved", memory=True)
    yield Figure("the first `grade rules=facebook`", graded["wall"], "s")
    yield Figure("its peak memory", graded["peak"], "MB", most=800)
    solved = farkle("solve", "rules=zilch", memory=True)
    yield Figure("`solve rules=zilch`, which has no floor", solved["wall"], "s")
    yield Figure("its peak memory", solved["peak"], "MB")
    yield Figure("`match rules=zilch method=exact`", farkle("match", "rules=zilch", "method=exact")["wall"], "s")
