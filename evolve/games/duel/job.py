"""A batch of duels as `duel` and the lab set it up, and its cards in words."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from engine.errors import UserError
from evolve.files import schema
from evolve.games.duel.card_power import card_rows
from evolve.games.duel.game import CardDuel
from evolve.games.duel.summary import PLAYERS
from evolve.games.game import Game
from evolve.games.registry import game_of, plays_farkle
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Tally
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
    game: Game
    playable: Playable
    match: Match


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if plays_farkle(config):
        raise UserError("game=farkle is not for `duel`. Farkle is played with `farkle match` and `farkle play`.")
    game, swap = game_of(settings), settings.seats == "swap"
    white, black = players = [game.player(getattr(settings, key) or game.usual_player, key) for key in PLAYERS]
    games = settings.games or max(10_000 if game.is_quick(players) else 1000, settings.replay or 0)
    settings = replace(settings, replay=settings.replay or (1 if games == 1 else None))
    games += games % 2 * swap
    if settings.replay and settings.replay > games:
        raise UserError(f"replay: {settings.replay} is past the batch's {games} games, which are numbered from 1")
    named: Config = dict(zip(PLAYERS, map(game.reference, players), strict=True))
    settings, title = (
        replace(settings, games=games, **named, **game.stored()),
        f"{game.name}: {white.name} vs {black.name}",
    )
    playable = game.playable(players, measure="readers" if settings.cards else "numbers")
    return Job(settings, title, game, playable, game.match(players, settings.fixed_seed, games, swap))


def card_rows_of(job: Job, tally: Tally) -> list[dict[str, Any]]:
    """Each card's play rate and power, if the game has cards."""
    game = job.game
    return card_rows(game.settings.deck, game.settings.deck_size, tally) if isinstance(game, CardDuel) else []


def card_cells(card: dict[str, Any]) -> list[Any]:
    power = "unknown"
    if card["power"] is not None:
        power = "{:+z.2f} ({:+z.2f} to {:+z.2f})".format(*(100 * card[f"power{end}"] for end in ("", "_low", "_high")))
    stats = f"{card['attack']}/{card['health']}"
    return [card["name"], stats, card["cost"], card["copies"], with_interval(card, "play_rate"), power]
