"""What a playtest needs of a game besides its matches: a ladder of bots, their costs, and a spectator."""

import importlib
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from evolve.files.persona_file import Player
from evolve.games.game import Game
from evolve.games.watching import Spectator
from evolve.matches.scheduler import Match
from evolve.runs.session import Watcher

Own = TypeVar("Own", bound=Game)
# By the module of a game. Like that, each is imported only when it is asked for. Each has a `TESTBED`.
_TESTBEDS = {
    "evolve.games.farkle.game": "evolve.games.farkle.testbed",
    "evolve.games.duel.game": "evolve.games.duel.testbed",
    "evolve.games.custom.game": "evolve.games.custom.play_testbed",
    "evolve.games.custom.rules": "evolve.games.custom.rules_testbed",
}


class Testbed(Generic[Own]):
    """This one serves any game, and knows nothing of its moves."""

    def __init__(self, game: Own) -> None:
        self.game = game

    @property
    def random(self) -> str | None:
        """The bot that plays at random."""
        return "random" if "random" in self.game.named else None

    def ladder(self) -> Sequence[str]:
        """Its bots, as far as is known from the weakest to the strongest."""
        return list(self.game.named)

    def cost(self, match: Match, rounds: float) -> float:
        """Roughly the microseconds of one game, if games last so long. It must not depend on the clock."""
        return self.game.playable().cost(match)

    def spectator(self, strongest: Player[Any] | None = None, watcher: Watcher | None = None) -> Spectator | None:
        """If `strongest` is optimal play, it judges exactly, and only under the game's own settings."""
        return None


def testbed_of(game: Game) -> Testbed[Any]:
    module = _TESTBEDS.get(type(game).__module__)
    kind: type[Testbed[Any]] = importlib.import_module(module).TESTBED if module else Testbed
    return kind(game)
