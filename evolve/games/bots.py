"""A game between bots: its own by name, a designer's class, or an evolved one, which is the values of its genes."""

import copy
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.errors import UserError
from evolve.files import schema
from evolve.files.bot_file import Genes, bot_parts, bot_text, spelled_out, split_spelled
from evolve.files.dice_lists import Holder
from evolve.files.names import find, fold, suggestion
from evolve.files.persona_file import Player
from evolve.files.text import exists, user_path
from evolve.files.user_code import UserCode, refuse_code
from evolve.files.wording import advised
from evolve.files.yaml_data import located, parse, read_yaml
from evolve.games.game import Game, Measure, Values, typed
from evolve.games.summary import share_fields
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally
from evolve.output.terminal import value_text
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.runtime.store import stored_text
from evolve.settings.overrides import quote
from evolve.settings.recorded import Store

Bot = Player[str | UserCode | Genes]
GAME_VERSION = 1  # of a game settings file
# These mean something else in a search's results, so a metric of such a name is the objective `mean_<name>`.
_TAKEN = {"win_share", "win_share_low", "win_share_high", "worst", "mean", "name", "genes", "fitness", "generation"}
_GAMES, _SLOW_GAMES = 100_000, 10_000
_QUICK = 20.0  # microseconds a game, past which fewer games are the default
# Times the cost of a game between the usual bots: past these a bot is left out of the usual pool, and counts as slow.
_DEAR, _SLOW = 10, 100


def genes_text(genes: Values) -> str:
    return f"It plays with {', '.join(f'{gene} {value}' for gene, value in genes.items())}."


