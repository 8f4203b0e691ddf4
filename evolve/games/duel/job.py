"""A batch of duels as `duel` and the lab set it up, and its cards in words."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.games.bots import NarratedGame
from evolve.games.card_files import duel_key, read_game
from evolve.games.choice import is_farkle
from evolve.games.duel.summary import PLAYERS
from evolve.matches.scheduler import Match
from evolve.output.terminal import with_interval
from evolve.settings.common import Config, Games, Recorded

CARD_COLUMNS = ["card", "attack/health", "cost", "copies", "play rate", "power in points"]
CARDS_KEY = (
    "Play rate is how often a side plays at least one copy in a game. Power is how much a side's win share "
    "rises when a copy is among its first two cards."
)


@dataclass(frozen=True, kw_only=True)
class Settings(Recorded):
    game: dict[str, Any]
    deck: Any = None
    white: str | None
    black: str | None
    games: Games | None
    seats: Literal["fixed", "swap"]
    replay: Games | None
    per_game: bool
    cards: bool = field(default=True, metadata={"added": True})


class Job(NamedTuple):
    settings: Settings
    title: str
    game: NarratedGame
    match: Match


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if is_farkle(settings.game):
        raise UserError("game=farkle is for `balance`. Farkle is played with `farkle match` and `farkle play`.")
    game, swap = read_game(settings.game, settings.deck, settings), settings.seats == "swap"
    white, black = (game.player(getattr(settings, key) or game.usual_player, key) for key in PLAYERS)
    match = Match({}, (white, black), swap, duel_key(settings.fixed_seed))
    games = settings.games or max(10_000 if game.is_quick(match) else 1000, settings.replay or 0)
    settings = replace(settings, replay=settings.replay or (1 if games == 1 else None))
    games += games % 2 * swap
    if settings.replay and settings.replay > games:
        raise UserError(f"replay: {settings.replay} is past the batch's {games} games, which are numbered from 1")
    settings = replace(settings, white=white, black=black, games=games, **game.stored())
    title = f"{game.name}: {game.label(white)} vs {game.label(black)}"
    return Job(settings, title, game.counting_cards() if settings.cards else game, match._replace(games=range(games)))


def card_cells(card: dict[str, Any]) -> list[Any]:
    power = "unknown"
    if card["power"] is not None:
        power = "{:+z.2f} ({:+z.2f} to {:+z.2f})".format(*(100 * card[f"power{end}"] for end in ("", "_low", "_high")))
    stats = f"{card['attack']}/{card['health']}"
    return [card["name"], stats, card["cost"], card["copies"], with_interval(card, "play_rate"), power]
