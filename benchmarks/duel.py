"""The speed of the card duel, and of balancing it."""

from statistics import median

from benchmarks.support import Figure, farkle, seconds_of
from engine.duel.batch import play_batch
from evolve.games.card_files import duel_settings
from evolve.games.duel.game import CardDuel
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally

_SETTINGS = 3388


def _champion(variant, least):
    game = CardDuel(duel_settings(f"{variant}-balanced"))
    name, games = f"{variant}-champion", range(40_000)
    bot, normie = game.player(name, "white"), game.named["normie"]
    share = Tally.of(game.play(Match({}, (bot, normie), True, 1, range(200_000))), True).read("white_share")
    yield Figure(f"`{name}` against `normie`, both seats", 100 * share.value, "%", least=least)
    usual, own = (Match({}, (each, each), games=games) for each in (normie, bot))
    ratio = median(seconds_of(game.play, usual) / seconds_of(game.play, own) for _ in range(5))
    yield Figure(f"games a second between `{name}`s, over those between `normie`s", ratio, "×", least=0.334)


def duel():
    for bot, games in (("normie", 200_000), ("stronk", 3000)):
        batch = duel_settings("alpha"), bot, bot, 1, 0  # the slowest variant
        play_batch(*batch, 1)
        yield Figure(f"Alpha between `{bot}`s, one core", games / seconds_of(play_batch, *batch, games), "games/s")
    for variant, least in (("alpha", 60), ("beta", 57), ("gamma", 60)):
        yield from _champion(variant, least)
    # The whole command: the start of Ray and MLflow, the final, the fresh games and the plots too.
    grid = ["game=alpha", "search=grid", "space=articles", "games=1000", "challenge=false"]
    result = farkle("balance", *grid, "workers=2", "seed=1")
    if result["measured"] != _SETTINGS:
        raise RuntimeError(f"the grid had {result['measured']} settings, not {_SETTINGS}")
    yield Figure(f"`balance search=grid`: {_SETTINGS:,} settings of 1,000 games", result["wall"], "s", most=60)
