"""A designer's class, ready to be played and solved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import BeyondExactError, UserError
from engine.generic import cache as programs
from engine.generic import exact
from engine.generic.bots import KINDS, Best, Bot, Seated
from engine.generic.compiler.flow import Failure
from engine.generic.compiler.kinds import UnsupportedError
from engine.generic.compiler.program import FailedError, reserved
from engine.generic.design import Design
from engine.generic.driver import STEP_WORDS, Setup
from engine.generic.errors import MethodError, RulesError
from engine.generic.exact import Odds, Solution, View
from engine.generic.explorer import Room
from engine.generic.graph import Index
from engine.generic.machines import GLOBAL_LUCK, NO_ROOM, Compiled, Plain, global_luck
from engine.generic.mcts import MOST_SIMULATIONS, Tree
from engine.generic.play import Play
from engine.generic.referee import MOST_MOVES, NEEDS_REDEAL

__all__ = [
    "MOST_MOVES",
    "MOST_SIMULATIONS",
    "Bot",
    "Games",
    "Odds",
    "Play",
    "Runner",
    "Solution",
    "Trace",
    "View",
    "prepare",
]

_SHELF_WORDS, _TRIAL_GAMES, _MOST_OFFERS = 1 << 22, 4, 10_000
_NO_BEST = Best(Index.sized(0), *[np.empty(0, np.int32).data] * 2)


class Games(NamedTuple):
    winners: NDArray[np.int64]  # a bit for each seat that shares the win, or none if the game did not end
    moves: NDArray[np.int64]
    turns: NDArray[np.int64]  # runs of moves by one seat
    metrics: dict[str, NDArray[Any]]


class Trace(NamedTuple):
    """One game. Its lists are by move."""

    seats: list[int]
    offers: list[Sequence[Any]]
    made: list[int]  # the index among those
    positions: list[int]  # in the solution, if a bot is `optimal`
    winners: int


def _bare(methods: Sequence[str]) -> tuple[str, ...]:
    return tuple(each.partition("_")[2] for each in methods)


@dataclass(frozen=True)
class Runner:
    design: Design
    machine: Compiled | Plain
    identity: object  # of the game and its settings
    folder: Path | None
    note: str | None = None  # why it is not compiled
    # What a few random games have shown.
    metrics: dict[str, bool] = field(default_factory=dict)  # and whether each is a yes or no
    shuffles: bool = False
    usual_moves: float = 0.0
    _offers: dict[int, Sequence[Any]] = field(default_factory=dict, init=False, repr=False)  # by their bits in a trace

    @property
    def compiled(self) -> bool:
        return isinstance(self.machine, Compiled)

    @property
    def seats(self) -> int:
        return self.design.seats

    @property
    def is_hidden(self) -> bool:
        return self.design.is_hidden

    @property
    def own_bots(self) -> tuple[str, ...]:
        return _bare(self.design.methods.bots)

    @property
    def features(self) -> tuple[str, ...]:
        return _bare(self.design.methods.features)

    def check(self, bots: Sequence[Bot]) -> None:
        """Refuse at once the bots that cannot play this game."""
        name, kinds = self.design.name, {bot.kind for bot in bots}
        if kinds & {"mcts", "weighted", "optimal"} and self.shuffles and "redeal" not in self.design.places:
            raise UserError(f"{name}: `redeal` {NEEDS_REDEAL}.")
        if "weighted" in kinds and not self.features:
            raise UserError(
                f"The bot weighted needs features. Give {name} a method such as feature_lead(self, player)."
            )
        if "evolved" in kinds and "evolved" not in self.design.places:
            raise UserError(f"{name} needs a method evolved(self, genes, random), which gives an evolved bot's move.")
        if any(bot.kind == "mcts" and not 1 <= bot.simulations <= MOST_SIMULATIONS for bot in bots):
            raise UserError(f"The bot mcts takes 1 to {MOST_SIMULATIONS:,} simulations.")
        if "optimal" in kinds and (self.seats > 2 or self.is_hidden):
            why = f"it has {self.seats} players" if self.seats > 2 else "its `redeal` says that something is hidden"
            raise BeyondExactError(f"{name} cannot be solved: {why}. Optimal play is for two who see everything.")

    def cost(self, bots: Sequence[Bot]) -> float:
        """Roughly the microseconds of one game."""
        ahead = {"weighted": 200 if self.is_hidden else 20, "optimal": 5, "random": 0}
        own = 10 if self.is_hidden else 1
        steps = [
            bot.simulations * (self.usual_moves / 2 + 10) if bot.kind == "mcts" else ahead.get(bot.kind, own)
            for bot in bots
        ]
        return (self.usual_moves + 10) * (1 + sum(steps) / len(steps)) * (0.025 if self.compiled else 5)

    def driver(self, bots: Sequence[Bot], room: Room = NO_ROOM) -> Any:
        self.check(bots)
        players = [
            Seated(
                KINDS.index(bot.kind),
                self.own_bots.index(bot.name) if bot.kind == "own" else bot.simulations,
                [float(bot.values.get(each, 1)) for each in self.features if bot.kind == "weighted"],
                dict(bot.values) if bot.kind == "evolved" else {},
            )
            for bot in bots
        ]
        best = exact.solved(self).best if any(bot.kind == "optimal" for bot in bots) else _NO_BEST
        return self.machine.driver(_setup(self.design, players, max(bot.simulations for bot in bots), best), room)

    def play(self, bots: Sequence[Bot], key: int, games: range, swap: bool) -> Games:
        """With `swap`, a deal has a game for each seat, and the next bot starts each."""
        names, driver = _bare(self.design.methods.metrics), self.driver(bots)
        results, metrics = np.empty(3 * len(games), int), np.empty(len(games) * len(names))
        try:
            driver.play(key, games.start, swap, results.data, metrics.data)
        except FailedError as error:
            self.begin(bots, key, driver.progress()[0], swap).finish()  # fails again, and then knows the moves
            raise self.design.mistake(error.failure) from None
        columns = dict(zip(names, metrics.reshape(len(games), len(names)).T, strict=True))
        for name in filter(self.metrics.get, names):
            if not np.isin(columns[name], (0, 1)).all():
                raise RulesError(f"{self.design.name}.metric_{name} gives a bool in some games only. Keep to one type.")
            columns[name] = columns[name] != 0
        return Games(results[::3], results[1::3], results[2::3], columns)

    def traces(self, bots: Sequence[Bot], key: int, games: range) -> list[Trace]:
        """Play with fixed seats. Stepping is slow, so only a game that offers new moves is also stepped through."""
        driver, steps = self.driver(bots), np.empty((MOST_MOVES, STEP_WORDS), int)
        return [self._trace(driver, bots, key, number, steps) for number in games]

    def _trace(self, driver: Any, bots: Sequence[Bot], key: int, number: int, steps: NDArray[np.int64]) -> Trace:
        try:
            winners = driver.trace(key, number, steps.ravel().data)
        except FailedError as error:
            self.begin(bots, key, number, False).finish()  # fails again, and then knows the moves
            raise self.design.mistake(error.failure) from None
        seats, made, names, positions = steps[: driver.progress()[1]].T.tolist()
        offers: list[Any] = list(map(self._offers.get, names))
        if None in offers:
            if len(self._offers) > _MOST_OFFERS:
                self._offers.clear()
            play = self.begin([Bot("random")] * self.seats, key, number, False)
            for place, index in enumerate(made):
                offers[place] = self._offers[names[place]] = play.moves
                play.make(index)
        return Trace(seats, offers, made, positions, winners)

    def views(self, positions: Sequence[int]) -> list[View]:
        """How optimal play sees these positions of a trace."""
        return list(map(exact.solved(self).view, positions))

    def begin(self, bots: Sequence[Bot], key: int, number: int, swap: bool) -> Play:
        return Play(self, bots, key, number, swap)

    def solution(self) -> Solution:
        """Optimal play, which is kept for later calls."""
        graph, shares, _ = exact.solved(self)
        return Solution(graph.decisions(len(shares)), shares[0])

    def positions(self, most: int) -> int | None:
        """How many there are, if they can be listed and are at most so many."""
        return exact.count(self, most)

    def answer(self, bot: Bot, seat: int) -> float:
        """The win share of the best play from this seat against the bot."""
        share = exact.optimised(self, [bot, Bot("any")] if seat else [Bot("any"), bot]).shares[0]
        return 1 - share if seat else share

    def odds(self, bots: Sequence[Bot]) -> Odds:
        return exact.odds(self, bots)


def _setup(design: Design, players: list[Seated], simulations: int = 0, best: Best = _NO_BEST) -> Setup:
    space = reserved(_SHELF_WORDS).data
    return Setup(design.seats, design.is_hidden, design.methods, players, space, Tree.sized(simulations), best)


def _example(design: Design, genes: Mapping[str, Sequence[Any]]) -> Setup:
    """With every kind of value that its parts can have."""
    listed = (each for own in genes.values() if isinstance(own, list | tuple) for each in own)
    values = 0, 0.0, *sorted({each for each in listed if isinstance(each, str)})
    return _setup(design, [Seated(0, 0, [0.0], dict.fromkeys(genes, each)) for each in values])


def _trial(runner: Runner) -> Games:
    return runner.play([Bot("random")] * runner.seats, 0, range(_TRIAL_GAMES), False)


def _are_same(*both: Games) -> bool:
    return all(map(np.array_equal, *([*each[:3], *each.metrics.values()] for each in both)))


def _tried(plain: Runner, note: str | None = None) -> tuple[Runner, Games]:
    if not _are_same(games := _trial(plain), _trial(plain)):
        raise RulesError(
            f"{plain.design.name} played other games on the same luck. Keep all that changes in self, set by start."
        )
    return replace(plain, note=note), games


def _compiled_or_plain(plain: Runner, machine: Callable[[], Compiled]) -> tuple[Runner, Games]:
    """Compiled code is used only if it plays a few games just as plain Python does."""
    try:
        games = _trial(runner := replace(plain, machine=machine()))
    except UnsupportedError as error:
        return _tried(plain, plain.design.not_compiled(*error.args))
    except RulesError as error:
        if issubclass(error.cause, OverflowError | TimeoutError | MemoryError):
            raise  # which plain Python would not notice, or not soon
        # Usually plain Python then fails too, and says why in its own words.
        return _tried(plain, plain.design.not_compiled(f"Only compiled, it fails: {error}", ""))
    if _are_same(games, _trial(plain)):
        return runner, games
    return _tried(plain, plain.design.not_compiled("Compiled, it played other games", "Please report that."))


def prepare(
    kind: type,
    settings: Mapping[str, Any],
    sources: programs.Sources,
    genes: Mapping[str, Sequence[Any]] = {},
    cache: Path | None = None,
    compile: bool = True,
    pulse: Callable[[], object] = lambda: None,
) -> Runner:
    """Compile the class if it can be, and try it in a few random games.

    `sources` has the text of the designer's files, and `cache` is a folder for compiled code. Plain Python calls
    `pulse` at every move. A compiled runner can be pickled, and be used by several threads.
    """
    before, game = global_luck(), kind(**settings)
    design = Design.of(game)
    design.check_copyable(game)
    if global_luck() != before:
        raise design.mistake(Failure(None, MethodError, ("__init__", GLOBAL_LUCK)))
    identity = programs.key_of(kind, sources, sorted(settings.items()))
    plain = Runner(design, machine := Plain(game, sources, pulse), identity, cache)
    compiled = partial(Compiled.of, machine, _example(design, genes), cache)
    runner, games = _compiled_or_plain(plain, compiled) if compile else _tried(plain)
    driver = plain.driver([Bot("random")] * design.seats)
    driver.play(1, 0, False, np.empty(3, int).data, np.empty(len(design.methods.metrics)).data)
    design.check_copyable(driver.game())
    flags = (isinstance(getattr(driver.game(), each)(), bool) for each in design.methods.metrics)
    metrics = dict(zip(_bare(design.methods.metrics), flags, strict=True))
    return replace(runner, metrics=metrics, shuffles=driver.progress()[2], usual_moves=float(games.moves.mean()))
