"""The figures of a playtest as metrics of an ideal, which writes them under `playtest`.

They are measured with the players of the balance, and never with exact win shares, since the rules keep changing.
"""

from functools import partial

from engine.errors import UserError
from evolve.balance.cast import Cast
from evolve.balance.goals import USUAL, Metric, Side
from evolve.games.testbed import testbed_of
from evolve.games.watching import DRAMA, MATTER, Spectator, reading
from evolve.matches.shares import skill_of, upset_of

PREFIX = "playtest."
_AGAINST_RANDOM = {"skill": skill_of, "upset": upset_of}
# Whether each is a share.
FIGURES = {
    PREFIX + name: is_share for name, is_share in (dict.fromkeys([*_AGAINST_RANDOM, MATTER], True) | DRAMA).items()
}


def spectator_of(cast: Cast, metrics: list[Metric]) -> Spectator | None:
    """The one that these metrics need, if any."""
    if not (watched := [each.number for each in metrics if each.side and each.side.is_watched]):
        return None
    if not (spectator := testbed_of(cast.game).spectator()):
        raise UserError(
            f"ideal.{watched[0]} is read from single moves, and those of {cast.game.name} cannot be weighed"
        )
    spectator.weighs_moves = PREFIX + MATTER in watched
    return spectator


def placed(metric: Metric, cast: Cast) -> Metric:
    """The metric with its match and its reader."""
    name = metric.number.removeprefix(PREFIX)
    metric = metric._replace(name=f"playtest_{name}")
    if name not in _AGAINST_RANDOM:
        return metric._replace(side=Side(None, False, is_watched=True), reader=partial(reading, name=name))
    if not (random := testbed_of(cast.game).random):
        raise UserError(
            f"ideal.{metric.number} needs a bot named random. Give {cast.game.name} one, or use ideal.skill."
        )
    return metric._replace(side=Side((USUAL, cast.add(random, "ideal")), True), reader=_AGAINST_RANDOM[name])
