"""The files that a run of `balance` leaves at its end, and its metrics."""

from dataclasses import replace
from pathlib import Path

from evolve.balance.balancing import stated
from evolve.balance.problem import Effect, effect_rows
from evolve.balance.result import BEST_FILE, CHALLENGERS_FOLDER, BalanceResult, Challenge, Combination, seat_readings
from evolve.balance.settings import Job
from evolve.files.write import write_text
from evolve.output.terminal import estimate_fields
from evolve.runs.results import Fields
from evolve.runs.run import Run
from evolve.runs.session import Session


def _write_top(job: Job, result: BalanceResult, run: Run) -> None:
    rows = []
    for rank, entry in enumerate(result.top, 1):
        text = job.game_of(entry.candidate).settings_text(f"Rank {rank} of: {result.found_by}")
        write_text(Path(entry.file), text)
        if rank == 1:
            write_text(run.folder / BEST_FILE, text)
        row = {"rank": rank, "score": entry.score, "goals_off": len(entry.off), "games": entry.games} | entry.settings
        for name, reading in entry.metrics.items():
            row |= estimate_fields(job.column(name), reading.estimate)
        rows.append(row | stated(job, entry.candidate) | row)
    run.write_csv("top.csv", rows)
    run.write_table("top", list(rows))


def _write_challenge(found: Challenge, ends: Fields, run: Run) -> None:
    run.write_csv("challenge.csv", (row | ends | row for row in found.pairs))
    for path in (run.folder / CHALLENGERS_FOLDER).glob("challenger-*.yaml"):  # of an earlier end of this run
        path.unlink()
    for player in found.players:
        if player.file and player.text:
            write_text(Path(player.file), player.text)


def draw(job: Job, effects: list[Effect], score: float, session: Session) -> list[Path]:
    from evolve.balance.plots import draw_effects
    from evolve.plots.searches import convergence

    run, paths = session.run, list[Path]()
    with session.drawing():
        paths += draw_effects(run.folder, job, effects) if effects else []
        if not job.algorithm.exhaustive and any(entry["population"] for entry in run.journal.entries()):
            label, marks = f"score ({job.scorer.name} objective)", {"the winner on fresh games": score}
            path = run.folder / "convergence.png"
            paths.append(convergence(path, job.space.free, run.journal.entries(), label, job.title, marks, "round"))
    return paths


def _winner_metrics(winner: Combination) -> dict[str, float]:
    metrics = {"score": winner.score, "goals_off": len(winner.off)}
    for name, reading in winner.metrics.items():
        metrics |= estimate_fields(name, reading.estimate)
    numbers = {name: value for name, value in winner.settings.items() if isinstance(value, int | float)}
    return metrics | {f"winner/{name}": value for name, value in numbers.items()}


def _challenge_metrics(found: Challenge) -> dict[str, float]:
    fairness: dict[str, float] = {}
    for name, reading in seat_readings(found.metrics).items():
        fairness |= estimate_fields(f"challenge/{name}", reading.estimate)
    return fairness if found.held is None else fairness | {"challenge/held": int(found.held)}


def save(job: Job, result: BalanceResult, session: Session) -> BalanceResult:
    run, ends = session.run, stated(job, result.top[0].candidate)
    _write_top(job, result, run)
    if result.effects:
        run.write_csv("effects.csv", (row | ends | row for row in effect_rows(job, result.effects)))
    run.record.metrics = _winner_metrics(result.winner)
    if result.challenge:
        _write_challenge(result.challenge, ends, run)
        run.record.metrics |= _challenge_metrics(result.challenge)
    return replace(result, plots=list(map(str, draw(job, result.effects, result.winner.score, session))))
