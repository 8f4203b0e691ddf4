"""What a run of `balance` leaves in its folder."""

from pathlib import Path
from typing import Any

from engine.random import STREAM_VERSION
from evolve.balance.effects import Effect
from evolve.balance.searches import Miner
from evolve.balance.settings import Job
from evolve.files.write import write_text
from evolve.runs.repeating import job_command
from evolve.runs.run import Run
from evolve.runs.session import Result, Session
from evolve.search.space import Candidate

BEST_FILE, LEADER_FILE = "best.yaml", "leader.yaml"


def stated(job: Job, candidate: Candidate | None = None) -> dict[str, Any]:
    """Return the columns that end a CSV row: a candidate's rules, or those that all candidates share."""
    match = job.match(candidate or job.possible)
    columns = job.game.columns(match.changes) | job.space.pinned
    columns |= dict(zip(("white", "black"), match.players, strict=True))
    free = {gene.name for gene in job.space.free.genes}
    varying = set() if candidate else free | ({"white", "black"} if "players" in free else set())
    varying |= {name.partition(".")[0] for name in varying}
    varying |= {"rules"} if not candidate and free - {*columns, "players"} else set()  # it spells out Farkle's melds
    columns = {key: job.game.label(value) for key, value in columns.items() if key not in varying}
    return columns | {"seed": job.settings.seed, "dice_version": STREAM_VERSION}


def write_leader(job: Job, leader: Candidate, number: int, run: Run) -> None:
    comment = f"The leader after round {number}, which has not been measured on fresh games."
    text = job.game.file_text(job.match(leader).changes, comment)
    write_text(run.folder / LEADER_FILE, text)
    if isinstance(job.algorithm, Miner) and job.algorithm.is_last_before_restart(number):
        write_text(run.folder / f"leader-{number}.yaml", text)


def found_by(job: Job, run: Run) -> str:
    """Return the command that finds the same rules again, however this run was stopped and resumed."""
    rounds, exhaustive = run.journal.generations, job.algorithm.exhaustive
    command = job_command(run.record, "budget.seconds", "budget.rounds", None if exhaustive else rounds)
    is_cut_short = exhaustive and rounds < job.rounds
    return command + f"  # this run was stopped after {rounds} of its {job.rounds} rounds" * is_cut_short


def write_top(job: Job, ranked: list[tuple[Candidate, Result]], session: Session) -> None:
    run, rows, command = session.run, [], found_by(job, session.run)
    for rank, (candidate, entry) in enumerate(ranked, 1):
        comment = f"Rank {rank} of: {command}"
        text = job.game.file_text(job.match(candidate).changes, comment)
        entry["file"] = str(write_text(run.folder / "top" / f"rank-{rank:02}.yaml", text))
        if rank == 1:
            write_text(run.folder / BEST_FILE, text)
        row = {"rank": rank, "score": entry["score"], "goals_off": len(entry["off"]), "games": entry["games"]}
        row |= entry["settings"]
        for name, metric in entry["metrics"].items():
            column = job.column(name)
            row |= {column: metric["value"], f"{column}_low": metric["low"], f"{column}_high": metric["high"]}
        rows.append(row | stated(job, candidate) | row)
    run.write_csv("top.csv", rows)
    run.write_table("top", list(rows))


def draw(job: Job, effects: list[Effect], score: float, session: Session) -> list[Path]:
    from evolve.analysis.search_plots import convergence
    from evolve.balance.plots import draw_effects

    session.progress("Drawing", None)
    run = session.run
    paths = draw_effects(run.folder, job, effects) if effects else []
    if not job.algorithm.exhaustive and any(entry["population"] for entry in run.journal.entries()):
        label, marks = f"score ({job.objective.name} objective)", {"the winner on fresh games": score}
        path = run.folder / "convergence.png"
        paths.append(convergence(path, job.space.free, run.journal.entries(), label, job.title, marks, "round"))
    return paths
