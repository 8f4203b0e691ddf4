"""One run of `balance`: search, final, fresh games, verdict, and the files that it leaves."""

from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.analysis.history import history_files
from evolve.balance.challenge import challenge, with_challenge
from evolve.balance.goals import Evaluation, verdict
from evolve.balance.problem import Effect, RulesProblem, effect_rows, hints, measure_effects
from evolve.balance.searches import Miner
from evolve.balance.settings import Job
from evolve.files.write import shell_path, shell_word, write_text, yaml_text
from evolve.output.terminal import estimate_fields
from evolve.runs.repeating import job_command, own_words
from evolve.runs.results import Fields
from evolve.runs.run import Run
from evolve.runs.session import Session
from evolve.search.loop import MOST_GENERATIONS, Search, SearchSettings, Stop
from evolve.search.problem import Block
from evolve.search.space import Candidate

BEST_FILE, LEADER_FILE = "best.yaml", "leader.yaml"


def stated(job: Job, candidate: Candidate | None = None) -> dict[str, Any]:
    """Return the columns that end a CSV row: a candidate's rules, or those that all candidates share."""
    match = job.match(candidate or job.possible)
    columns = job.game.changed(match.changes).columns() | job.space.pinned
    columns |= {key: each.name for key, each in zip(("white", "black"), match.players, strict=True)}
    free = {gene.name for gene in job.space.free.genes}
    varying = set() if candidate else free | ({"white", "black"} if "players" in free else set())
    varying |= {name.partition(".")[0] for name in varying}
    varying |= {"rules"} if not candidate and free - {*columns, "players"} else set()  # it spells out Farkle's melds
    columns = {key: job.cast.label(value) for key, value in columns.items() if key not in varying}
    return columns | {"seed": job.settings.seed, "dice_version": STREAM_VERSION}


def write_leader(job: Job, leader: Candidate, number: int, run: Run) -> None:
    comment = f"The leader after round {number}, which has not been measured on fresh games."
    text = job.game_of(leader).settings_text(comment)
    write_text(run.folder / LEADER_FILE, text)
    if isinstance(job.algorithm, Miner) and job.algorithm.is_last_before_restart(number):
        write_text(run.folder / f"leader-{number}.yaml", text)


def found_by(job: Job, run: Run) -> str:
    """Return the command that finds the same rules again, however this run was stopped and resumed."""
    rounds, exhaustive = run.journal.generations, job.algorithm.exhaustive
    command = job_command(run.record, "budget.seconds", "budget.rounds", None if exhaustive else rounds)
    is_cut_short = exhaustive and rounds < job.rounds
    return command + f"  # this run was stopped after {rounds} of its {job.rounds} rounds" * is_cut_short


def write_top(job: Job, ranked: list[tuple[Candidate, Fields]], session: Session) -> None:
    run, rows, command = session.run, [], found_by(job, session.run)
    for rank, (candidate, entry) in enumerate(ranked, 1):
        comment = f"Rank {rank} of: {command}"
        text = job.game_of(candidate).settings_text(comment)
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

    run, paths = session.run, list[Path]()
    with session.drawing():
        paths += draw_effects(run.folder, job, effects) if effects else []
        if not job.algorithm.exhaustive and any(entry["population"] for entry in run.journal.entries()):
            label, marks = f"score ({job.objective.name} objective)", {"the winner on fresh games": score}
            path = run.folder / "convergence.png"
            paths.append(convergence(path, job.space.free, run.journal.entries(), label, job.title, marks, "round"))
    return paths


def _search(job: Job, search: Search, session: Session) -> None:
    run, algorithm = session.run, job.algorithm
    if search.generations == MOST_GENERATIONS and job.settings.budget.seconds is None:
        session.note(
            f"This goes on until you stop it with Ctrl-C, and keeps its leader in {LEADER_FILE}. Then get the top "
            f"{job.settings.top} with: farkle balance resume={shell_path(run.folder)} budget.seconds=0"
        )
    session.progress("Searching", 0.0)
    with history_files(run, job.space.free, stated(job)) as add:
        for entry in search.entries():
            add(entry)
            number = entry["generation"]
            if number < run.journal.generations or not entry["population"]:
                continue
            leader, score = next(iter(search.top.items())) if algorithm.exhaustive else entry["population"][0][:2]
            write_leader(job, leader, number, run)
            run.sync()
            part = f" ({algorithm.part(job.space.free, number)[0]})" if isinstance(algorithm, Miner) else ""
            session.progress("Searching", search.share_done(number), f"round {number}{part}, its leader {score:.3f}")


def _entry(problem: RulesProblem, candidate: Candidate, evaluation: Evaluation) -> Fields:
    job = problem.job
    readings = ((metric, evaluation.read(metric)) for metric in job.ideal.metrics)
    metrics = {metric.name: metric.fields(reading) for metric, reading in readings if reading}
    return {
        "settings": {name: job.cast.label(value) for name, value in job.space.values(candidate).items()},
        "score": problem.score(candidate, evaluation),
        "metrics": metrics,
        "off": [name for name, metric in metrics.items() if metric["met"] is False],
        "degenerate": job.objective.fault(evaluation.main),
        "change": job.space.change(candidate),
        "games": evaluation.main.games,
    }


