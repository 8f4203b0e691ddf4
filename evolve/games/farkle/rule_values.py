"""Farkle as a game to balance. A round is a turn of each player, and players go by their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.farkle.melds import Meld
from engine.farkle.patterns import FACES, standard_form
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Rules, Setup
from engine.limits import field_types
from evolve.files import schema
from evolve.files.bot_file import split_reference
from evolve.files.names import find, fold
from evolve.files.persona_file import Player, persona_text
from evolve.files.text import exists, user_path
from evolve.files.write import short_path
from evolve.files.yaml_data import located, read_yaml
from evolve.games.bots import Game, Values
from evolve.games.farkle.matches import FarkleGame, has_class
from evolve.matches.scheduler import Match
from evolve.matches.tally import BY_PLAYER, BY_SEAT
from evolve.settings.common import Farkle
from evolve.settings.players import ClassPersona, Roster, check_playable, stored
from evolve.settings.rules import check_two_players, rules_text, setup_columns
from evolve.settings.shipped import CONF


def _own_values(rules: Rules) -> dict[str, Any]:
    """The settings that a space may free, each with a single value: a list of six is `melds.aaa.1` and so on."""
    own = {name: getattr(rules, name) for name in field_types(Rules) if name not in ("name", "players", "patterns")}
    own["instant_win"] = "+".join(rules.instant_win) or None
    for pattern, worth in rules.patterns.items():
        if isinstance(worth, tuple):
            own |= {f"melds.{pattern}.{face}": points for face, points in zip(FACES, worth, strict=True)}
        else:
            own[f"melds.{pattern}"] = worth
    return own


def _changed(rules: Rules, changes: Values) -> Rules:
    """The rules with some of those values changed. A pattern whose value is None is left out."""
    plain: dict[str, Any] = {}
    patterns: dict[str, Any] = dict(rules.patterns)
    for name, value in changes.items():
        match name.split("."):
            case ["melds", pattern]:
                patterns[pattern] = value
            case ["melds", pattern, face]:
                patterns[pattern] = (*patterns[pattern][: int(face) - 1], value, *patterns[pattern][int(face) :])
            case ["instant_win"]:
                plain[name] = tuple(value.split("+")) if value else ()
            case _:
                plain[name] = value
    return replace(rules, **plain, patterns={key: worth for key, worth in patterns.items() if worth is not None})


class FarkleRules(FarkleGame, Game):
    name, usual_player = "farkle", "max-score"
    summed, histograms = (), ("rounds", "farkles", "margin")

    def __init__(self, settings: Farkle, outputs: Path, exact: bool) -> None:
        super().__init__(settings.setup, outputs)
        self._roster, self._exact = Roster(settings), exact
        check_two_players(settings.rules, "balance")
        self.own = _own_values(settings.rules)
        self.hints = {
            name: field_types(Rules).get(name, Meld if name.count(".") == 2 else Meld | None) for name in self.own
        }
        self.numbers = dict.fromkeys(self.histograms, False)
        self._players: dict[str, Player] = {}

    @cached_property
    def genes(self) -> dict[str, range]:  # type: ignore[override]
        """Those of the expert, for `challenge=true`: no simpler persona beats `max-score`."""
        genes = read_yaml(CONF / "genome" / "expert.yaml")["genes"].items()
        return {str(name): range(int(at["low"]), int(at["high"]) + 1, int(at.get("step", 1))) for name, at in genes}

    def open_setting(self, written: str) -> str | None:
        key = re.sub(r"(?i)^rules\.", "", written)
        if fold(written) == "rules.players":
            raise UserError(f"space.{written}: balance is for two players, and cannot search their number")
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

    def setup_of(self, changes: Values) -> Setup:
        return replace(self.setup, rules=_changed(self.setup.rules, changes)) if changes else self.setup

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        text = schema.read_value(str, written, key)
        if text.isdigit() and not find(text, self._roster.named) and not exists(user_path(text, beside)):
            raise UserError(f"{located(written)}{key}: this names the bots. balance is for two players, not a number.")
        player = self._roster.player(written, key, beside)
        code = player.persona.code if isinstance(player.persona, ClassPersona) else None
        name = find(text, self._roster.named) or str(code or user_path(text, beside).absolute())
        self._players[name] = player
        return name

    def _player(self, name: str) -> Player:
        if name in self._players:
            return self._players[name]
        label, genes = split_reference(name)
        assert genes
        for key in ("bank_at", "dice_worth"):
            genes[key] = tuple(genes.pop(f"{key}_{dice}") for dice in range(1, 7))
        return Player(label, Expert(**genes))

    def players(self, match: Match) -> tuple[Player, Player]:
        return self._player(match.players[0]), self._player(match.players[1])

    def describe(self, player: str, changes: Values | None = None) -> str:
        return self._player(player).persona.describe(self.setup_of(changes or {}).rules)

    def bot_text(self, player: str, origin: Mapping[str, Any], changes: Values | None = None) -> str:
        setup = self.setup_of(changes or {})
        origin = {**origin, "rules": schema.as_data(setup.rules), "endgame": setup.endgame}
        return persona_text(replace(self._player(player), origin=origin), setup.rules)

    def _is_path(self, value: Any) -> bool:
        return value in self._players and Path(value).is_absolute()

    def label(self, value: Any) -> Any:
        if not self._is_path(value):
            return super().label(value)
        persona = self._players[value].persona
        return persona.code.name if isinstance(persona, ClassPersona) else schema.label(Path(value).stem)

    def check(self, match: Match) -> None:
        check_playable(self.players(match), self.setup_of(match.changes).rules, match.exact)

    def is_quick(self, match: Match) -> bool:
        return not has_class(self.players(match))

    def set_up(self, match: Match) -> float:
        # One solution covers every head start.
        solves = any(isinstance(each.persona, Optimal) for each in self.players(match))
        return 10_000_000 if solves and match.changes.keys() - {"head_start"} else 30_000

    def exact_names(self, match: Match) -> tuple[str, ...]:
        try:
            # Exact odds cost far more under a penalty, and seeded searches under one are known by their simulation.
            if self.setup_of(match.changes).rules.farkle_penalty:
                return ()
            self.check(match._replace(exact=True))
        except UserError:
            return ()
        return (*BY_SEAT, *BY_PLAYER, "rounds", "farkles") if self._exact else ()

    def work_out(self, match: Match) -> dict[str, float]:
        try:
            return super().work_out(match)
        except UserError:
            return {}  # games that hardly ever end, which the simulation reports as infinite

    def usual(self, group: str, search: str) -> str:
        return "head-start" if group == "space" else "fair"

    def stored(self) -> dict[str, Any]:
        return {"personas": {name: stored(player) for name, player in self._players.items()}, "custom": {}}

    def columns(self, changes: Values) -> dict[str, Any]:
        return setup_columns(self.setup_of(changes))

    def file_text(self, changes: Values, comment: str) -> str:
        rules = self.setup_of(changes).rules
        return rules_text(replace(rules, name=f"{rules.name.removesuffix('-balanced')}-balanced"), comment)

    def command(self, path: Path, match: Match, overrides: Sequence[str]) -> list[str]:
        one, two = (short_path(Path(name)) if self._is_path(name) else name for name in match.players)
        words = ["match", f"rules={short_path(path)}", f"p1={one}", f"p2={two}"]
        words += ["endgame=false"] * (not self.setup.endgame)
        return words + [each for each in overrides if re.match(r"\+*(custom\.|personas\.|turn_limit=)", each)]
