"""Farkle as a `Game`. A round is a turn of each player."""

import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from engine.errors import UserError
from engine.farkle.die import written_faces
from engine.farkle.melds import Meld
from engine.farkle.patterns import standard_form
from engine.farkle.personas.expert import Expert
from engine.farkle.rules import Rules, Setup
from engine.farkle.simulate.game import Throw, rotated
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell
from engine.limits import field_types
from evolve.files import schema
from evolve.files.names import find, fold
from evolve.files.persona_file import Player, persona_text, player_from
from evolve.files.text import user_path
from evolve.files.write import short_path
from evolve.files.yaml_data import located, read_yaml
from evolve.games.farkle.genes import as_genes, as_lists, genes_under, thresholds_text, with_thresholds
from evolve.games.farkle.matches import (
    DICE_STREAM,
    CandidateMatches,
    FarkleMatches,
    RulesMatches,
    has_class,
    has_plain_class,
)
from evolve.games.farkle.rule_values import changed_rules, rule_values
from evolve.games.farkle.summary import summarise, unfinished_note
from evolve.games.game import Exact, Game, Measure, Story, Values, typed
from evolve.games.registry import GameSettings
from evolve.games.summary import ALL_PLAYERS
from evolve.matches.scheduler import Match
from evolve.matches.tally import Tally
from evolve.runs.results import Fields
from evolve.runs.session import Watcher
from evolve.settings.common import Farkle
from evolve.settings.dice import dice_columns, dice_fields, own_dice
from evolve.settings.players import ClassPersona, Roster, check_playable, origin_notes, stored
from evolve.settings.rules import rules_text, setup_columns, setup_fields
from evolve.settings.shipped import CONF

_GAMES, _PLAIN_GAMES = 100_000, 1000
_METRICS = {"mean_turn": True, "farkle_rate": False, "turns": False}
_MATCHES = {"results": CandidateMatches, "summary": FarkleMatches}
_BY_DICE = ("bank_at", "dice_worth", "take_at")  # the expert's lists, whose genes are `bank_at_1` and so on


def read(config: Mapping[str, Any], settings: GameSettings) -> "FarkleGame":
    for key in config.keys() - {"farkle"}:
        raise UserError(f"game.{key} is not a setting. Choose a game with game=, or change Farkle with rules.{key}=.")
    return FarkleGame(settings, settings.root)


def _throw_fields(throw: Throw, with_dice: bool) -> Fields:
    """If anyone has their own dice, `thrown` and `set_aside` have the ids of the dice behind `dice` and `kept`."""
    fields = throw._asdict() | {"dice": written_faces(throw.dice), "kept": written_faces(throw.kept)}
    del fields["thrown"], fields["places"]
    fields |= {} if throw.dice else {"dice_left": len(throw.thrown)}
    ids = [die.id for die in throw.thrown]
    aside = [ids[place] for place in sorted(throw.places, key=throw.dice.__getitem__)]
    return fields | {"thrown": ids, "set_aside": aside} if with_dice else fields