def _fresh(problem: RulesProblem, candidates: list[Candidate], purpose: str, session: Session) -> list[Fields]:
    games = problem.job.settings.fresh_games
    assert games
    block = Block(purpose, 0, range(games + games % 2))
    task = "Measuring the winner again" if purpose == "verdict" else "Playing fresh games"
    evaluations = problem.evaluate(candidates, block, session.reporter(task))
    return [_entry(problem, *each) for each in zip(candidates, evaluations, strict=True)]


def _metrics(winner: Fields) -> dict[str, float]:
    metrics = {"score": winner["score"], "goals_off": len(winner["off"])}
    for name, metric in winner["metrics"].items():
        metrics[name] = metric["value"]
        metrics |= {f"{name}_{end}": metric[end] for end in ("low", "high") if metric[end] is not None}
    numbers = {name: value for name, value in winner["settings"].items() if isinstance(value, int | float)}
    return metrics | {f"winner/{name}": value for name, value in numbers.items()}


def _challenged(job: Job, champion: Candidate, result: Fields, session: Session) -> Fields:
    run, origin = session.run, {"command": result["found_by"]}
    found = challenge(job, job.match(champion), run.folder / BEST_FILE, origin, stated(job, champion), session)
    fairness = [found["metrics"]["first_share"][key] for key in ("value", "low", "high")]
    run.record.metrics |= estimate_fields("challenge/first_share", fairness)
    if found["held"] is not None:
        run.record.metrics["challenge/held"] = int(found["held"])
    return {"challenge": found, "verdict": with_challenge(result["verdict"], result["winner"], found)}


def balance(job: Job, session: Session) -> Fields:
    settings, run = job.settings, session.run
    assert settings.games
    for group in ("space", "ideal"):
        write_text(run.folder / f"{group}.yaml", yaml_text(getattr(settings, group), f"The {group} that was used."))
    problem = RulesProblem(job, session.workers(settings))
    stop = Stop(settings.budget.seconds, None, 0)
    how = SearchSettings(racing=settings.racing, finalists=settings.finalists, stop=stop)
    search = Search(
        problem, job.algorithm, job.spec, how, run.journal,
        seed=settings.fixed_seed, generations=job.rounds, games=settings.games,
    )  # fmt: skip
    _search(job, search, session)
    if search.ending == "seconds" and job.algorithm.exhaustive:
        session.note("Time was up before the end of the grid; resume it with a longer budget.seconds for the rest.")
    finalists = search.final(settings.top, session.reporter("Racing the finalists"))
    if not (best := [each.candidate for each in finalists[: settings.top]]):
        why = job.obstacle(job.space.free.decode(job.space.start))
        raise UserError(
            "Every combination that the search tried is impossible. Narrow the space, or search longer."
            + (f" For the one nearest to your own rules, {why}" if why else "")
        )

    ranked = sorted(zip(best, _fresh(problem, best, "fresh", session), strict=True), key=lambda each: -each[1]["score"])
    # The games that ranked the top flatter its first, so the verdict rests on others.
    champion = ranked[0][0]
    (winner,) = _fresh(problem, [champion], "verdict", session)
    effects = measure_effects(problem, champion, session.reporter("Changing one setting at a time"))
    write_top(job, ranked, session)
    if effects:
        ends = stated(job, champion)
        run.write_csv("effects.csv", (row | ends | row for row in effect_rows(job, effects)))
    words = job.game_of(champion).batch_words(
        run.folder / BEST_FILE, job.match(champion).players, own_words(run.record)
    )
    run.record.metrics = _metrics(winner)
    result = {
        "top": [entry for _, entry in ranked],
        "best": str(run.folder / BEST_FILE),
        "winner": winner,
        "balanced": not winner["off"] and not winner["degenerate"],
        "verdict": verdict(winner, ranked[0][1], hints(job, champion, effects, winner["off"])),
        "command": " ".join(["farkle", *map(shell_word, words)]),
        "found_by": found_by(job, run),
        "plots": [str(path) for path in draw(job, effects, winner["score"], session)],
        "game": job.game.name,
        "rules": job.game_of(champion).columns(),
        "players": [each.name for each in job.match(champion).players],
        "own": {gene.name: job.cast.label(job.space.own_value(gene.name)) for gene in job.space.free.genes},
        "own_pinned": {name: job.cast.label(job.space.own_value(name)) for name in job.space.pinned},
        "search": job.algorithm.name,
        "objective": job.objective.name,
        "search_rounds": run.journal.generations,
        "stopped_by": "seconds" if search.ending == "seconds" else "rounds",
        "measured": sum(len({tuple(genes) for genes, _, _ in each["population"]}) for each in run.journal.entries()),
        "skipped": search.skipped,
        "games": search.played,
        "seed": settings.seed,
    }
    return result | (_challenged(job, champion, result, session) if settings.challenge else {"challenge": None})
