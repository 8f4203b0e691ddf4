"""One run of `evolve`: search, final, fresh games, files."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from engine.farkle.personas.classic import Custom
from evolve.analysis.grade import SHARES, grade
from evolve.analysis.history import history_files, population_rows
from evolve.evolution.bounds import check_bounds
from evolve.evolution.champion import CHAMPION_FILE, evolved_text, measure, strategy_file
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.files.write import write_json, write_text
from evolve.games.solutions import Solutions
from evolve.runs.journal import Journal
from evolve.runs.session import Result, Session
from evolve.search.loop import Search
from evolve.search.space import Space
from evolve.settings.players import origin_notes
from evolve.settings.rules import run_columns, setup_fields, setup_line


def _save_strategies(job: Job, rows: list[dict[str, Any]], session: Session) -> list[Mapping[str, Any]]:
    """Write a generation's best as persona files, and return their rows for the table."""
    saved: dict[tuple[int, ...], Mapping[str, Any]] = {}
    for row in rows:
        candidate = tuple(row[name] for name in job.settings.genome.genes)
        if candidate not in saved and len(saved) < job.settings.keep_best:
            facts = {"generation": row["generation"], "rank": len(saved) + 1, "fitness": round(row["fitness"], 6)}
            name, persona = (strategy_file(row["generation"], len(saved) + 1), job.settings.genome.persona(candidate))
            if not (session.run.folder / name).exists():
                write_text(session.run.folder / name, evolved_text(job, persona, **facts))
            saved[candidate] = row | facts | {"file": name}
    return list(saved.values())


def _search(job: Job, search: Search, session: Session) -> None:
    settings, run, space = job.settings, session.run, job.spec.space
    strategies: list[Mapping[str, Any]] = []
    session.progress("Evolving", 0.0)
    try:
        with history_files(run, space, run_columns(settings.setup, settings.seed)) as add:
            for entry in search.entries():
                add(entry)
                strategies += _save_strategies(job, population_rows(space, entry), session)
                run.sync()
                genes, fitness, _ = entry["population"][0]
                if job.algorithm.exhaustive:
                    genes, fitness = next(iter(search.top.items()))
                shown = (
                    " ".join(f"{name}={value}" for name, value in space.named(genes).items()) if len(genes) <= 4 else ""
                )
                detail = f"generation {entry['generation']}, best {fitness:.2%} {shown}".strip()
                session.progress("Evolving", search.share_done(entry["generation"]), detail)
    finally:
        if strategies and strategies[-1]["generation"] >= run.journal.generations - 1:  # never fewer than before
            run.write_table("best_strategies", strategies)


def _draw(folder: Path, space: Space, label: str, caption: str, marks: dict[str, float], is_grid: bool) -> None:
    from evolve.analysis.search_plots import convergence, landscape

    convergence(folder / "convergence.png", space, Journal(folder).entries(), label, caption, marks, scale=100)
    if is_grid:
        landscape(folder / "landscape.png", space, Journal(folder).entries(), label, caption, scale=100)


def _figures(job: Job, result: Result, folder: Path) -> Callable[[], None]:
    worst = job.settings.objective == "worst"
    label = f"{'worst' if worst else 'mean'} win share against the pool (%)"
    mark = {"the champion on fresh games": result["worst_win_share" if worst else "win_share"]}
    marks = {} if job.settings.league else mark
    return partial(_draw, folder, job.spec.space, label, setup_line(result), marks, job.algorithm.exhaustive)


def _metrics(result: Result) -> dict[str, float]:
    metrics = {name: value for name, value in result.items() if "win_share" in name}
    metrics |= {f"champion/{name}": value for name, value in result["genes"].items()}
    metrics["at_bounds"] = len(result["at_bounds"])
    metrics |= {f"at_bounds/{each['gene']}.{each['side']}": each["gain"] for each in result["bounds"]}
    for each in result["opponents"]:
        metrics |= {
            f"against/{each['name']}": each["win_share"],
            f"exact_against/{each['name']}": each["exact_win_share"],
        }
    metrics |= {f"grade/{name}": result["grade"][name] for name in SHARES} if result["grade"] else {}
    return {name: value for name, value in metrics.items() if value is not None}


def evolve(job: Job, session: Session) -> Result:
    settings, run, setup = job.settings, session.run, job.settings.setup
    assert settings.generations and settings.games
    session.note(*origin_notes((each.player for each in (*job.pool, *job.holdout)), setup))
    run.expect_figures("evolve.analysis.search_plots", __name__)
    problem = PoolProblem(job, session)
    problem.expect_search()
    problem.check_finishing()
    search = Search(
        problem, job.algorithm, job.spec, settings, run.journal,
        seed=settings.fixed_seed, generations=settings.generations, games=settings.games,
    )  # fmt: skip
    _search(job, search, session)
    generations = run.journal.generations
    if search.ending == "seconds":
        again = (
            "resume it with a longer stop.seconds for the rest"
            if job.algorithm.exhaustive
            else f"generations={generations} seed={settings.seed} repeats this result"
        )
        session.note(f"Time was up after generation {generations}; {again}.")

    finalists = search.final(progress=session.reporter("Racing the finalists"))
    bounded = check_bounds(job, finalists[0].candidate, session)
    persona, genes = settings.genome.persona(bounded.winner), job.spec.space.named(bounded.winner)
    champion = Player("the champion", persona)
    measured = measure(job, champion, session)
    shares = {name: measured[name] for name in ("win_share", "exact_win_share") if measured[name] is not None}
    facts = {name: round(each, 6) for name, each in shares.items()}
    facts |= {"widened": bounded.fields["widened"]} if bounded.fields["widened"] else {}
    text = evolved_text(job, persona, generations=generations, **facts)
    result: Result = {
        "champion": str(write_text(run.folder / CHAMPION_FILE, text)),
        "description": persona.describe(setup.rules),
        "genes": genes
        | ({"shift_per_1000": persona.shift_per_1000(setup.rules)} if isinstance(persona, Custom) else {}),
        **measured,
        **bounded.fields,
        "genome": settings.genome.name,
        "algorithm": job.algorithm.name,
        "generations": generations,
        "stopped_by": search.ending,
        "games": search.played + bounded.games,
        "seed": settings.seed,
        **setup_fields(setup),
    }
    columns = run_columns(setup, settings.seed)
    run.write_csv("opponents.csv", (row | columns for row in measured["opponents"]))
    rows = (
        {"rank": rank, "fitness": each.fitness, "games": each.games} | job.spec.space.named(each.candidate)
        for rank, each in enumerate(finalists, 1)
    )
    run.write_csv("finalists.csv", (row | columns for row in rows))
    for name, table in (("bounds.csv", result["bounds"]), ("widening.csv", bounded.steps)):
        if table:
            run.write_csv(name, (row | columns for row in table))
        else:
            (run.folder / name).unlink(missing_ok=True)  # of an earlier end of this run
    run.draw_later(_figures(job, result, run.folder))
    result["grade"] = (
        grade(champion, job.pool, setup, Solutions(settings.root, session.watcher)) if settings.grade else None
    )
    if result["grade"]:
        write_json(run.folder / "grade.json", {"version": 1, **result["grade"], **setup_fields(setup)})
    run.record.metrics = _metrics(result)
    return result
