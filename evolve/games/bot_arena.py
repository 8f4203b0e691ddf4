"""The card duel or a designer's game as an arena. A persona here is the text that the game knows a bot by."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.files import schema
from evolve.files.bot_file import split_reference
from evolve.files.dice_lists import Holder
from evolve.files.names import fold, suggestion
from evolve.files.persona_file import Player
from evolve.files.user_code import refuse_code
from evolve.games.bots import GAME_FILE, NarratedGame
from evolve.games.card_files import duel_key
from evolve.games.game import Arena, Fields
from evolve.games.ranges import read_values
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import RESULTS, Columns, Tally
from evolve.output.terminal import estimate_fields, value_text
from evolve.runs.session import Watcher

Bot = Player[str]
_DRAW, _INFINITE = RESULTS.index("draw"), RESULTS.index("infinite")
# These mean something else in a search's results, so a metric of such a name is the objective `mean_<name>`.
_TAKEN = {"win_share", "win_share_low", "win_share_high", "worst", "mean", "name", "genes", "fitness", "generation"}
_GAMES, _SLOW_GAMES = 100_000, 10_000
# Times the cost of a game between the usual bots: past these a bot is left out of the usual pool, and counts as slow.
_DEAR, _SLOW = 10, 100


def _between_bots(match: Match) -> Match:
    return match._replace(players=(match.players[0].persona, match.players[1].persona))


class _Bouts(Playable):
    """The game between `Player`s. As in `duel`, a game that does not end counts half for each side."""

    summed = ("unfinished",)

    def __init__(self, game: NarratedGame, results_only: bool) -> None:
        self.game, self.measured = game, () if results_only else tuple(game.numbers)

    def play(self, match: Match) -> Columns:
        columns = self.game.play(_between_bots(match))
        unfinished = columns["result"] == _INFINITE
        numbers = {f"mean_{name}": columns[name] for name in self.measured}
        return numbers | {"result": np.where(unfinished, _DRAW, columns["result"]), "unfinished": unfinished}

    def cost(self, match: Match) -> float:
        return self.game.cost(_between_bots(match))

    def is_compiled(self, match: Match) -> bool:
        return self.game.is_compiled(_between_bots(match))


class BotArena(Arena):
    unfinished_rule = ". Those count half for each side."
    finishing_advice = ", so there is nothing to evolve for. Raise the game's limit on rounds, or name other opponents."

    def __init__(self, game: NarratedGame) -> None:
        self._game, self.title = game, game.name
        self._columns = {f"mean_{name}" if name in _TAKEN else name: f"mean_{name}" for name in game.numbers}
        self.metrics = dict.fromkeys(self._columns, False)

    @cached_property
    def named(self) -> Mapping[str, Bot]:
        return {name: Player(name, name) for name in self._game.bots}

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Bot:
        game = self._game
        if isinstance(reference, Holder):
            raise UserError(f"{key}: dice are for Farkle, and {self.title} has none. Leave them out.")
        if isinstance(reference, dict) and reference.keys() == {"name", "kind", "bot", "origin"} and beside is None:
            return replace(self.player(reference["bot"], key), name=reference["name"], origin=reference["origin"])
        if isinstance(reference, dict):
            player = game.bot_from(reference, "unnamed", "this entry", key)
        else:
            if beside is not None:
                refuse_code(reference, f"pool.add=[{reference}]")
            player = game.player(reference, key, beside)
        # Two bots with the same genes are the same persona, whatever their names.
        genes = split_reference(player)[1]
        return Player(game.label(player), self.with_genes(genes) if genes else player, game.origins.get(player) or {})

    def stored_player(self, player: Bot) -> Fields:
        return {"name": player.name, "kind": "bot", "bot": player.persona, "origin": player.origin}

    def _cost(self, player: Bot) -> float:
        """The time of a game against the usual bot, as a multiple of that bot's against itself."""
        usual = self._game.usual_player
        return self._game.cost(Match({}, (player.persona, usual))) / self._game.cost(Match({}, (usual, usual)))

    def usual_pool(self) -> Sequence[Bot]:
        return [each for each in self.named.values() if self._cost(each) < _DEAR]

    def describe(self, player: Bot) -> str:
        return self._game.describe(player.persona)

    def file_text(self, player: Bot) -> str:
        return self._game.bot_text(player.persona, player.origin)

    def origin_notes(self, players: Iterable[Bot]) -> list[str]:
        now, notes = self._game.columns({}), []
        for player in players:
            then = player.origin.get("settings")
            changed = [
                "another deck" if key == "deck" else f"{key} {schema.label(str(value))} (now {value_text(now[key])})"
                for key, value in (then.items() if isinstance(then, dict) else ())
                if key in now and fold(str(value)) != fold(str(now[key]))
            ]
            notes += [f"{player.name} evolved for other settings: {', '.join(changed)}."] * bool(changed)
        return list(dict.fromkeys(notes))

    def gene_ranges(self, changes: Mapping[str, Any]) -> Mapping[str, Sequence[Any]]:
        if not (genes := self._game.genes):
            raise UserError(f'{self.title} has no genes. Give its class some, such as genes = {{"hold": "5..60"}}.')
        given, unknown = schema.take(changes, genes)
        for name in unknown:
            raise UserError(f"{self.title} has no gene {name}. {suggestion(name, genes)}")
        return dict(genes) | {
            name: read_values(values, partial(self._game.gene_value, name), f"genome.genes.{name}")
            for name, values in given.items()
        }

    def with_genes(self, genes: Mapping[str, Any]) -> str:
        return self._game.evolved_bot("an evolved bot", genes, "genome")

    def genes_of(self, player: Bot) -> Mapping[str, Any] | None:
        return split_reference(player.persona)[1]

    def check_players(self, players: Iterable[Bot], exact_for: str | None = None) -> None:
        if exact_for:
            raise UserError(f"{exact_for} needs exact methods, which only Farkle has. Leave it out for {self.title}.")

    def game(self, players: Iterable[Bot], watcher: Watcher, results_only: bool = False) -> Playable:
        return _Bouts(self._game, results_only)

    def match(self, one: Bot, two: Bot, seed: int, games: int | None = None) -> Match:
        games = games or self.usual_games([one, two])
        return Match({}, (one, two), True, duel_key(seed), range(games + games % 2))

    def is_slow(self, player: Bot) -> bool:
        return self._cost(player) > _SLOW

    def usual_games(self, players: Iterable[Bot]) -> int:
        bots = [self._game.usual_player, *(each.persona for each in players)]
        return _GAMES if all(self._game.is_quick(Match({}, (each, bots[0]))) for each in bots) else _SLOW_GAMES

    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        return tally.read(self._columns[metric]).value, 1

    def unfinished(self, tally: Tally) -> float:
        return tally.totals["unfinished"] / tally.games

    def summary(self, tally: Tally) -> Fields:
        row: Fields = {"games": tally.games}
        for name in ("p1_win", "p2_win", "p1_share", "p2_share"):
            row |= estimate_fields(name, tally.read(name))
        unfinished = self.unfinished(tally)
        row |= {"draw": max(tally.read("draw").value - unfinished, 0), "unfinished": unfinished}
        return row | {name: tally.read(name).value for name in tally.numbers}

    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        what = f"{summary['unfinished']:.2%} of the games did not end, and count half for each side"
        return [f"{names[0]} against {names[1]}: {what}."] if summary["unfinished"] else []

    def fields(self) -> Fields:
        return {"game": self._game.name, "settings": self._game.columns({})}

    def columns(self, seed: int | None) -> Fields:
        return self._game.columns({}) | {"seed": seed, "dice_version": STREAM_VERSION}

    def stored(self) -> Fields:
        return {"personas": {}, "custom": {}, **self._game.stored()}

    def files(self) -> dict[str, str]:
        return {GAME_FILE: self._game.file_text({}, "The settings that this run played under.")}
