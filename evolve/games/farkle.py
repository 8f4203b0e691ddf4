"""Farkle as a game to balance. A round is a turn of each player."""

import copy
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.odds import Odds, odds
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.position import DRAW, FIRST_WINS, SECOND_WINS, UNFINISHED
from engine.farkle.rules import Rules, Setup
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.tables import compile_rules
from engine.limits import field_types
from evolve.files import schema
from evolve.files.names import find
from evolve.files.persona_file import Player
from evolve.files.text import user_path
from evolve.files.write import short_path
from evolve.games.base import Game, Match, Values
from evolve.games.solutions import Solutions
from evolve.matches.tally import BY_PLAYER, BY_SEAT, Columns
from evolve.settings.common import Farkle
from evolve.settings.players import ClassPersona, Roster, check_playable, stored
from evolve.settings.rules import rules_text, setup_columns

_PLACES = np.argsort([FIRST_WINS, SECOND_WINS, DRAW, UNFINISHED])  # from Farkle's codes to those of a tally


class FarkleGame(Game):
    name, usual_player = "farkle", "max-score"

    def __init__(self, settings: Farkle, outputs: Path, exact: bool) -> None:
        self.setup, self._roster, self._outputs, self._exact = settings.setup, Roster(settings), outputs, exact
        self.hints = {name: hint for name, hint in field_types(Rules).items() if name != "name"}
        self.own = {name: getattr(settings.rules, name) for name in self.hints}
        self.numbers = {"rounds": False, "farkles": False, "margin": False}
        self._players: dict[str, Player] = {}

    def player(self, written: Any, key: str, beside: Path | None = None) -> str:
        text = schema.read_value(str, written, key)
        player = self._roster.player(written, key, beside)
        own_name = (
            player.persona.code if isinstance(player.persona, ClassPersona) else user_path(text, beside).absolute()
        )
        name = find(text, self._roster.named) or str(own_name)
        self._players[name] = player
        return name

    def _is_path(self, value: Any) -> bool:
        return value in self._players and Path(value).is_absolute()

    def label(self, value: Any) -> Any:
        if not self._is_path(value):
            return value
        persona = self._players[value].persona
        return persona.code.name if isinstance(persona, ClassPersona) else schema.label(Path(value).stem)

    def _setup(self, changes: Values) -> Setup:
        return replace(self.setup, rules=replace(self.setup.rules, **changes))

    def _check(self, match: Match, exact: bool) -> None:
        check_playable((self._players[name] for name in match.players), self._setup(match.changes).rules, exact)

    def check(self, match: Match) -> None:
        self._check(match, exact=False)

    def _has(self, match: Match, kind: type) -> bool:
        return any(isinstance(self._players[name].persona, kind) for name in match.players)

    def cost(self, match: Match) -> float:
        return 5000 if self._has(match, Scripted) else 1

    def set_up(self, match: Match) -> float:
        # One solution covers every head start.
        return 10_000_000 if self._has(match, Optimal) and match.changes.keys() - {"head_start"} else 30_000

    def _personas(self, match: Match, rules: Rules) -> tuple[Persona, Persona]:
        one, two = (Solutions(self._outputs).ready(self._players[name], rules).persona for name in match.players)
        return one, two

    def play(self, match: Match) -> Columns:
        setup, pair = self._setup(match.changes), 1 + match.swap
        pairing = Pairing(setup, self._personas(match, setup.rules), match.swap, match.key)
        played = pairing.play(range(match.games.start // pair, match.games.stop // pair))
        columns = {
            "result": [_PLACES[games.result] for games in played],
            "rounds": [(games.turns + 1) // 2 for games in played],
            "farkles": [games.farkles.sum(axis=0) for games in played],
            "margin": [abs(games.scores[0] - games.scores[1]) for games in played],
        }
        return {name: np.column_stack(parts).ravel() for name, parts in columns.items()}

    def exact_names(self, match: Match) -> tuple[str, ...]:
        try:
            self._check(match, exact=True)
        except UserError:
            return ()
        return (*BY_SEAT, *BY_PLAYER, "rounds", "farkles") if self._exact else ()

    def _odds(self, setup: Setup, first: Persona, second: Persona) -> Odds:
        """A head start moves only the first position, so the seats are worked out once for all of them."""
        tables, level = compile_rules(setup.rules), replace(setup, rules=replace(setup.rules, head_start=0))
        shared = level if compile_rules(level.rules).unit == tables.unit else setup
        one, two = seats_of(first, shared)[0], seats_of(second, shared)[1]
        assert one.board is not None  # worked out before the copy, which then shares it
        one = copy.copy(one)
        one.tables = tables
        return odds(one, two)

    def exact(self, match: Match) -> dict[str, float]:
        if not self.exact_names(match):
            return {}
        setup = self._setup(match.changes)
        one, two = self._personas(match, setup.rules)
        try:
            games = [self._odds(setup, *order) for order in [(one, two), (two, one)][: 1 + match.swap]]
        except UserError:
            return {}  # games that hardly ever end, which the simulation reports as infinite
        by_seat = np.array([[*game.wins, game.draw, 0] for game in games])
        by_player = np.array([row[[1, 0, 2, 3]] if swapped else row for swapped, row in enumerate(by_seat)])
        values = {name: by_seat @ worth for name, worth in BY_SEAT.items()}
        values |= {name: by_player @ worth for name, worth in BY_PLAYER.items()}
        values |= {"rounds": [game.turns[0] for game in games], "farkles": [game.farkles.sum() for game in games]}
        return {name: float(np.mean(each)) for name, each in values.items()}

    def usual(self, group: str, search: str) -> str:
        return "head-start" if group == "space" else "fair"

    def stored(self) -> dict[str, Any]:
        return {"personas": {name: stored(player) for name, player in self._players.items()}, "custom": {}}

    def columns(self, changes: Values) -> dict[str, Any]:
        return setup_columns(self._setup(changes))

    def file_text(self, changes: Values, comment: str) -> str:
        rules = self._setup(changes).rules
        return rules_text(replace(rules, name=f"{rules.name.removesuffix('-balanced')}-balanced"), comment)

    def command(self, path: Path, match: Match, overrides: Sequence[str]) -> list[str]:
        one, two = (short_path(Path(name)) if self._is_path(name) else name for name in match.players)
        words = ["match", f"rules={short_path(path)}", f"p1={one}", f"p2={two}"]
        words += ["endgame=false"] * (not self.setup.endgame)
        return words + [each for each in overrides if re.match(r"\+*(custom\.|personas\.|turn_limit=)", each)]