class BotGame(Game, Playable):
    dice_stream, unfinished_share = "duel", 0.5
    unfinished_rule = ". Those count half for each side."
    finishing_advice = ", so there is nothing to evolve for. Raise the game's limit on rounds, or name other opponents."
    bots: Sequence[str]
    needs: Mapping[str, str]  # how a bot file names this game: by `game` or by `needs_class`
    store: Store | None = None  # for bots that are named as runs:/… or models:/…
    measure: Measure = "summary"

    @abstractmethod
    def _own_bot(self, written: Any, key: str) -> Bot:
        """Read the name of a bot that is no file."""

    @cached_property
    def named(self) -> Mapping[str, Bot]:
        return {name: Player(name, name, source=name) for name in self.bots}

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Bot:
        if isinstance(reference, Holder):
            raise UserError(f"{key}: dice are for Farkle, and {self.title} has none. Leave them out.")
        if isinstance(reference, dict) and reference.keys() == {"name", "kind", "bot", "origin"} and beside is None:
            return replace(self.player(reference["bot"], key), name=reference["name"], origin=reference["origin"])
        if isinstance(reference, dict):
            return self.bot_from(reference, "unnamed", "this entry", key)
        if beside is not None:
            refuse_code(reference, f"pool.add=[{reference}]")
        if (text := schema.read_value(str, reference, key)) in self.named:
            return self.named[text]
        name, genes = split_spelled(text)
        if genes is not None:
            return self._evolved(name, genes, key)
        if text.startswith(("runs:/", "models:/")) and self.store:
            content, name = stored_text(self.store.store_uri(), text)
            return self.bot_from(parse(content, text), name, text, key)
        path, is_yaml = user_path(text, beside), text.casefold().endswith((".yaml", ".yml"))
        if not is_yaml and (find(text, self.bots) or not exists(path) or path.is_dir()):
            return self._own_bot(reference, key)
        if not exists(path):
            raise UserError(f"{located(reference)}{key}: there is no file {path}. Check the path.")
        return replace(self.bot_from(read_yaml(path), path.stem, str(path), key), source=str(path.absolute()))

    def _gene_names(self, written: Mapping[str, Any]) -> Sequence[str]:
        """The genes of the kind of bot that these are meant for."""
        return list(self.genes)

    def _evolved(self, name: str, written: Any, key: str) -> Bot:
        if not (names := self._gene_names(written := schema.mapping(written, f"{key}: genes"))):
            raise UserError(f"{key}: {name} is an evolved bot, but {self.name} has no genes")
        given, unknown = schema.take(written, names)
        for gene in unknown:
            raise UserError(f"{located(gene)}{key}: {self.name} has no gene {gene}. {suggestion(gene, names)}")
        for gene in (each for each in names if each not in given):
            raise UserError(f"{located(written)}{key}: {name} lacks the gene {gene} of {self.name}; add it")
        genes = self.with_genes({gene: self.gene_value(gene, given[gene], f"genes.{gene}") for gene in names})
        return Player(name, genes, source=quote(spelled_out(name, genes)))

    def bot_from(self, data: Any, name: str, source: str, key: str) -> Bot:
        """The player in a bot file's content. `name` serves if it has none."""
        parts = bot_parts(data, f"{key}: {source}")
        ((how, own),) = self.needs.items()
        if fold(str(parts.get(how))) != fold(own):
            made_for = parts.get("needs_class") or parts.get("game") or "no game that it names"
            raise UserError(
                advised(f"{key}: {source} is a bot for {made_for}, not for {own}.", "Choose its game with game=.")
            )
        name = schema.read_value(str | None, parts.get("name"), "name") or name
        origin = schema.read_value(dict[str, Any] | None, parts.get("origin"), "origin")
        return replace(self._evolved(schema.label(name), parts.get("genes"), key), origin=schema.as_data(origin or {}))

    def reference(self, player: Bot) -> str:
        return spelled_out(player.name, player.persona) if isinstance(player.persona, Genes) else str(player.persona)

    def stored_player(self, player: Bot) -> Fields:
        return {"name": player.name, "kind": "bot", "bot": self.reference(player), "origin": player.origin}

    def with_genes(self, genes: Values) -> Genes:
        return Genes(genes)

    def genes_of(self, player: Bot) -> Genes | None:
        return player.persona if isinstance(player.persona, Genes) else None

    def describe(self, player: Bot) -> str:
        return genes_text(genes) if (genes := self.genes_of(player)) else f"It is the bot {player.name}."

    def player_text(self, player: Bot) -> str:
        return bot_text(self.needs, self.genes_of(player) or {}, player.origin, self.outline(player))

    def origin_notes(self, players: Iterable[Bot]) -> list[str]:
        now, notes = self.columns(), []
        for player in players:
            then = player.origin.get("settings")
            changed = [
                "another deck" if key == "deck" else f"{key} {schema.label(str(value))} (now {value_text(now[key])})"
                for key, value in (then.items() if isinstance(then, dict) else ())
                if key in now and fold(str(value)) != fold(str(now[key]))
            ]
            if changed:
                notes.append(f"{player.name} evolved for other settings: {', '.join(changed)}.")
        return list(dict.fromkeys(notes))

    def fields(self, seated: Sequence[Bot] = ()) -> Fields:
        return {"game": self.name, "settings": self.columns()}

    def _seat_words(self, players: Sequence[Bot]) -> list[str]:
        """The settings of `duel` that seat these players."""
        seated = zip(("white", "black"), players, strict=True)
        return [f"{key}={typed(bot)}" for key, bot in seated if bot.persona != self.usual_player]

    def _cost_against_usual(self, player: Bot) -> float:
        return self.cost(Match({}, (player, self.named[self.usual_player])))

    def _times_usual(self, player: Bot) -> float:
        return self._cost_against_usual(player) / self._cost_against_usual(self.named[self.usual_player])

    def usual_pool(self) -> Sequence[Bot]:
        return [each for each in self.named.values() if self._times_usual(each) < _DEAR]

    def is_slow(self, player: Bot) -> bool:
        return self._times_usual(player) > _SLOW

    def is_quick(self, players: Sequence[Bot]) -> bool:
        return self.cost(Match({}, tuple(players))) < _QUICK

    def usual_games(self, players: Iterable[Bot]) -> int:
        costs = map(self._cost_against_usual, [self.named[self.usual_player], *players])
        return _GAMES if max(costs) < _QUICK else _SLOW_GAMES

    def playable(
        self, players: Iterable[Bot] = (), watcher: Watcher | None = None, measure: Measure = "summary"
    ) -> Playable:
        (ready := copy.copy(self)).measure = measure
        return ready

    def tally(self, match: Match, columns: Columns) -> Tally:
        return super().tally(match, {"result": columns["result"]} if self.measure == "results" else columns)

    @cached_property
    def _measured(self) -> dict[str, str]:
        """The number behind each metric."""
        return {f"mean_{name}" if name in _TAKEN else name: name for name in self.numbers}

    @property
    def metrics(self) -> Mapping[str, bool]:  # type: ignore[override]
        return dict.fromkeys(self._measured, False)

    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        return tally.read(self._measured[metric]).value, 1

    def summary(self, tally: Tally) -> Fields:
        return share_fields(tally) | {f"mean_{name}": tally.read(name).value for name in self.numbers}

    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        what = f"{summary['unfinished']:.2%} of the games did not end, and count half for each side"
        return [f"{names[0]} against {names[1]}: {what}."] if summary["unfinished"] else []
