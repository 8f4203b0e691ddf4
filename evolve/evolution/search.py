"""What every kind of search does: set up the loop, keep its history, and conclude with a champion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.farkle.personas.classic import Custom
from evolve.analysis.grade import Grade, grade, grade_bot
from evolve.analysis.history import history_files, population_rows
from evolve.evolution.bounds import check_bounds
from evolve.evolution.budget import Costs
from evolve.evolution.champion import (
    CHAMPION_FILE,
    evolved_text,
    overall,
    play_matchups,
    richer_genome,
    simplified,
    strategy_file,
)
from evolve.evolution.results import EvolveResult, HeldOut, Matchup
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.files.write import write_text
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Solvable, stated_columns
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.loop import Entry, GameBudget, Search
from evolve.search.problem import Measured, Problem


def search_loop(
    job: Job, problem: Problem, session: Session, members: Callable[[], int] = lambda: 0, **changed: Any
) -> Search:
    """`members` counts those of self-play. `changed` are settings in which the loop differs from the job."""
    settings = replace(job.settings, **changed)
    assert settings.generations and settings.games
    budget = None
    if settings.budget.games:
        costs = Costs(job, settings.games)
        budget = GameBudget(settings.budget.games, lambda done: costs.to_go_on(done, members()))
    return Search(
        problem, job.algorithm, job.spec, settings, session.run.journal,
        seed=settings.fixed_seed, generations=settings.generations, games=settings.games, budget=budget,
    )  # fmt: skip


def write_rows(job: Job, name: str, rows: Sequence[Fields], session: Session) -> None:
    """Write a CSV whose rows state the game. Without rows, that of an earlier end of this run is removed."""
    columns = stated_columns(job.game, job.settings.seed)
    if rows:
        session.run.write_csv(name, (row | columns | row for row in rows))
    else:
        (session.run.folder / name).unlink(missing_ok=True)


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


def _time_note(job: Job, generations: int) -> str:
    again = (
        "resume it with a longer stop.seconds for the rest"
        if job.algorithm.exhaustive
        else f"generations={generations} seed={job.settings.seed} repeats this result"
    )
    return f"Time was up after generation {generations}; {again}."


def follow(job: Job, loop: Search, entries: Iterable[Entry], status: Callable[[Entry], str], session: Session) -> None:
    """Run the search by taking its `entries`, and write each to the history. `status` says where it stands."""
    run, space = session.run, job.spec.space
    strategies: list[Mapping[str, Any]] = []
    session.progress("Evolving", 0.0)
    try:
        with history_files(run, space, stated_columns(job.game, job.settings.seed)) as add:
            for entry in entries:
                add(entry)
                strategies += _save_strategies(job, population_rows(space, entry), session)
                run.sync()
                session.progress("Evolving", loop.share_done(entry["generation"]), status(entry))
    finally:
        if strategies and strategies[-1]["generation"] >= run.journal.generations - 1:  # never fewer than before
            run.write_table("best_strategies", strategies)
    if loop.ending == "seconds":
        session.note(_time_note(job, run.journal.generations))
    if loop.ending == "games" and job.algorithm.exhaustive:
        session.note("The games were used up before the end of the grid; resume it with a larger budget.games.")


def _grade(job: Job, champion: Player[Any], session: Session) -> Grade:
    if isinstance(job.game, Solvable):
        return grade_bot(job.game, champion, job.pool, session.watcher)
    return grade(champion, job.pool, job.settings.setup, Solutions(job.settings.root, session.watcher))


def conclude(
    job: Job,
    loop: Search,
    finalists: Sequence[Measured],
    session: Session,
    measure: Callable[[Job, Player[Any], Session], list[Matchup]] = play_matchups,
) -> EvolveResult:
    """Check the first finalist against its bounds, measure it against the job's pool, and write its files."""
    settings, game, space, generations = job.settings, job.game, job.spec.space, session.run.journal.generations
    if loop.budget:
        session.note(
            f"The search played {loop.played:,} games, with budget.games={loop.budget.games}. Measuring the champion "
            f"is extra, with fresh_games={settings.fresh_games} against each opponent."
        )
    bounded = check_bounds(job, finalists[0].candidate, session)
    champion = job.player(bounded.winner, "the champion")
    about = game.player_columns([each.player for each in (*job.pool, *job.holdout)])
    matchups = [replace(each, **own) for each, own in zip(measure(job, champion, session), about, strict=True)]
    trained, unseen = matchups[: len(job.pool)], matchups[len(job.pool) :]
    (share, exact), held_out = overall(trained), None
    if unseen:
        sampled, known = overall(unseen)
        held_out = HeldOut(holdout_win_share=sampled, holdout_exact_win_share=known)

    facts: Fields = {"generations": generations, "win_share": round(share.value, 6)}
    facts |= {} if exact is None else {"exact_win_share": round(exact, 6)}
    facts |= {"widened": bounded.widened} if bounded.widened else {}
    file = write_text(session.run.folder / CHAMPION_FILE, evolved_text(job, champion, **facts))
    ranks = [
        {"rank": rank, "fitness": each.fitness, "games": each.games} | space.named(each.candidate)
        for rank, each in enumerate(finalists, 1)
    ]
    write_rows(job, "opponents.csv", [each.as_json() for each in matchups], session)
    write_rows(job, "finalists.csv", ranks, session)
    write_rows(job, "bounds.csv", [each.as_json() for each in bounded.hits or ()], session)
    write_rows(job, "widening.csv", bounded.steps, session)

    genes = space.named(bounded.winner)
    if isinstance(champion.persona, Custom):  # it follows from the genes, and is easier to compare
        genes["shift_per_1000"] = champion.persona.shift_per_1000(settings.rules)
    assert loop.ending
    return EvolveResult(
        search=job.search,
        champion=file,
        description=game.describe(champion),
        gist=game.gist(champion),
        genes=genes,
        win_share=share,
        exact_win_share=exact,
        held_out=held_out,
        worst_win_share=min(each.win_share.value for each in trained),
        opponents=matchups,
        seating="mixed" if game.seats > 2 and any(each.match_seed is None for each in trained) else None,
        richer=richer_genome(job, share, exact, session),
        simplified=simplified(job, champion, exact, session),
        at_bounds=bounded.at_bounds,
        bounds=bounded.hits,
        widened=bounded.widened,
        genome=job.genome.name,
        algorithm=job.algorithm.name,
        generations=generations,
        stopped_by=loop.ending,
        games=loop.played + bounded.games,
        seed=settings.fixed_seed,
        stated=game.stated(),
        grade=_grade(job, champion, session) if settings.grade else None,
    )
