"""Playtesting a class with `play`. Its moves stay unseen, and the cost of a game is the lines that it runs."""

import math
import random
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from evolve.files.bot_file import Genes
from evolve.files.user_code import UserCode
from evolve.games.custom.conformance import MOST_SECONDS, tells
from evolve.games.custom.game import OwnGame
from evolve.games.testbed import Testbed
from evolve.matches.scheduler import Match
from evolve.runtime.guest import GUEST, Timer

_GAMES = 3
_LINE_COST, _REFEREE_COST = 0.08, 25  # microseconds


def _lines(code: UserCode, timer: Timer, settings: Mapping[str, Any], bots: Sequence[Any]) -> float:
    kind, count = code.load(), 0

    def trace(*event: Any) -> Any:
        nonlocal count
        count += 1
        return trace

    say = {"say": lambda text: None} if tells(kind) else {}
    for number in range(_GAMES):
        for tracer in (None, trace):  # the first time fills whatever the game caches
            timer.restart()
            sys.settrace(tracer)
            try:
                kind(**settings).play(
                    *(dict(x) if isinstance(x, Genes) else x for x in bots), random.Random(number), **say
                )
            finally:
                sys.settrace(None)
    return count / _GAMES


class PlayTestbed(Testbed[OwnGame]):
    def __init__(self, game: OwnGame) -> None:
        super().__init__(game)
        self._lines = cache(lambda *bots: GUEST.call(game.code, 10 * MOST_SECONDS, _lines, game.arguments(), bots))

    def cost(self, match: Match, rounds: float) -> float:
        """A power of two, since versions of Python count a little differently."""
        cost = _REFEREE_COST + _LINE_COST * self._lines(*(each.persona for each in match.players))
        return 2.0 ** round(math.log2(cost))


TESTBED = PlayTestbed
