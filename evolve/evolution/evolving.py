"""One run of `evolve`: search, final, fresh games, files."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from engine.farkle.personas.classic import Custom
from engine.farkle.rules import Rules
from evolve.analysis.grade import SHARES, grade
from evolve.analysis.history import history_files, population_rows
from evolve.evolution.bounds import check_bounds
from evolve.evolution.champion import CHAMPION_FILE, evolved_text, richer_genome, strategy_file
from evolve.evolution.search import JobSearch, PoolSearch
from evolve.evolution.self_play import SelfPlay
from evolve.evolution.settings import Job
from evolve.evolution.trade_off import TradeOff
from evolve.files.persona_file import Player
from evolve.files.write import write_json, write_text
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import stated_columns
from evolve.games.ranges import is_number
from evolve.games.words import GAME_FILE, game_line
from evolve.runs.journal import Journal
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.space import Space


def _save_strategies(job: Job, rows: list[dict[str, Any]], session: Session) -> list[Mapping[str, Any]]:
    """Write a generation's best as persona files, and return their rows for the table."""
    saved: dict[tuple[int, ...], Mapping[str, Any]] = {}
    for row in rows:
        candidate = tuple(row[gene.name] for gene in job.spec.space.genes)
        if candidate not in saved and len(saved) < job.settings.keep_best:
            facts = {"generation": row["generation"], "rank": len(saved) + 1, "fitness": round(row["fitness"], 6)}
            name = strategy_file(row["generation"], len(saved) + 1)
            if not (session.run.folder / name).exists():
                write_text(session.run.folder / name, evolved_text(job, job.player(candidate), **facts))
            saved[candidate] = row | facts | {"file": name}
    return list(saved.values())


def _search(job: Job, search: JobSearch, session: Session) -> None:
    settings, run, space = job.settings, session.run, job.spec.space
    strategies: list[Mapping[str, Any]] = []
    session.progress("Evolving", 0.0)
    try:
        with history_files(run, space, stated_columns(job.game, settings.seed)) as add:
            for entry in search.entries():
                add(entry)
                strategies += _save_strategies(job, population_rows(space, entry), session)
                run.sync()
                session.progress("Evolving", search.share_done(entry["generation"]), search.status(entry))
    finally:
        if strategies and strategies[-1]["generation"] >= run.journal.generations - 1:  # never fewer than before
            run.write_table("best_strategies", strategies)


def _draw(folder: Path, space: Space, label: str, caption: str, marks: dict[str, float], is_grid: bool) -> None:
    from evolve.plots.searches import convergence, landscape

    convergence(folder / "convergence.png", space, Journal(folder).entries(), label, caption, marks, scale=100)
    if is_grid:
        landscape(folder / "landscape.png", space, Journal(folder).entries(), label, caption, scale=100)


def _figures(search: JobSearch, result: Fields, folder: Path) -> Callable[[], None]:
    job, label = search.job, search.fitness_label()
    is_grid = job.algorithm.exhaustive and search.has_landscape
    return partial(_draw, folder, job.spec.space, label, game_line(result), search.marks(result), is_grid)


def _metrics(result: Fields) -> dict[str, float]:
    metrics = {name: value for name, value in result.items() if "win_share" in name}
    metrics |= {f"champion/{name}": value for name, value in result["genes"].items() if is_number(value)}
    metrics["at_bounds"] = len(result["at_bounds"])
    metrics |= {f"at_bounds/{each['gene']}.{each['side']}": each["gain"] for each in result.get("bounds", ())}
    for each in result["opponents"]:
        metrics |= {
            f"against/{each['name']}": each["win_share"],
            f"exact_against/{each['name']}": each["exact_win_share"],
        }
    metrics |= {f"grade/{name}": result["grade"][name] for name in SHARES} if result["grade"] else {}
    return {name: value for name, value in metrics.items() if value is not None}


def _time_note(job: Job, generations: int) -> str:
    again = (
        "resume it with a longer stop.seconds for the rest"
        if job.algorithm.exhaustive
        else f"generations={generations} seed={job.settings.seed} repeats this result"
    )
    return f"Time was up after generation {generations}; {again}."


def _graded(job: Job, champion: Player[Any], session: Session) -> Fields:
    found = grade(champion, job.pool, job.settings.setup, Solutions(job.settings.root, session.watcher)).as_json()
    write_json(session.run.folder / "grade.json", {"version": 1, **found, **job.game.fields()})
    return found


def _derived_genes(champion: Player[Any], rules: Rules) -> Fields:
    """Figures that follow from its genes, and are easier to compare."""
    return {"shift_per_1000": champion.persona.shift_per_1000(rules)} if isinstance(champion.persona, Custom) else {}


def _search_of(job: Job, session: Session) -> JobSearch:
    if job.settings.chooses_dice:
        from evolve.evolution.dice.search import DiceSearch

        return DiceSearch(job, session)
    kind = SelfPlay if job.settings.pool.self_play else TradeOff if len(job.objectives) > 1 else PoolSearch
    return kind(job, session)


def evolve(job: Job, session: Session) -> Fields:
    settings, run, game = job.settings, session.run, job.game
    session.note(*game.origin_notes(each.player for each in (*job.pool, *job.holdout)))
    run.expect_figures("evolve.plots.searches", __name__)
    if not isinstance(game, FarkleGame):
        write_text(run.folder / GAME_FILE, game.settings_text("The settings that this run played under."))
    search = _search_of(job, session)
    search.prepare()
    _search(job, search, session)
    generations = run.journal.generations
    if search.ending == "seconds":
        session.note(_time_note(job, generations))

    outcome = search.outcome()
    job = job._replace(pool=outcome.pool)
    bounded = check_bounds(job, outcome.finalists[0].candidate, session)
    champion = job.player(bounded.winner, "the champion")
    measured = search.measure(job, champion)
    shares = {name: measured[name] for name in ("win_share", "exact_win_share") if measured[name] is not None}
    facts = {name: round(each, 6) for name, each in shares.items()}
    facts |= {"widened": bounded.fields["widened"]} if bounded.fields["widened"] else {}
    text = evolved_text(job, champion, generations=generations, **facts)
    result: Fields = {
        "search": job.search,
        "champion": str(write_text(run.folder / CHAMPION_FILE, text)),
        "description": game.describe(champion),
        "genes": job.spec.space.named(bounded.winner) | _derived_genes(champion, settings.rules),
        **measured,
        "richer": richer_genome(job, measured, session),
        **bounded.fields,
        **outcome.fields,
        "genome": job.genome.name,
        "algorithm": job.algorithm.name,
        "generations": generations,
        "stopped_by": search.ending,
        "games": search.played + bounded.games,
        "seed": settings.seed,
        **game.fields(),
    }
    finalists = [
        {"rank": rank, "fitness": each.fitness, "games": each.games} | job.spec.space.named(each.candidate)
        for rank, each in enumerate(outcome.finalists, 1)
    ]
    tables = {"opponents": measured["opponents"], "finalists": finalists}
    for name, rows in (tables | {"bounds": result.get("bounds"), "widening": bounded.steps}).items():
        if rows:
            run.write_csv(f"{name}.csv", (row | stated_columns(game, settings.seed) | row for row in rows))
        else:
            (run.folder / f"{name}.csv").unlink(missing_ok=True)  # of an earlier end of this run
    for figures in (_figures(search, result, run.folder), *outcome.figures):
        run.draw_later(figures)
    result["grade"] = _graded(job, champion, session) if settings.grade else None
    own = search.from_result(result)
    run.record.metrics = _metrics(result) | {name: value for name, value in own.items() if value is not None}
    return result | dict(own)
