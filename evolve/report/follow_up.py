"""What the report works out itself about a study's champions: their transfer matrix and their gene profiles.

It reads personas as data, so a pool with a Python class is left alone. Whether something fits the time allowed is
judged from an estimate of the work, not from the clock, so that equal studies get equal reports.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from engine.errors import UserError
from engine.farkle.personas.expert import Expert
from evolve.analysis.comparison import Comparison, compare
from evolve.analysis.transfer import transfer
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.explaining import subject_of
from evolve.files.persona_file import Player
from evolve.games.game import is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import stored_game
from evolve.matches.scheduler import Match
from evolve.report.study import Study
from evolve.runs.session import Session
from evolve.runtime.workers import Workers
from evolve.search.space import spread
from evolve.settings.pool import Member

TOLERANCE, GAMES, SEED = 0.001, 20_000, 0
_POINTS, _HALVINGS = 21, 3
_MOST_GROUPS, _MOST_LINES = 4, 5
# A sweep's own report may add this many seconds, and this share of the work of its searches.
_FREE_SECONDS, _FREE_SHARE = 2, 0.1
_EXPERT_SECONDS = 0.04  # to work out the turns of each of its lines, whatever the pool


class FollowUp(NamedTuple):
    """Both are by the words for a group of settings, as in `Study.groups`."""

    transfer: dict[str, pd.DataFrame]
    profiles: dict[str, dict[str, dict[str, Any]]]  # and then by setting, in the shape of a result of `explain`
    left_out: dict[str, str]  # why either of the two is missing
    exact: bool = True  # whether all that the report itself worked out is


class _Champions:
    def __init__(self, study: Study, outputs: Path, session: Session, seconds: float | None) -> None:
        self.study, self.outputs, self.session, self.seconds = study, outputs, session, seconds
        self.spent, self._pools = 0.0, dict[str, PoolPlay]()

    def champion(self, run_id: str) -> Player[Any]:
        setting, record = self.study.runs.at[run_id, "setting"], self.study.record(run_id)
        if run_id in self.study.dice_runs:
            raise UserError("a champion of genome=dice has no genes, and is solved anew for each game")
        return self.against(setting).game.player(str(record.folder / CHAMPION_FILE), "persona")

    def against(self, setting: str) -> PoolPlay:
        if setting not in self._pools:
            record = self.study.record(setting)
            game, members = stored_game(record, self.outputs), record.settings["pool"]["members"]
            if not members:
                raise UserError("self-play has no pool that all champions share. `farkle explain` takes one")
            pool = [Member(game.player(each["player"], "pool"), each["weight"]) for each in members]
            exact = is_exact(game, "auto", None, ())
            playable = game.playable((x.player for x in pool), self.session.watcher, "results" if exact else "summary")
            seeds = None if exact else match_seeds(SEED, pool)
            self._pools[setting] = PoolPlay(game, playable, pool, Workers(), seeds, GAMES, only_results=exact)
        return self._pools[setting]

    @property
    def exact(self) -> bool:
        return all(each.exact for each in self._pools.values())

    def _searched(self) -> float:
        """Estimate the seconds that the study's own games took."""
        games = self.study.runs["games"].groupby(self.study.runs["setting"]).sum()
        mirrors = {setting: Match({}, (self.champion(setting),) * 2) for setting in games.index}
        return sum(games[key] * self.against(key).playable.cost(match) for key, match in mirrors.items()) / 1e6

    def afford(self, counts: Iterable[tuple[str, int]]) -> None:
        """Refuse to measure this many players under each setting, if that is more work than is allowed."""
        seconds = self.spent
        for setting, count in counts:
            against, champion = self.against(setting), self.champion(setting)
            turns = _EXPERT_SECONDS * (against.exact and isinstance(champion.persona, Expert))
            seconds += count * (turns + sum(map(against.playable.work, against.matches(champion))) / 1e6)
        if seconds > (_FREE_SECONDS + _FREE_SHARE * self._searched() if self.seconds is None else self.seconds):
            raise UserError(
                f"of the time needed. `farkle report extra_seconds={math.ceil(seconds / 10) * 20}` allows it"
            )
        self.spent = seconds

    def _compared(self, runs: pd.DataFrame, setting: str) -> Comparison:
        """Measure these runs' champions under one setting."""
        against, homes = self.against(setting), runs["rules.target"]
        names = [f"target {home}, seed {seed}" for home, seed in zip(homes, runs["seed"], strict=True)]
        progress = self.session.reporter("Trying the other targets")
        players = [replace(self.champion(run), name=name) for run, name in zip(runs.index, names, strict=True)]
        return compare(against, players, SEED, progress)

    def transfer(self) -> dict[str, pd.DataFrame]:
        study, found = self.study, {}
        groups = {name: own for name, own in list(study.groups().items())[:_MOST_GROUPS] if len(own) > 1}
        runs = {name: study.runs[study.runs["setting"].isin(own)] for name, own in groups.items()}
        self.afford((setting, len(runs[name])) for name, own in groups.items() for setting in own)
        for name, settings in groups.items():
            found[name] = transfer(self._compared(runs[name], setting) for setting in settings)
        return found

    def profiles(self) -> dict[str, dict[str, dict[str, Any]]]:
        study, best = self.study, self.study.best_runs()
        given = {name: [x for x in own if "mix" not in study.result(x)] for name, own in study.groups().items()}
        groups = {name: own for name, own in given.items() if own} or study.groups()  # self-play is left out
        groups = {name: spread(own, _MOST_LINES) for name, own in list(groups.items())[:_MOST_GROUPS]}
        champions = {each: self.champion(best[each]) for own in groups.values() for each in own}
        try:
            subjects = {key: subject_of(each, {}, self.against(key).game) for key, each in champions.items()}
        except UserError:
            raise UserError("they need champions whose genes are numbers of a shipped genome") from None
        self.afford((setting, (_POINTS + _HALVINGS) * len(subject.own)) for setting, subject in subjects.items())
        found: dict[str, dict[str, Any]] = {}
        for setting, subject in subjects.items():
            profiler = subject.profiler(self.against(setting), TOLERANCE, self.session.reporter)
            found[setting] = profiler.profiles(_POINTS, _HALVINGS).as_json()
        return {name: {setting: found[setting] for setting in own} for name, own in groups.items()}


def follow_up(study: Study, outputs: Path, session: Session, seconds: float | None) -> FollowUp:
    """Gather both from runs of `compare` or `explain`, or work them out for those of `evolve`."""
    found, has_targets = FollowUp({}, {}, {}), study.keys[:1] == ["rules.target"]
    if study.command == "compare" and has_targets:
        for name, settings in study.groups().items():
            results = map(study.result, study.runs.index[study.runs["setting"].isin(settings)])
            found.transfer[name] = transfer(map(Comparison.from_json, results))
    elif study.command == "explain":
        for name, settings in study.groups().items():
            found.profiles[name] = {setting: study.result(setting) for setting in settings}
    elif study.command == "evolve" and not study.is_of_dice:
        champions = _Champions(study, outputs, session, seconds)
        for key in ("transfer", "profiles")[not has_targets :]:
            try:
                getattr(found, key).update(getattr(champions, key)())
            except UserError as error:
                found.left_out[key] = f"This is left out, because {str(error).rstrip('.')}."
        found = found._replace(exact=champions.exact)
    return found
