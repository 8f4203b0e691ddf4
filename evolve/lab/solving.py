"""Optimal play and exact odds, as background work that reports its progress."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from engine.farkle.exact.solve import Solution, check_solvable
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Rules, Setup
from evolve.files.persona_file import Player
from evolve.games.farkle import FarkleGame, exact_match
from evolve.games.farkle_summary import Summary, summarise
from evolve.games.solutions import Solutions
from evolve.games.tournament import Tournament, play_tournament
from evolve.lab.tab_state import Matchup
from evolve.lab.work import ChildProcess
from evolve.matches.scheduler import play
from evolve.runs.session import Watcher
from evolve.runtime.workers import Workers
from evolve.settings.players import check_playable
from evolve.settings.pool import Member


def solution(outputs: Path, rules: Rules, watcher: Watcher) -> Solution:
    check_solvable(rules)
    return Solutions(outputs, watcher).optimal(rules)


def ready(outputs: Path, player: Player, rules: Rules, watcher: Watcher) -> Player:
    check_playable([player], rules, exact=False)
    if isinstance(player.persona, Optimal):
        watcher.progress("Loading optimal play", None)
    return Solutions(outputs, watcher).ready(player, rules)


def _odds(outputs: Path, matchup: Matchup, watcher: Watcher) -> Summary:
    game = FarkleGame(matchup.setup, outputs, matchup.players, watcher)
    one, two = matchup.players
    return summarise(play(game, [exact_match(one, two, matchup.swap)], Workers())[0], matchup.setup)


def quick_odds(outputs: Path, matchup: Matchup, watcher: Watcher) -> Summary:
    """For a matchup without `optimal`."""
    check_playable(matchup.players, matchup.setup.rules, exact=True)
    watcher.progress("Working out the odds", None)
    return _odds(outputs, matchup, watcher)


def exact_odds(outputs: Path, matchup: Matchup, child: ChildProcess, watcher: Watcher) -> Summary:
    if not matchup.needs_solving:
        return quick_odds(outputs, matchup, watcher)
    check_playable(matchup.players, matchup.setup.rules, exact=True)
    solution(outputs, matchup.setup.rules, watcher)
    return child.call(partial(_odds, outputs, matchup), watcher, "Working out the odds against optimal play")


def _tournament(
    outputs: Path, setup: Setup, players: Sequence[Player], games: int | None, seed: int, watcher: Watcher
) -> Tournament:
    game = FarkleGame(setup, outputs, players, watcher)
    progress = partial(watcher.progress, "Playing" if games else "Working out the odds")
    return play_tournament(
        game, [Member(each) for each in players], games, seed if games else None, Workers(), progress
    )


def tournament(
    outputs: Path, setup: Setup, players: Sequence[Player], games: int | None, seed: int, watcher: Watcher
) -> Tournament:
    """Exact, if no number of games is given."""
    check_playable(players, setup.rules, exact=games is None)
    work = partial(_tournament, outputs, setup, players, games, seed)
    if games or not any(isinstance(each.persona, Optimal) for each in players):
        return work(watcher)
    solution(outputs, setup.rules, watcher)
    child = ChildProcess()
    try:
        return child.call(work, watcher, "Working out the odds")
    finally:
        child.close()
