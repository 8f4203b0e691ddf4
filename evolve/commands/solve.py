"""`farkle solve`"""

import time
from collections.abc import Iterator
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
from evolve.launch.command import Command
from evolve.output.terminal import heading, percent
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle, Store
from evolve.settings.dice import dice_fields
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    against: Any


class Job(NamedTuple):
    settings: Settings
    against: Player | None
    dice: DiceSet
    other_dice: DiceSet


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    against = None if settings.against is None else Roster(settings).player(settings.against, "against")
    dice, other_dice = settings.dice_of("p1_dice"), against.persona.dice if against else settings.dice_of("p2_dice")
    if against or not settings.rules.farkle_penalty or settings.rules.players > 2:
        check_solvable(settings.rules, dice, () if against else other_dice)
    if against:
        check_playable([against], settings.rules, exact=True)
    check_mean_turn(settings.rules, dice)
    return Job(settings, against, dice, other_dice)


def _optimal_play(job: Job, solutions: Solutions, session: Session) -> Fields:
    """Under a penalty, a game that is too large to solve still has its best mean turn reported."""
    rules = job.settings.rules
    try:
        check_solvable(rules, job.dice, job.other_dice)
        solution = solutions.optimal(rules, 0, job.dice, job.other_dice)
    except UserError as error:
        if not rules.farkle_penalty:
            raise
        session.note(f"There is no win share here. {error}")
        return {"first_player_win": None, "cached": False}
    (head_start, share), (either, even) = fairest_head_starts(rules, solution)
    fairest: Fields = {"fairest_head_start": head_start, "first_player_win_at_fairest": share}
    fairest["fairest_for_either"] = {"head_start": either, "first_player_win": even}
    return {"first_player_win": opening_shares(rules, solution)[0]} | fairest


def run(job: Job, session: Session) -> Fields:
    setup, rules, solutions = (job.settings.setup, job.settings.rules, Solutions(job.settings.root, session.watcher))
    session.progress("Loading", None)
    load_kernels()
    started = time.perf_counter()
    result: Fields = {"best_mean_turn": mean_turn(rules, job.dice)}
    if rules.farkle_penalty == "all":
        session.note("The best mean turn leaves out rules.farkle_penalty=all, whose cost depends on the score.")
    if job.against:
        session.note(*origin_notes([job.against], setup))
        first, second = solutions.best_answers([job.against], setup, [job.dice])[0]
        result |= {"against": job.against.name, "best_response": (first + second) / 2}
        result |= {"best_response_first": first, "best_response_second": second}
    else:
        result |= _optimal_play(job, solutions, session)
    result["cached"] = result.get("cached", not solutions.solved)
    result |= dice_fields(rules, job.dice, job.other_dice)
    return result | {"seconds": time.perf_counter() - started} | setup_fields(setup)


def show(result: Fields) -> Iterator[Any]:
    yield heading(f"The best answer to {result['against']}" if "against" in result else "Optimal play")
    yield f"{setup_line(result)}\n"
    if "against" in result:
        first, second = (percent(result[f"best_response_{seat}"], 4) for seat in ("first", "second"))
        yield f"Its win share: {percent(result['best_response'], 4)} ({first} when it starts, {second} when not)"
    elif result["first_player_win"] is not None:
        yield f"The first player's win share: {percent(result['first_player_win'], 4)}"
        start, share = result["fairest_for_either"].values()
        whose = f"for player {1 if start < 0 else 2}: {abs(start)} (rules.head_start={start})"
        yield f"The fairest head start {whose}, which makes it {percent(share, 4)}"
    yield f"The best mean turn{' with p1_dice' * ('p1_dice' in result)}: {result['best_mean_turn']:.4f} points"
    yield f"{'Read from the cache' if result['cached'] else 'Solved'} in {result['seconds']:.2f} s."


COMMAND = Command(Settings, Fields, check, run, show)
