"""The speed of the card duel, and of balancing it."""

from benchmarks.support import Figure, farkle, seconds_of
from engine.duel.batch import play_batch
from evolve.games.card_files import duel_settings

_SETTINGS = 3388


def duel():
    for bot, games in (("normie", 200_000), ("stronk", 3000)):
        batch = duel_settings("alpha"), bot, bot, 1, 0  # the slowest variant
        play_batch(*batch, 1)
        yield Figure(f"Alpha between `{bot}`s, one core", games / seconds_of(play_batch, *batch, games), "games/s")
    # The whole command: the start of Ray and MLflow, the final, the fresh games and the plots too.
    result = farkle("balance", "game=alpha", "search=grid", "space=articles", "games=1000", "workers=2", "seed=1")
    if result["measured"] != _SETTINGS:
        raise RuntimeError(f"the grid had {result['measured']} settings, not {_SETTINGS}")
    yield Figure(f"`balance search=grid`: {_SETTINGS:,} settings of 1,000 games", result["wall"], "s", most=60)
