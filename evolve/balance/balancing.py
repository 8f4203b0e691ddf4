"""One run of `balance`: search, final, fresh games, verdict and challenge."""

from typing import Any

from engine.errors import UserError
from engine.random import STREAM_VERSION
from evolve.analysis.history import history_files
from evolve.balance.challenge import challenge
from evolve.balance.goals import Evaluation
from evolve.balance.problem import RulesProblem, hints, measure_effects
from evolve.balance.result import BEST_FILE, LEADER_FILE, TOP_FOLDER, BalanceResult, Combination, Ranked
from evolve.balance.settings import Job
from evolve.balance.verdict import verdict, with_challenge
from evolve.files.write import shell_path, shell_word, write_text, yaml_text
from evolve.runs.repeating import job_command, own_words
from evolve.runs.run import Run
from evolve.runs.session import Session
from evolve.search.algorithms import Miner
from evolve.search.loop import MOST_GENERATIONS, Search, SearchSettings, Stop
from evolve.search.problem import Block
from evolve.search.space import Candidate


def stated(job: Job, candidate: Candidate | None = None) -> dict[str, Any]:
    """Return the columns that end a CSV row: a candidate's rules, or those that all candidates share."""
    shown = candidate or job.possible
    columns = job.game_of(shown).columns() | job.space.pinned
    columns |= {key: each.name for key, each in zip(("white", "black"), job.match(shown).players, strict=True)}
    free = {gene.name for gene in job.space.free.genes}
    varying = set() if candidate else free | ({"white", "black"} if "players" in free else set())
    varying |= {name.partition(".")[0] for name in varying}
    varying |= {"rules"} if not candidate and free - {*columns, "players"} else set()  # it spells out Farkle's melds
    columns = {key: job.cast.label(value) for key, value in columns.items() if key not in varying}
    columns |= {"table_sizes": " ".join(map(str, job.games))} if len(job.games) > 1 else {}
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
    if exhaustive and rounds < job.rounds:
        return f"{command}  # this run was stopped after {rounds} of its {job.rounds} rounds"
    return command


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


def _combination(problem: RulesProblem, candidate: Candidate, evaluation: Evaluation) -> Combination:
    job = problem.job
    metrics = {each.name: each.reading(found) for each in job.ideal.metrics if (found := evaluation.read(each))}
    return Combination(
        settings={name: job.cast.label(value) for name, value in job.space.values(candidate).items()},
        score=problem.score(candidate, evaluation),
        metrics=metrics,
        off=[name for name, reading in metrics.items() if reading.met is False],
        degenerate=job.scorer.fault(*evaluation.tables),
        change=job.space.change(candidate),
        games=evaluation.main.games,
    )


def _fresh(problem: RulesProblem, candidates: list[Candidate], purpose: str, session: Session) -> list[Combination]:
    games = problem.job.settings.fresh_games
    assert games
    block = Block(purpose, 0, range(games + games % 2))
    task = "Measuring the winner again" if purpose == "verdict" else "Playing fresh games"
    evaluations = problem.evaluate(candidates, block, session.reporter(task))
    return [_combination(problem, *each) for each in zip(candidates, evaluations, strict=True)]


def balance(job: Job, session: Session) -> BalanceResult:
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

    ranked = sorted(zip(best, _fresh(problem, best, "fresh", session), strict=True), key=lambda each: -each[1].score)
    # The games that ranked the top flatter its first, so the verdict rests on others.
    champion = ranked[0][0]
    (winner,) = _fresh(problem, [champion], "verdict", session)
    effects = measure_effects(problem, champion, session.reporter("Changing one setting at a time"))
    game, match, command = job.game_of(champion), job.match(champion), found_by(job, run)
    top = [
        Ranked(**vars(entry), candidate=candidate, file=str(run.folder / TOP_FOLDER / f"rank-{rank:02}.yaml"))
        for rank, (candidate, entry) in enumerate(ranked, 1)
    ]
    lines, challenged = verdict(winner, top[0], hints(job, champion, effects, winner.off)), None
    if settings.challenge:
        challenged = challenge(job, match, command, session)
        lines = with_challenge(lines, winner, challenged)
    words = game.batch_words(run.folder / BEST_FILE, match.players, own_words(run.record))
    return BalanceResult(
        top=top,
        best=str(run.folder / BEST_FILE),
        winner=winner,
        balanced=winner.is_balanced,
        verdict="\n".join(lines),
        headline=lines[0],
        reasons=lines[1:],
        command=" ".join(["farkle", *map(shell_word, words)]),
        words=words,
        found_by=command,
        plots=[],
        game=job.game.name,
        rules=game.columns(),
        compiled=game.stated().compiled,
        players=[each.name for each in match.players],
        table_sizes=list(job.games) if len(job.games) > 1 else None,
        own={gene.name: job.cast.label(job.space.own_value(gene.name)) for gene in job.space.free.genes},
        own_pinned={name: job.cast.label(job.space.own_value(name)) for name in job.space.pinned},
        search=job.algorithm.name,
        objective=job.scorer.name,
        search_rounds=run.journal.generations,
        stopped_by="seconds" if search.ending == "seconds" else "rounds",
        measured=sum(len({tuple(genes) for genes, _, _ in each["population"]}) for each in run.journal.entries()),
        skipped=search.skipped,
        games=search.played,
        seed=settings.fixed_seed,
        challenge=challenged,
        effects=effects,
    )
