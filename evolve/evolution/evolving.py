"""One run of `evolve`: the kind of search that the job asks for, and then its metrics and figures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from evolve.evolution.dice.search import choose_dice
from evolve.evolution.figures import draw_fitness, draw_front, draw_rounds
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.results import EvolveResult, SearchKind, SelfPlayResult, TradeOffResult
from evolve.evolution.search import conclude, follow, search_loop
from evolve.evolution.self_play import self_play
from evolve.evolution.settings import Job
from evolve.evolution.trade_off import trade_off
from evolve.files.write import write_json, write_text
from evolve.games.farkle.game import FarkleGame
from evolve.games.words import GAME_FILE
from evolve.runs.session import Session
from evolve.search.loop import Entry


def _against_pool(job: Job, session: Session) -> EvolveResult:
    (problem := PoolProblem(job, session)).prepare()
    loop = search_loop(job, problem, session)

    def status(entry: Entry) -> str:
        genes, fitness = next(iter(loop.top.items())) if job.algorithm.exhaustive else entry["population"][0][:2]
        shown = [f"{name}={value}" for name, value in problem.space.named(genes).items()] if len(genes) <= 4 else []
        return " ".join([f"generation {entry['generation']}, best {fitness:.2%}", *shown])

    follow(job, loop, loop.entries(), status, session)
    return conclude(job, loop, loop.final(progress=session.reporter("Racing the finalists")), session)


_SEARCHES: dict[SearchKind, Callable[[Job, Session], EvolveResult]] = {
    "pool": _against_pool,
    "self-play": self_play,
    "trade-off": trade_off,
    "dice": choose_dice,
}


def evolve(job: Job, session: Session) -> EvolveResult:
    run, game = session.run, job.game
    session.note(*game.origin_notes(each.player for each in (*job.pool, *job.holdout)))
    if not isinstance(game, FarkleGame):
        write_text(run.folder / GAME_FILE, game.settings_text("The settings that this run played under."))
    return _SEARCHES[job.search](job, session)


def _fitness_figure(job: Job, result: EvolveResult, folder: Path) -> Callable[[], None]:
    is_worst, is_mix, is_dice = job.objectives[0].name == "worst", job.search == "self-play", job.search == "dice"
    label = f"{'worst' if is_worst else 'mean'} win share against the {'mix' if is_mix else 'pool'} (%)"
    label = "pace (% of the target a turn)" if is_dice else label
    fresh = {"the champion on fresh games": result.worst_win_share if is_worst else result.win_share.value}
    marks = {} if is_dice or is_mix or job.settings.league else fresh  # their fitness measures something else
    is_grid = job.algorithm.exhaustive and not is_dice
    return partial(draw_fitness, folder, job.spec.space, label, result.stated.line, marks, is_grid)


def save(job: Job, result: EvolveResult, session: Session) -> EvolveResult:
    run = session.run
    run.record.metrics = {name: value for name, value in result.metrics.items() if value is not None}
    if result.grade:
        write_json(run.folder / "grade.json", {"version": 1, **result.grade.as_json(), **job.game.fields()})
    run.draw_later(_fitness_figure(job, result, run.folder))
    if isinstance(result, SelfPlayResult):
        run.draw_later(partial(draw_rounds, run.folder, job.settings.self_play.tolerance, run.record.name))
    if isinstance(result, TradeOffResult):
        front, known = [each.as_json() for each in result.front], [each.as_json() for each in result.built_in]
        run.draw_later(partial(draw_front, run.folder, job.objectives, front, known, run.record.name))
    return result