class FarkleGame(Game, Exact):
    name, usual_player, dice_stream = "farkle", "max-score", DICE_STREAM
    numbers, metrics = dict.fromkeys(RulesMatches.histograms, False), _METRICS
    exact_metrics = ("farkle_rate", "turns", "rounds", "farkles")

    def __init__(self, settings: Farkle, outputs: Path) -> None:
        self._settings, self.outputs, self.setup = settings, outputs, settings.setup
        self.seats, self.own, types = settings.rules.players, rule_values(settings.rules), field_types(Rules)
        self.hints = {name: types.get(name, Meld if name.count(".") == 2 else Meld | None) for name in self.own}
        self._classes: list[ClassPersona] = []  # of the players that it has read
        self.unfinished_rule = f" (turn_limit={settings.turn_limit}). Unfinished games count for nobody."
        self.finishing_advice = (
            f" after turn_limit={settings.turn_limit} turns, so there is nothing to evolve for. "
            "Raise turn_limit, or lower the target or the minimums."
        )

    @classmethod
    def of(cls, setup: Setup, outputs: Path) -> Self:
        """With ordinary dice and no named players."""
        return cls(Farkle(rules=setup.rules, endgame=setup.endgame, turn_limit=setup.turn_limit), outputs)

    @property
    def title(self) -> str:
        return f"{self.setup.rules.name} rules to {self.setup.rules.target}"

    def open_setting(self, written: str) -> str | None:
        key = re.sub(r"(?i)^rules\.", "", written)
        if fold(written) == "rules.players":
            raise UserError(f"space.{written}: the number of players is not searched. Name it with table_sizes=[3,4].")
        if not (named := re.fullmatch(r"(?i)melds\.([^.]+)(\.[1-6])?", key)):
            return None
        try:
            name = f"melds.{standard_form(named[1])}{named[2] or ''}"
        except ValueError as error:
            raise UserError(f"space.{written}: {error}") from None
        if name not in self.own:
            if named[2]:
                raise UserError(f"space.{written}: first give rules.melds.{named[1]} a list of six values")
            if f"{name}.1" in self.own:
                raise UserError(f"space.{written}: the rules give it six values, so free {name}.1 to {name}.6")
            self.own[name], self.hints[name] = None, Meld | None
        return name

    def value(self, name: str, written: Any, key: str) -> Any:
        if name != "instant_win":
            return super().value(name, written, key)
        texts = () if schema.says_none(written) else schema.read_value(tuple[str, ...], written, key)
        try:
            return "+".join(sorted({standard_form(part) for text in texts for part in text.split("+")})) or None
        except ValueError as error:
            raise UserError(f"{located(written)}{key}: {error}") from None

    def changed(self, changes: Values) -> Self:
        game = copy.copy(self)
        game.setup, game.own = (
            replace(self.setup, rules=changed_rules(self.setup.rules, changes)),
            {**self.own, **changes},
        )
        return game

    def with_seats(self, seats: int) -> Self:
        return type(self)(replace(self._settings, rules=replace(self.setup.rules, players=seats)), self.outputs)

    def usual(self, group: str, search: str) -> str:
        return "head-start" if group == "space" else "fair"

    def _dice(self, seated: Sequence[Player]) -> Fields:
        sets = (each.persona.dice for each in seated)
        return dice_fields(self.setup.rules, *sets) if seated else self._settings.stated_dice()

    def fields(self, seated: Sequence[Player] = ()) -> Fields:
        even = {"even_share": 1 / self.seats} if self.seats > 2 else {}
        compiled = {"compiled": all(each.compiled(self.setup.rules) for each in self._classes)} if self._classes else {}
        return self._dice(seated) | setup_fields(self.setup) | even | compiled

    def origin(self) -> Fields:
        return {key: value for key, value in self.fields().items() if key != "compiled"}

    @property
    def notes(self) -> list[str]:  # type: ignore[override]
        return [*filter(None, (each.note(self.setup.rules) for each in self._classes))]

    def columns(self, seated: Sequence[Player] = ()) -> Fields:
        return dice_columns(self._dice(seated)) | setup_columns(self.setup)

    def stored(self, cast: Mapping[str, Player] | None = None) -> Fields:
        personas = {reference: stored(player) for reference, player in (cast or {}).items()}
        return {"personas": personas, "custom": {}, "game": None} | self._settings.stored_dice()

    def settings_text(self, comment: str) -> str:
        rules = self.setup.rules
        return rules_text(replace(rules, name=f"{rules.name.removesuffix('-balanced')}-balanced"), comment)

    def batch_words(self, path: Path, players: Sequence[Player], overrides: Sequence[str]) -> list[str]:
        words = ["match", f"rules={short_path(path)}"]
        words += [f"{key}={typed(player)}" for key, player in zip(ALL_PLAYERS, players, strict=False)]
        words += [] if self.setup.endgame else ["endgame=false"]
        return words + [each for each in overrides if re.match(r"\+*(custom\.|personas\.|turn_limit=)", each)]

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self._settings)

    @property
    def named(self) -> Mapping[str, Player]:
        return self._roster.named

    def usual_pool(self) -> Sequence[Player]:
        personas = read_yaml(CONF / "common" / "personas.yaml")["personas"]
        return [player_from(personas[name], name) for name in read_yaml(CONF / "pool" / "default.yaml")["members"]]

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player:
        player = self._roster.player(reference, key, beside)
        if isinstance(persona := player.persona, ClassPersona):
            if isinstance(self._settings, GameSettings) and not self._settings.compile:
                player = replace(player, persona=(persona := replace(persona, compile=False)))
            self._classes.append(persona)
        if not isinstance(reference, str | int):
            return player
        code = player.persona.code if isinstance(player.persona, ClassPersona) else None
        source = find(str(reference), self.named) or code or user_path(str(reference), beside).absolute()
        return replace(player, source=str(source))

    def stored_player(self, player: Player) -> Fields:
        return stored(player)

    def player_text(self, player: Player) -> str:
        return persona_text(player, self.setup.rules)

    def describe(self, player: Player) -> str:
        return player.persona.describe(self.setup.rules)

    def gist(self, player: Player) -> str | None:
        return thresholds_text(player.persona, self.setup.rules)

    def origin_notes(self, players: Iterable[Player]) -> list[str]:
        return origin_notes(players, self.setup)

    def player_columns(self, players: Sequence[Player]) -> list[Fields]:
        return own_dice(self.setup.rules, players)

    @cached_property
    def genes(self) -> dict[str, range]:  # type: ignore[override]
        """Those of the expert: no simpler persona beats `max-score`. `evolve` has a choice of genomes instead."""
        genes = genes_under(read_yaml(CONF / "genome" / "expert.yaml")["genes"], self.setup.rules).items()
        return {str(name): range(int(at["low"]), int(at["high"]) + 1, int(at.get("step", 1))) for name, at in genes}

    def with_genes(self, genes: Values) -> Expert:
        return Expert(**as_lists(genes, _BY_DICE))

    def genes_of(self, player: Player) -> Values | None:
        if not isinstance(player.persona, Expert):
            return None
        data = as_genes(with_thresholds(player.persona, self.setup.rules), _BY_DICE)
        return {name: data[name] for name in self.genes}

    def check(self, players: Iterable[Player]) -> None:
        check_playable(players, self.setup.rules, exact=False)

    def check_exact(self, players: Iterable[Player]) -> None:
        check_playable(players, self.setup.rules, exact=True)

    def is_exact_cheap(self, players: Sequence[Player]) -> bool:
        """Under a penalty or piggybacking an exact match takes a hundred times as long, and so does a class's."""
        return not (self.setup.rules.farkle_penalty or self.setup.rules.piggyback or has_class(players))

    def playable(
        self, players: Iterable[Player] = (), watcher: Watcher | None = None, measure: Measure = "summary"
    ) -> FarkleMatches:
        return _MATCHES.get(measure, RulesMatches)(self.setup, self.outputs, players, watcher)

    def is_quick(self, players: Sequence[Player]) -> bool:
        return not has_plain_class(players, self.setup.rules)

    def is_slow(self, player: Player) -> bool:
        return has_plain_class([player], self.setup.rules)

    def usual_games(self, players: Iterable[Player]) -> int:
        return _GAMES if self.is_quick([*players]) else _PLAIN_GAMES

    def tell(self, match: Match, number: int, watcher: Watcher) -> Story:
        pairing = self.playable(match.players, watcher).pairing(match)
        if not has_class(match.players):
            return self._story(pairing, number)
        from engine.farkle.simulate.classes import without_luck  # which loads a compiler

        return without_luck(pairing.players, lambda games: self._story(pairing, games[0]), range(number, number + 1))

    def _story(self, pairing: Pairing, number: int) -> Story:
        game, starter = pairing.game(number + 1)
        by_seat, with_dice = rotated(ALL_PLAYERS[: self.seats], starter), any(each.dice for each in pairing.players)
        throws = [
            _throw_fields(throw, with_dice)
            | {"player": by_seat[throw.seat], "seat": throw.seat + 1, "scores": rotated(throw.scores, -starter)}
            for throw in tell(game, *rotated(pairing.players, starter))
        ]
        told = {
            "scores": rotated(game.scores, -starter),
            "turns": game.turns,
            "farkles": rotated(game.farkles, -starter),
            "throws": schema.as_data(throws),
            **({"endless_turn": True} if game.has_endless_turn else {}),
        }
        return Story(told, {"winners": np.array([game.winners])})

    def summary(self, tally: Tally) -> Fields:
        return summarise(tally, self.setup)

    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        means = tally.exact or {name: total / tally.games for name, total in tally.totals.items()}
        if metric == "turns":
            return means["turns"], 1
        if metric == "farkle_rate":
            return means["p1_farkles"], means["p1_turns"]
        return (self.summary(tally)["p1_mean_turn"] or 0) * means["p1_turns"], means["p1_turns"]

    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        return unfinished_note(names, summary, self.setup)
