"""The card duel as a `Game`."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from engine.duel.batch import play_noting_cards
from engine.duel.bots import BOTS
from engine.duel.bots.tactician import Tactician
from engine.duel.card_counts import card_records
from engine.duel.game import Seats, policy_of, variant_of
from engine.duel.machine import Outcome
from engine.duel.settings import Card, Deck, DuelSettings
from engine.duel.told import tell
from engine.duel.variants import VARIANTS, Variant
from engine.errors import UserError
from engine.limits import field_types
from evolve.files import schema
from evolve.files.bot_file import Genes
from evolve.files.persona_file import Player
from evolve.files.user_code import UserCode, blaming, names_code, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.files.yaml_data import read_yaml
from evolve.games.bots import GAME_VERSION, Bot, BotGame
from evolve.games.card_files import read_deck, read_settings
from evolve.games.duel.bots import GENES, description, shipped_bots, weights_text
from evolve.games.duel.card_power import READERS, RECORDS
from evolve.games.game import Story, Values, checked_value
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.settings.option_files import with_lines
from evolve.settings.recorded import Store

STATS = ("attack", "health", "cost", "share")
_FLAGS = ("exhausted", "stalemate", "comeback")
_SPACES = {"grid": "articles", "mine": "everything"}
_OWN_CLASS = "Your own is named as file.py:ClassName."


def read(config: Mapping[str, Any], settings: Any) -> "CardDuel":
    head, values = schema.take(with_lines(config)[0], ["needs_variant"])
    if (needed := head.get("needs_variant")) and values.get("variant") is None:
        raise UserError(f"These settings were made for the class {needed}. Add game.variant=<its file>.py:{needed}")
    own = read_settings(values, "game")
    return CardDuel(own if settings.deck is None else replace(own, deck=read_deck(settings.deck)), settings)


class CardDuel(BotGame):
    usual_player, bots, genes, readers = "normie", tuple(BOTS), GENES, READERS

    def __init__(self, settings: DuelSettings, store: Store | None = None) -> None:
        self._variants: dict[str, UserCode] = {}  # the designer's own
        self.settings, self.store, self.needs = settings, store, {"game": "duel"}
        self.settings = replace(settings, variant=self.value("variant", settings.variant, "game.variant"))
        self.name = self.label(self.settings.variant)
        self.hints = {name: hint for name, hint in field_types(DuelSettings).items() if name != "deck"}
        self.own = {name: getattr(self.settings, name) for name in self.hints}
        for card in settings.deck.cards:
            self.own |= {f"deck.{card.name}.{stat}": getattr(card, stat) for stat in STATS}
            self.hints |= {f"deck.{card.name}.{stat}": field_types(Card)[stat] for stat in STATS}
        self.numbers = {name: name in _FLAGS for name in Outcome._fields if name != "result"}

    def _class_of(self, variant: str) -> Any:
        return self._variants[variant].load() if variant in self._variants else None

    def _variant(self, settings: DuelSettings) -> Variant:
        with blaming(self._variants.values()):
            return variant_of(settings, self._class_of(settings.variant))

    def value(self, name: str, written: Any, key: str) -> Any:
        if name != "variant":
            return super().value(name, written, key)
        if (
            variant := schema.read_choice(written, VARIANTS, key, "not a variant", names_code, _OWN_CLASS)
        ) not in VARIANTS:
            code = UserCode.named(variant)
            self._variants[variant := str(code)] = code
        self._variant(replace(self.settings, variant=variant))
        return variant

    def label(self, value: Any) -> Any:
        return self._variants[value].name if value in self._variants else value

    def _settings(self, changes: Values) -> DuelSettings:
        plain = {name: value for name, value in changes.items() if not name.startswith("deck.")}
        if len(plain) < len(changes):
            values = {**self.own, **changes}
            names = (card.name for card in self.settings.deck.cards)
            plain["deck"] = Deck(tuple(Card(n, *(values[f"deck.{n}.{stat}"] for stat in STATS)) for n in names))
        return replace(self.settings, **plain)

    def changed(self, changes: Values) -> Self:
        game = copy.copy(self)
        game.settings, game.own = self._settings(changes), {**self.own, **changes}
        game.name = self.label(game.settings.variant)
        return game

    def usual(self, group: str, search: str) -> str:
        return _SPACES.get(search, "settings") if group == "space" else "default"

    def columns(self, seated: Sequence[Bot] = ()) -> Fields:
        cards = (f"{c.name} {c.attack}/{c.health} cost {c.cost} ×{c.share}" for c in self.settings.deck.cards)
        return {**schema.as_data(self.settings), "variant": self.name, "deck": ", ".join(cards)}

    def origin(self) -> Fields:
        return self.fields() | {"deck": schema.as_data(self.settings.deck)}

    def stored(self, cast: Mapping[str, Bot] | None = None) -> Fields:
        return {"game": schema.as_data(self.settings), "deck": None}

    def settings_text(self, comment: str) -> str:
        return settings_text(self.settings, comment)

    def batch_words(self, path: Path, players: Sequence[Bot], overrides: Sequence[str]) -> list[str]:
        own = (
            [f"game.variant={short_reference(self.settings.variant)}"]
            if self.settings.variant in self._variants
            else []
        )
        return ["duel", f"game={short_path(path)}", *own, *self._seat_words(players)]

    def _own_bot(self, written: Any, key: str) -> Bot:
        name = schema.read_choice(written, [*BOTS, *shipped_bots()], key, "not a bot", names_code, _OWN_CLASS)
        if name in shipped_bots():
            return replace(self.player(str(shipped_bots()[name]), key), source=name)
        if name in BOTS:
            return self.named[name]
        with blaming([code := UserCode.named(name)]):
            policy_of(key, code.load(), self.settings, 0)
        return Player(code.name, code, source=str(code))

    def _evolved(self, name: str, written: Any, key: str) -> Bot:
        """A shipped champion that a stored job has spelled out goes by its name again."""
        bot, path = super()._evolved(name, written, key), shipped_bots().get(name)
        is_shipped = path and super()._evolved(name, read_yaml(path)["genes"], key) == bot
        return replace(bot, source=name) if is_shipped else bot

    def gene_value(self, name: str, written: Any, key: str) -> Any:
        return checked_value(field_types(Tactician)[name], written, key)

    def describe(self, player: Bot) -> str:
        if not (genes := self.genes_of(player)):
            return super().describe(player)
        with blaming(self._variants.values()):
            return description(Tactician(**genes), self.settings, self._variant(self.settings))

    def outline(self, player: Bot) -> str:
        return weights_text(Tactician(**(self.genes_of(player) or Genes())), self._variant(self.settings))

    def check(self, players: Iterable[Bot]) -> None:
        """Any bot can play under any settings."""

    def _code(self, match: Match) -> list[UserCode]:
        """The designer's classes that a match runs."""
        variant = self._variants.get(match.changes.get("variant", self.settings.variant))
        return [each for each in (variant, *(bot.persona for bot in match.players)) if isinstance(each, UserCode)]

    def cost(self, match: Match) -> float:
        bots = [each.persona for each in match.players]
        stronks, evolved = bots.count("stronk"), sum(isinstance(each, Genes) for each in bots)
        if match.changes.get("variant", self.settings.variant) in self._variants:
            return 250 + 300 * evolved + 12_000 * stronks
        return (1000 if self._code(match) else 2.5 + evolved) + 100 * stronks

    def is_compiled(self, match: Match) -> bool:
        return not self._code(match)

    def arguments(self, match: Match) -> tuple[DuelSettings, Any, Any, Seats, Any]:
        settings = self._settings(match.changes)
        white, black = (
            Tactician(**bot) if isinstance(bot, Genes) else bot.load() if isinstance(bot, UserCode) else bot
            for bot in (each.persona for each in match.players)
        )
        return settings, white, black, "swap" if match.swap else "fixed", self._class_of(settings.variant)

    def _columns(self, outcomes: Any) -> Columns:
        names = Outcome._fields
        return {name: np.array(getattr(outcomes, name), bool if name in _FLAGS else int, ndmin=1) for name in names}

    def play(self, match: Match) -> Columns:
        settings, white, black, seats, variant = self.arguments(match)
        with blaming(self._code(match)):
            first, count = match.games.start, len(match.games)
            batch, played = play_noting_cards(settings, white, black, match.key, first, count, seats, variant)
        if self.measure != "readers":
            return self._columns(batch)
        return {**self._columns(batch), RECORDS: card_records(settings, match.key, match.deals, batch.result, played)}

    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        settings, white, black, seats, variant = self.arguments(match)
        with blaming(self._code(match)):
            told = tell(settings, white, black, match.key, number, seats, variant)
        return Story({"events": schema.as_data(told.events)}, self._columns(told.outcome))


def settings_text(settings: DuelSettings, comment: str = "") -> str:
    """A file that `game=` loads. It holds every value, so it outlives any change to a default."""
    data = schema.as_data(settings)
    if settings.variant not in VARIANTS:
        data = {"needs_variant": data.pop("variant").rpartition(":")[2], **data}
    return yaml_text({"version": GAME_VERSION, **data}, comment)
