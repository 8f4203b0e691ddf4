"""`farkle solve`"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import check_mean_turn, mean_turn
from engine.farkle.exact.solution import fairest_head_starts, opening_shares
from engine.farkle.exact.solve import check_solvable
from engine.farkle.personas.seats import load_kernels
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Game, Solvable, solvable
from evolve.games.registry import FILE_GROUPS, GameSettings, game_of, plays_farkle
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.matches.scheduler import exact_match
from evolve.output.terminal import heading, percent
from evolve.runs.results import Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.players import check_playable


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings):
    against: Any


class Job(NamedTuple):
    settings: Settings
    game: Game
    against: Player[Any] | None
    dice: DiceSet = ()
    other_dice: DiceSet = ()
    seconds: float = 0  # of its check, since only solving shows whether a game from its rules can be solved


@dataclass(frozen=True, kw_only=True)
class HeadStart(Result):
    head_start: int
    first_player_win: float


@dataclass(frozen=True, kw_only=True)
class OptimalPlay(Result):
    first_player_win: float | None  # unknown if a penalty makes the game too large
    draw: float | None = optional()  # between two optimal bots of a small game from its rules
    fairest_head_start: int | None = optional()  # for the second player
    first_player_win_at_fairest: float | None = optional()
    fairest_for_either: HeadStart | None = optional()


@dataclass(frozen=True, kw_only=True)
class BestResponse(Result):
    against: str
    best_response: float
    best_response_first: float
    best_response_second: float


@dataclass(frozen=True, kw_only=True)
class Solved(Result):
    best_mean_turn: float | None = optional()  # of Farkle
    positions: int | None = optional()  # of a game from its rules
    optimal: OptimalPlay | None = inline(None)
    response: BestResponse | None = inline(None)
    cached: bool
    seconds: float
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game = game_of(settings)
    against = None if settings.against is None else game.player(settings.against, "against")
    if not plays_farkle(config):
        started = time.perf_counter()
        solvable(game, "solve").check_exact([against] if against else ())
        return Job(settings, game, against, seconds=time.perf_counter() - started)
    dice, other_dice = settings.dice_of("p1_dice"), against.persona.dice if against else settings.dice_of("p2_dice")
    if against or not settings.rules.farkle_penalty or settings.rules.players > 2:
        check_solvable(settings.rules, dice, *([] if against else [other_dice]))
    if against:
        check_playable([against], settings.rules, exact=True)
    check_mean_turn(settings.rules, dice)
    return Job(settings, game, against, dice, other_dice)


def _optimal_play(job: Job, solutions: Solutions, session: Session) -> OptimalPlay:
    """Under a penalty, a game that is too large to solve still has its best mean turn reported."""
    rules = job.settings.rules
    try:
        check_solvable(rules, job.dice, job.other_dice)
        solution = solutions.optimal(rules, 0, job.dice, job.other_dice)
    except UserError as error:
        if not rules.farkle_penalty:
            raise
        session.note(f"There is no win share here. {error}")
        return OptimalPlay(first_player_win=None)
    (head_start, share), (either, even) = fairest_head_starts(rules, solution)
    return OptimalPlay(
        first_player_win=opening_shares(rules, solution)[0],
        fairest_head_start=head_start,
        first_player_win_at_fairest=share,
        fairest_for_either=HeadStart(head_start=either, first_player_win=even),
    )


def _response(other: Player[Any], by_seat: Sequence[float]) -> BestResponse:
    one, two = by_seat
    return BestResponse(
        against=other.name, best_response=(one + two) / 2, best_response_first=one, best_response_second=two
    )


def _from_rules(game: Solvable, against: Player[Any] | None, spent: float, session: Session) -> Solved:
    session.progress("Solving", None)
    started = time.perf_counter() - spent
    (positions, share), draw = game.solution(), None
    if not against and game.is_exact_cheap(()):
        draw = game.playable().work_out(exact_match(game.named["optimal"], game.named["optimal"], False))["draw"]
    return Solved(
        positions=positions,
        optimal=None if against else OptimalPlay(first_player_win=share, draw=draw),
        response=_response(against, game.best_answer(against)) if against else None,
        cached=False,
        seconds=time.perf_counter() - started,
        game=game.stated(),
    )


def run(job: Job, session: Session) -> Solved:
    session.note(*job.game.origin_notes([job.against] if job.against else ()))
    if isinstance(job.game, Solvable):
        return _from_rules(job.game, job.against, job.seconds, session)
    setup, solutions = job.settings.setup, Solutions(job.settings.root, session.watcher)
    session.progress("Loading", None)
    load_kernels()
    started = time.perf_counter()
    mean = mean_turn(setup.rules, job.dice)
    if setup.rules.farkle_penalty == "all":
        session.note("The best mean turn leaves out rules.farkle_penalty=all, whose cost depends on the score.")
    other = job.against
    response = _response(other, solutions.best_answers([other], setup, [job.dice])[0]) if other else None
    optimal = None if job.against else _optimal_play(job, solutions, session)
    return Solved(
        best_mean_turn=mean,
        optimal=optimal,
        response=response,
        cached=not solutions.solved and not (optimal and optimal.first_player_win is None),
        seconds=time.perf_counter() - started,
        game=StatedGame.of_farkle(setup, job.dice, job.other_dice),
    )


def show(result: Solved) -> Iterator[Any]:
    optimal, response = result.optimal, result.response
    yield heading(f"The best answer to {response.against}" if response else "Optimal play")
    yield f"{result.game.line}\n"
    if response:
        first, second = percent(response.best_response_first, 4), percent(response.best_response_second, 4)
        yield f"Its win share: {percent(response.best_response, 4)} ({first} when it starts, {second} when not)"
    if optimal and optimal.first_player_win is not None:
        yield f"The first player's win share: {percent(optimal.first_player_win, 4)}"
    if optimal and optimal.draw:
        yield f"Two optimal bots draw {percent(optimal.draw, 4)} of their games."
    if optimal and (fairest := optimal.fairest_for_either):
        start = fairest.head_start
        whose = f"for player {1 if start < 0 else 2}: {abs(start)} (rules.head_start={start})"
        yield f"The fairest head start {whose}, which makes it {percent(fairest.first_player_win, 4)}"
    if result.best_mean_turn is not None:
        yield f"The best mean turn{' with p1_dice' if result.game.p1_dice else ''}: {result.best_mean_turn:.4f} points"
    if result.positions is not None:
        yield f"The game has {result.positions:,} positions."
    yield f"{'Read from the cache' if result.cached else 'Solved'} in {result.seconds:.2f} s."


COMMAND = Command(Settings, Solved, check, run, show, file_groups=FILE_GROUPS)
