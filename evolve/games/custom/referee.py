"""What runs in the guest process: a designer's games, and the checks that a seed fixes each of them."""

import random
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from engine.errors import UserError
from evolve.files import schema
from evolve.files.bot_file import Genes
from evolve.files.user_code import CodeError, UserCode, blaming
from evolve.games.custom.conformance import (
    bots_of,
    checked_outcome,
    genes_of,
    metrics_of,
    tells,
)
from evolve.games.custom.parts import GLOBAL_LUCK, loaded
from evolve.games.ranges import trial_genes
from evolve.matches.scheduler import Match
from evolve.matches.tally import RESULTS, Columns
from evolve.runtime.guest import Timer

Outcome = dict[str, Any]
Metrics = Mapping[str, bool]  # and whether each is a yes or no
_TRIAL_GAMES = 6
# Games are played again for this many seconds at first, and then for this share of the time.
_FIRST_REPLAYS, _REPLAY_SHARE = 0.25, 0.05


class _Referee:
    """Plays one class's games. The `changes` of its matches hold every setting."""

    def __init__(self, code: UserCode) -> None:
        # A second copy shows what differs from one import to the next, as it would between processes.
        self.name, self._copies = (
            code.name,
            [loaded(code), loaded(replace(code, source=code.source and f"{code.source}\n"))],
        )
        self.kind, self._spare, self._watched = self._copies[0], _FIRST_REPLAYS, dict(GLOBAL_LUCK)
        self.bots, self._tells = bots_of(self.kind), tells(self.kind)

    def outcome(
        self,
        timer: Timer,
        match: Match,
        number: int,
        known: Metrics | None,
        copy: int = 0,
        say: Any = lambda text: None,
    ) -> Outcome:
        timer.restart()
        deal, swapped = divmod(number, 1 + match.swap)
        # A new object for each game, so that nothing can leak from one game into the next.
        game, luck = self._copies[copy](**match.changes), random.Random(match.key % 2**64 << 64 | deal)
        players = (dict(each) if isinstance(each, Genes) else each for each in match.players[:: -1 if swapped else 1])
        return checked_outcome(self.name, game.play(*players, luck, **({"say": say} if self._tells else {})), known)

    def _without_global_luck(self, play: Callable[[], list[Outcome]]) -> list[Outcome]:
        """A game that seeds a global generator itself leaves it in one state, whichever it found it in."""
        before, outcomes = {each: state() for each, state in self._watched.items()}, play()
        after = {each: state() for each, state in self._watched.items()}
        for generator in (each for each in before if before[each] != after[each]):
            generator.seed()
            play()
            if self._watched[generator]() != after[generator]:
                raise UserError(
                    f"{self.name} draws from the global generator of `{generator.__name__}`, so two games on the same "
                    "dice can differ. Draw only from the `random` argument of play, or from a generator that it seeds."
                )
            del self._watched[generator]
        return outcomes

    def outcomes(self, timer: Timer, match: Match, known: Metrics | None, is_trial: bool = False) -> list[Outcome]:
        started = time.perf_counter()
        outcomes = self._without_global_luck(lambda: [self.outcome(timer, match, each, known) for each in match.games])
        end = (now := time.perf_counter()) + self._spare + _REPLAY_SHARE * (now - started)
        for number, outcome in zip(match.games, outcomes, strict=True):
            if time.perf_counter() > end and not is_trial:
                break
            for copy in range(2) if is_trial else [number % 2]:
                if (again := self.outcome(timer, match, number, known, copy)) != outcome:
                    raise UserError(
                        f"{self.name}.play gave {outcome} and then {again} on the same dice. Draw only from its "
                        "`random` argument, keep nothing between games, and rely on no order in a set of objects."
                    )
        self._spare = self._spare if is_trial else end - time.perf_counter()
        return outcomes


_referee = cache(_Referee)


def bots(code: UserCode, timer: Timer) -> list[str]:
    return _referee(code).bots


def try_games(code: UserCode, timer: Timer, settings: Mapping[str, Any]) -> tuple[dict[str, bool], float]:
    """Let every bot play from both seats. Returns the metrics, and the microseconds of one game."""
    referee, known = _referee(code), None
    tried: list[Any] = [*referee.bots, *map(Genes, trial_genes(genes_of(referee.kind)))]
    for number in range(max(_TRIAL_GAMES, len(tried))):
        players = tried[number % len(tried)], tried[(number + 1) % len(tried)]
        try:
            with blaming([code]):
                (outcome,) = referee.outcomes(
                    timer, Match(settings, players).on(range(number, number + 1)), known, True
                )
        except CodeError as error:
            if genes := next((each for each in players if isinstance(each, Genes)), None):
                raise CodeError(f"{error}. With `genes`, play is also handed dicts such as {genes} as bots.") from None
            raise
        known = known or metrics_of(code.name, outcome)
    assert known
    started = time.perf_counter()
    referee.outcome(timer, Match(settings, (tried[0], tried[0])), 0, known)
    return known, 1e6 * (time.perf_counter() - started)


def _columns(outcomes: list[Outcome], known: Metrics) -> Columns:
    columns = {"result": np.array([RESULTS.index(each["result"]) for each in outcomes])}
    for name, is_flag in known.items():
        columns[name] = np.array(
            [each[name] for each in outcomes], bool if is_flag else int if name == "rounds" else float
        )
    return columns


def play(code: UserCode, timer: Timer, match: Match, known: Metrics) -> Columns:
    return _columns(_referee(code).outcomes(timer, match, known), known)


def tell(code: UserCode, timer: Timer, match: Match, number: int, known: Metrics) -> tuple[list[str], Columns]:
    said: list[Any] = []
    columns = play(code, timer, match._replace(games=range(number, number + 1)), known)
    _referee(code).outcome(timer, match, number, known, say=said.append)
    return [schema.label(str(each)) for each in said], columns
