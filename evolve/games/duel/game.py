"""The card duel as a game to play and to balance."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from engine.duel.batch import play_noting_cards
from engine.duel.bots import BOTS
from engine.duel.bots.tactician import Tactician
from engine.duel.card_counts import card_records
from engine.duel.game import Player, Seats, policy_of, variant_of
from engine.duel.machine import Outcome
from engine.duel.settings import Card, Deck, DuelSettings
from engine.duel.told import tell
from engine.duel.variants import VARIANTS
from engine.limits import field_types
from evolve.files import schema
from evolve.files.bot_file import bot_text, split_reference
from evolve.files.user_code import UserCode, blaming, names_code, short_reference
from evolve.files.write import short_path, yaml_text
from evolve.games.bots import GAME_VERSION, NarratedGame, Story, Values, checked_value
from evolve.games.duel.bots import GENES, description, shipped_bots, weights_text
from evolve.games.duel.card_power import READERS, RECORDS, card_rows
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns, Tally

STATS = ("attack", "health", "cost", "share")
_FLAGS = ("exhausted", "stalemate", "comeback")
_SPACES = {"grid": "articles", "evolve": "settings", "mine": "everything"}


class CardDuel(NarratedGame):
    usual_player = "normie"
    bots = tuple(BOTS)
    genes = GENES
    readers = READERS

    def __init__(self, settings: DuelSettings) -> None:
        self._code: dict[str, UserCode] = {}
        self._counts_cards, self.needs = False, {"game": "duel"}
        self.settings = settings
        self.settings = replace(settings, variant=self.value("variant", settings.variant, "game.variant"))
        self.name = self.label(self.settings.variant)
        self.hints = {name: hint for name, hint in field_types(DuelSettings).items() if name != "deck"}
        self.own = {name: getattr(self.settings, name) for name in self.hints}
        for card in settings.deck.cards:
            self.own |= {f"deck.{card.name}.{stat}": getattr(card, stat) for stat in STATS}
            self.hints |= {f"deck.{card.name}.{stat}": field_types(Card)[stat] for stat in STATS}
        self.numbers = {name: name in _FLAGS for name in Outcome._fields if name != "result"}

    def _named(self, written: Any, key: str, built_in: Collection[str], what: str) -> str:
        tip = "Your own is named as file.py:ClassName."
        if (name := schema.read_choice(written, built_in, key, f"not a {what}", names_code, tip)) in built_in:
            return name
        code = UserCode.named(name)
        self._code[str(code)] = code
        return str(code)

    def _loaded(self, name: str) -> Any:
        return self._code[name].load() if name in self._code else None

    def value(self, name: str, written: Any, key: str) -> Any:
        if name != "variant":
            return super().value(name, written, key)
        variant = self._named(written, key, VARIANTS, "variant")
        with blaming(self._code.values()):
            variant_of(replace(self.settings, variant=variant), self._loaded(variant))
        return variant

    def gene_value(self, name: str, written: Any, key: str) -> Any:
        return checked_value(field_types(Tactician)[name], written, key)

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        if evolved := self.evolved_player(written, key, beside):
            return evolved
        name = self._named(written, key, [*BOTS, *shipped_bots()], "bot")
        if path := shipped_bots().get(name):
            return self.player(str(path), key)
        with blaming(self._code.values()):
            policy_of(key, self._loaded(name) or name, self.settings, 0)
        return name

    def label(self, value: Any) -> Any:
        return self._code[value].name if value in self._code else super().label(value)

    def typed(self, player: str) -> str:
        if player in self._code:
            return short_reference(self._code[player])
        is_shipped = (name := self.label(player)) in shipped_bots() and self.player(name, "bot") == player
        return str(name) if is_shipped else super().typed(player)

    def _bot(self, player: str) -> Player:
        genes = split_reference(player)[1]
        return Tactician(**genes) if genes else self._loaded(player) or player

    def describe(self, player: str, changes: Values | None = None) -> str:
        if not isinstance(bot := self._bot(player), Tactician):
            return super().describe(player)
        settings = self.changed(changes or {})
        with blaming(self._code.values()):
            return description(bot, settings, variant_of(settings, self._loaded(settings.variant)))

    def bot_text(self, player: str, origin: Mapping[str, Any], changes: Values | None = None) -> str:
        """A search writes many files, so each says what the weights favour, and no games are played for it."""
        genes, settings = split_reference(player)[1] or {}, self.changed(changes or {})
        with blaming(self._code.values()):
            variant = variant_of(settings, self._loaded(settings.variant))
        origin = {**origin, "deck": schema.as_data(settings.deck)} if origin else origin
        return bot_text(self.needs, genes, origin, weights_text(Tactician(**genes), variant))

    def counting_cards(self) -> Self:
        game = copy.copy(self)
        game._counts_cards = True
        return game

    def cards(self, tally: Tally) -> list[dict[str, Any]]:
        return card_rows(self.settings.deck, self.settings.deck_size, tally)

    def changed(self, changes: Values) -> DuelSettings:
        plain = {name: value for name, value in changes.items() if not name.startswith("deck.")}
        if len(plain) < len(changes):
            values = {**self.own, **changes}
            names = (card.name for card in self.settings.deck.cards)
            plain["deck"] = Deck(tuple(Card(n, *(values[f"deck.{n}.{stat}"] for stat in STATS)) for n in names))
        return replace(self.settings, **plain)

    def check(self, match: Match) -> None:
        self.changed(match.changes)

    def cost(self, match: Match) -> float:
        stronks = match.players.count("stronk")
        evolved = sum(player not in BOTS and player not in self._code for player in match.players)
        if match.changes.get("variant", self.settings.variant) in self._code:
            return 250 + 300 * evolved + 12_000 * stronks
        return (1000 if self._code.keys() & match.players else 2.5 + evolved) + 100 * stronks

    def is_compiled(self, match: Match) -> bool:
        return not self._code.keys() & {match.changes.get("variant", self.settings.variant), *match.players}

    def _arguments(self, match: Match) -> tuple[DuelSettings, Any, Any, Seats, Any]:
        settings = self.changed(match.changes)
        white, black = map(self._bot, match.players)
        return settings, white, black, "swap" if match.swap else "fixed", self._loaded(settings.variant)

    def _columns(self, outcomes: Any) -> Columns:
        names = Outcome._fields
        return {name: np.array(getattr(outcomes, name), bool if name in _FLAGS else int, ndmin=1) for name in names}

    def play(self, match: Match) -> Columns:
        settings, white, black, seats, variant = self._arguments(match)
        with blaming(self._code.values()):
            first, count = match.games.start, len(match.games)
            batch, played = play_noting_cards(settings, white, black, match.key, first, count, seats, variant)
        if not self._counts_cards:
            return self._columns(batch)
        return {**self._columns(batch), RECORDS: card_records(settings, match.key, match.deals, batch.result, played)}

    def tell(self, match: Match, number: int) -> Story:
        settings, white, black, seats, variant = self._arguments(match)
        with blaming(self._code.values()):
            told = tell(settings, white, black, match.key, number, seats, variant)
        return Story(schema.as_data(told.events), self._columns(told.outcome))

    def usual(self, group: str, search: str) -> str:
        return _SPACES[search] if group == "space" else "default"

    def stored(self) -> dict[str, Any]:
        return {"game": schema.as_data(self.settings), "deck": None}

    def columns(self, changes: Values) -> dict[str, Any]:
        settings = self.changed(changes)
        cards = (f"{c.name} {c.attack}/{c.health} cost {c.cost} ×{c.share}" for c in settings.deck.cards)
        return {**schema.as_data(settings), "variant": self.label(settings.variant), "deck": ", ".join(cards)}

    def file_text(self, changes: Values, comment: str) -> str:
        return settings_text(self.changed(changes), comment)

    def command(self, path: Path, match: Match, overrides: Sequence[str]) -> list[str]:
        variant = self.changed(match.changes).variant
        named = {"game.variant": variant} if variant in self._code else {}
        named |= {key: name for key, name in zip(("white", "black"), match.players, strict=True) if name != "normie"}
        words = (f"{key}={self.typed(name)}" for key, name in named.items())
        return ["duel", f"game={short_path(path)}", *words]


def settings_text(settings: DuelSettings, comment: str = "") -> str:
    """A file that `game=` loads. It holds every value, so it outlives any change to a default."""
    data = schema.as_data(settings)
    if settings.variant not in VARIANTS:
        data = {"needs_variant": data.pop("variant").rpartition(":")[2], **data}
    return yaml_text({"version": GAME_VERSION, **data}, comment)
