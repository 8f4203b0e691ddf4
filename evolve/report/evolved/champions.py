"""What the report works out itself about a study's champions: how they do elsewhere, and their gene profiles.

It reads personas as data, so a pool with a Python class is left alone. Whether something fits the time allowed is
judged from an estimate of the work, not from the clock, so that equal studies get equal reports.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from engine.errors import UserError
from engine.farkle.personas.expert import Expert
from evolve.analysis.comparison import Comparison, compare
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.explaining import GAMES, POINTS, SEED, TOLERANCE, subject_of
from evolve.evolution.results import EvolveResult
from evolve.files.persona_file import Player
from evolve.games.game import is_exact
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.games.registry import stored_game
from evolve.matches.scheduler import Match
from evolve.report.follow_up import Work
from evolve.report.study import Study
from evolve.runtime.workers import Workers
from evolve.search.space import spread
from evolve.settings.pool import Member
from evolve.stats.profiles import HALVINGS, Profiles

_MOST_GROUPS, _MOST_LINES = 4, 5
# A sweep's own report may add this many seconds, and this share of the work of its searches.
_FREE_SECONDS, _FREE_SHARE = 2, 0.1
_EXPERT_SECONDS = 0.04  # to work out the turns of each of its lines, whatever the pool


class Champions:
    def __init__(self, study: Study[EvolveResult], work: Work) -> None:
        self.study, (_, self.outputs, self.session, self.seconds) = study, work
        self.spent, self._pools = 0.0, dict[str, PoolPlay]()

    def champion(self, run_id: str) -> Player[Any]:
        setting, record = self.study.runs.at[run_id, "setting"], self.study.record(run_id)
        if self.study.results[run_id].search == "dice":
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
            mixed = record.settings["pool"].get("seating") == "mixed"
            self._pools[setting] = PoolPlay(
                game, playable, pool, Workers(), seeds, GAMES, only_results=exact, mixed=mixed
            )
        return self._pools[setting]

    @property
    def exact(self) -> bool:
        return all(each.exact for each in self._pools.values())

    def _searched(self) -> float:
        """Estimate the seconds that the study's own games took."""
        games = pd.Series({run: each.games for run, each in self.study.results.items()})
        games = games.groupby(self.study.runs["setting"]).sum()
        mirrors = {setting: Match({}, (self.champion(setting),) * 2) for setting in games.index}
        return sum(games[key] * self.against(key).playable.cost(match) for key, match in mirrors.items()) / 1e6

    def afford(self, counts: Iterable[tuple[str, int]], is_counted: bool = True) -> None:
        """Refuse to measure this many players under each setting, if that is more work than is allowed.

        Work that is not counted must fit by itself, and takes nothing from other work.
        """
        seconds = self.spent if is_counted else 0.0
        for setting, count in counts:
            against, champion = self.against(setting), self.champion(setting)
            turns = _EXPERT_SECONDS * (against.exact and isinstance(champion.persona, Expert))
            seconds += count * (turns + sum(map(against.playable.work, against.matches(champion))) / 1e6)
        if seconds > (_FREE_SECONDS + _FREE_SHARE * self._searched() if self.seconds is None else self.seconds):
            raise UserError(
                f"of the time needed. `farkle report extra_seconds={math.ceil(seconds / 10) * 20}` allows it"
            )
        self.spent = seconds if is_counted else self.spent

    def _compared(self, runs: pd.DataFrame, setting: str) -> Comparison:
        """Measure these runs' champions under one setting."""
        study, against = self.study, self.against(setting)
        if any(self.against(each).game.genes.keys() != against.game.genes.keys() for each in runs["setting"]):
            raise UserError("they evolved for different games")
        key, players = "target" if study.is_over_targets else "value", list[Player[Any]]()
        for place, (run, seed) in enumerate(runs["seed"].items()):
            name = f"{key} {study.settings.at[run, study.keys[0]]}, seed {seed}"
            players.append(
                replace(self.champion(run), name=f"{name} ({place})" if name in (x.name for x in players) else name)
            )
        against.game.check(players)
        return compare(against, players, SEED, self.session.reporter("Trying the champions elsewhere"))

    def meetings(self) -> dict[str, dict[str, Comparison]]:
        """For settings that differ only in the first key, measure all of their champions under each."""
        study = self.study
        groups = {name: own for name, own in list(study.groups().items())[:_MOST_GROUPS] if len(own) > 1}
        runs = {name: study.runs_of(own) for name, own in groups.items()}
        self.afford((setting, len(runs[name])) for name, own in groups.items() for setting in own)
        return {name: {each: self._compared(runs[name], each) for each in own} for name, own in groups.items()}

    def profiles(self) -> dict[str, Profiles]:
        study, best = self.study, self.study.best_runs()
        given = ([x for x in own if study.results[x].search != "self-play"] for own in study.groups().values())
        groups = list(filter(None, given)) or list(study.groups().values())
        champions = {
            each: self.champion(best[each]) for own in groups[:_MOST_GROUPS] for each in spread(own, _MOST_LINES)
        }
        try:
            subjects = {key: subject_of(each, {}, self.against(key).game) for key, each in champions.items()}
        except UserError:
            raise UserError("they need champions whose genes are numbers of a shipped genome") from None
        self.afford((setting, (POINTS + HALVINGS) * len(subject.own)) for setting, subject in subjects.items())
        return {
            setting: subject.profiler(self.against(setting), TOLERANCE, self.session.reporter).profiles(POINTS)
            for setting, subject in subjects.items()
        }
