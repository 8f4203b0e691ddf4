"""`farkle solve`"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.exact.mean_turn import best_mean_turn, check_mean_turn
from engine.farkle.exact.solve import check_solvable, fairest_head_start, opening_shares
from engine.farkle.personas.seats import load_kernels
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.solutions import Solutions
from evolve.output.terminal import heading, percent
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Store
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    against: Any


class Job(NamedTuple):
    settings: Settings
    against: Player | None


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    against = None if settings.against is None else Roster(settings).player(settings.against, "against")
    if against or not settings.rules.farkle_penalty:
        check_solvable(settings.rules)
    if against:
        check_playable([against], settings.rules, exact=True)
    check_mean_turn(settings.rules)
    return Job(settings, against)


def run(job: Job, session: Session) -> Result:
    setup, rules, solutions = (job.settings.setup, job.settings.rules, Solutions(job.settings.root, session.watcher))
    session.progress("Loading", None)
    load_kernels()
    started = time.perf_counter()
    result: Result = {"best_mean_turn": best_mean_turn(rules).points}
    if job.against:
        session.note(*origin_notes([job.against], setup))
        first, second = solutions.best_answers([job.against], setup)[0]
        result |= {"against": job.against.name, "best_response": (first + second) / 2}
        result |= {"best_response_first": first, "best_response_second": second}
    elif penalty := rules.farkle_penalty:
        session.note(f"Exact win shares do not cover rules.farkle_penalty={penalty}, so there is none here.")
        result["first_player_win"] = None
    else:
        solution = solutions.optimal(rules)
        head_start, share = fairest_head_start(rules, solution)
        result["first_player_win"] = opening_shares(rules, solution)[0]
        result |= {"fairest_head_start": head_start, "first_player_win_at_fairest": share}
    cached = not solutions.solved and not rules.farkle_penalty
    return result | {"seconds": time.perf_counter() - started, "cached": cached} | setup_fields(setup)


def show(result: Result) -> Iterator[Any]:
    yield heading(f"The best answer to {result['against']}" if "against" in result else "Optimal play")
    yield f"{setup_line(result)}\n"
    if "against" in result:
        first, second = (percent(result[f"best_response_{seat}"], 4) for seat in ("first", "second"))
        yield f"Its win share: {percent(result['best_response'], 4)} ({first} when it starts, {second} when not)"
    elif result["first_player_win"] is not None:
        yield f"The first player's win share: {percent(result['first_player_win'], 4)}"
        fairest = percent(result["first_player_win_at_fairest"], 4)
        yield f"The fairest head start for player 2: {result['fairest_head_start']}, which makes it {fairest}"
    yield f"The best mean turn: {result['best_mean_turn']:.4f} points"
    yield f"{'Read from the cache' if result['cached'] else 'Solved'} in {result['seconds']:.2f} s."
