"""Farkle as an arena."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.farkle.exact.solve import check_solvable
from engine.farkle.personas.classic import Custom
from evolve.files.persona_file import Player, persona_text, player_from
from evolve.files.yaml_data import read_yaml
from evolve.games.farkle.matches import CandidateGame, FarkleGame, default_games, farkle_match, has_class
from evolve.games.farkle.summary import summarise, unfinished_note
from evolve.games.game import Arena, Fields, Method
from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Tally
from evolve.runs.session import Watcher
from evolve.settings.common import Farkle
from evolve.settings.dice import dice_columns, own_dice
from evolve.settings.players import Roster, check_playable, origin_notes, stored
from evolve.settings.rules import run_columns, setup_fields
from evolve.settings.shipped import CONF

_METRICS = {"mean_turn": True, "farkle_rate": False, "turns": False}


class FarkleArena(Arena):
    metrics, exact_metrics = _METRICS, ("farkle_rate", "turns")
    takes_genomes = has_exact_methods = True

    def __init__(self, settings: Farkle, outputs: Path) -> None:
        self._settings, self._outputs, self.setup = settings, outputs, settings.setup
        self.title = f"{settings.rules.name} rules to {settings.rules.target}"
        self.seats = settings.rules.players
        self.unfinished_rule = f" (turn_limit={settings.turn_limit}). Unfinished games count for nobody."
        self.finishing_advice = (
            f" after turn_limit={settings.turn_limit} turns, so there is nothing to evolve for. "
            "Raise turn_limit, or lower the target or the minimums."
        )

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self._settings)

    @property
    def named(self) -> Mapping[str, Player]:
        return self._roster.named

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player:
        return self._roster.player(reference, key, beside)

    def stored_player(self, player: Player) -> Fields:
        return stored(player)

    def usual_pool(self) -> Sequence[Player]:
        personas = read_yaml(CONF / "common" / "personas.yaml")["personas"]
        return [player_from(personas[name], name) for name in read_yaml(CONF / "pool" / "default.yaml")["members"]]

    def is_exact(self, method: Method, games: int | None, players: Iterable[Player]) -> bool:
        """Under a penalty an exact match takes a hundred times as long, so `auto` simulates."""
        return super().is_exact(method, games, players) and (method == "exact" or not self.setup.rules.farkle_penalty)

    def describe(self, player: Player) -> str:
        return player.persona.describe(self.setup.rules)

    def file_text(self, player: Player) -> str:
        return persona_text(player, self.setup.rules)

    def origin_notes(self, players: Iterable[Player]) -> list[str]:
        return origin_notes(players, self.setup)

    def player_columns(self, players: Sequence[Player]) -> list[Fields]:
        return own_dice(self.setup.rules, players)

    def derived_genes(self, player: Player) -> Fields:
        persona = player.persona
        return {"shift_per_1000": persona.shift_per_1000(self.setup.rules)} if isinstance(persona, Custom) else {}

    def check_players(self, players: Iterable[Player], exact_for: str | None = None) -> None:
        check_playable(players, self.setup.rules, exact_for is not None)

    def check_gradable(self, players: Iterable[Player]) -> None:
        super().check_gradable(players)
        check_solvable(self.setup.rules)

    def game(self, players: Iterable[Player], watcher: Watcher, results_only: bool = False) -> FarkleGame:
        return (CandidateGame if results_only else FarkleGame)(self.setup, self._outputs, players, watcher)

    def match(self, one: Player, two: Player, seed: int, games: int | None = None) -> Match:
        return farkle_match(one, two, True, seed, games, self.seats)

    def probed(self, game: Playable, match: Match) -> Match:
        assert isinstance(game, FarkleGame)
        return game.probed(match)

    def is_slow(self, player: Player) -> bool:
        return has_class([player])

    def usual_games(self, players: Iterable[Player]) -> int:
        return default_games(players)

    def ratio(self, tally: Tally, metric: str) -> tuple[float, float]:
        means = tally.exact or {name: total / tally.games for name, total in tally.totals.items()}
        if metric == "turns":
            return means["turns"], 1
        if metric == "farkle_rate":
            return means["p1_farkles"], means["p1_turns"]
        return (self.summary(tally)["p1_mean_turn"] or 0) * means["p1_turns"], means["p1_turns"]

    def summary(self, tally: Tally) -> Fields:
        return summarise(tally, self.setup)

    def unfinished_notes(self, names: Sequence[str], summary: Fields) -> list[str]:
        return unfinished_note(names, summary, self.setup)

    def fields(self) -> Fields:
        even = {"even_share": 1 / self.seats} if self.seats > 2 else {}
        return self._settings.stated_dice() | setup_fields(self.setup) | even

    def columns(self, seed: int | None) -> Fields:
        return dice_columns(self._settings.stated_dice()) | run_columns(self.setup, seed)

    def stored(self) -> Fields:
        return {"personas": {}, "custom": {}, "game": None} | self._settings.stored_dice()
