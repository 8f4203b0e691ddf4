"""Farkle as a game to balance. A round is a turn of each player, and players go by their names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Rules
from engine.limits import field_types
from evolve.files import schema
from evolve.files.names import find
from evolve.files.persona_file import Player
from evolve.files.text import user_path
from evolve.files.write import short_path
from evolve.games.base import Game, Values
from evolve.games.farkle import FarkleGame, has_class
from evolve.matches.scheduler import Match
from evolve.matches.tally import BY_PLAYER, BY_SEAT
from evolve.settings.common import Farkle
from evolve.settings.players import ClassPersona, Roster, check_playable, stored
from evolve.settings.rules import rules_text, setup_columns


class FarkleRules(FarkleGame, Game):
    name, usual_player = "farkle", "max-score"
    summed, histograms = (), ("rounds", "farkles", "margin")

    def __init__(self, settings: Farkle, outputs: Path, exact: bool) -> None:
        super().__init__(settings.setup, outputs)
        self._roster, self._exact = Roster(settings), exact
        self.hints = {
            name: hint
            for name, hint in field_types(Rules).items()
            if name not in ("name", "patterns", "instant_win", "players")
        }
        self.own = {name: getattr(settings.rules, name) for name in self.hints}
        self.numbers = dict.fromkeys(self.histograms, False)
        self._players: dict[str, Player] = {}

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        text = schema.read_value(str, written, key)
        player = self._roster.player(written, key, beside)
        code = player.persona.code if isinstance(player.persona, ClassPersona) else None
        name = find(text, self._roster.named) or str(code or user_path(text, beside).absolute())
        self._players[name] = player
        return name

    def players(self, match: Match) -> tuple[Player, Player]:
        return self._players[match.players[0]], self._players[match.players[1]]

    def _is_path(self, value: Any) -> bool:
        return value in self._players and Path(value).is_absolute()

    def label(self, value: Any) -> Any:
        if not self._is_path(value):
            return value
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
