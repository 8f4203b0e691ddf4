"""`farkle playtest`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Checked, Range
from evolve.analysis.playtest.result import Playtest, sheets
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.write import shell_path
from evolve.games.game import Game, stated_columns
from evolve.games.registry import FILE_GROUPS, GameSettings, game_of
from evolve.games.summary import stating
from evolve.games.testbed import testbed_of
from evolve.launch.command import Command
from evolve.output.terminal import estimate_fields, heading, table
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.pool import Member, read_members, stored_members
from evolve.settings.recorded import Recorded

_MOST_BOTS = 20
_LISTS = ("levels", "rungs", "moments", "moves")  # each is a CSV


@dataclass(frozen=True)
class Budget(Checked):
    seconds: Annotated[float, Range(0.1, 10**6)]


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings, Recorded):
    ladder: tuple[Any, ...]
    budget: Budget
    exact: bool


class Job(NamedTuple):
    settings: Settings
    title: str
    game: Game
    bots: list[Player[Any]]


def _bots(settings: Settings, game: Game) -> list[Player[Any]]:
    testbed = testbed_of(game)
    members = read_members([(item, None) for item in settings.ladder or testbed.ladder()], "ladder", game)
    if any(each.weight != 1 for each in members):
        raise UserError("ladder: a weight has no meaning here. Leave it out.")
    if len(members) > _MOST_BOTS:
        raise UserError(f"ladder: {len(members)} bots are too many. Name at most {_MOST_BOTS}, as in ladder=[a,b,c].")
    bots = [each.player for each in members]
    if testbed.random:
        lowest = game.player(testbed.random, "ladder")
        if any(each.name == lowest.name and each.persona != lowest.persona for each in bots):
            raise UserError(f"ladder: {lowest.name} is the name of its lowest bot. Give yours a label.")
        bots = [lowest, *(each for each in bots if each.name != lowest.name)]
    return bots


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    settings = replace(settings, **settings.shared_dice("a playtest"))
    game = game_of(settings)
    game.check(bots := _bots(settings, game))
    stored: Config = game.stored() | {"ladder": stored_members(list(map(Member, bots)), game.stored_player)}
    return Job(replace(settings, **stored), game.title, game, bots)


def run(job: Job, session: Session) -> Playtest:
    from evolve.analysis.playtest.measuring import Playtester

    settings, _, game, bots = job
    session.note(*game.origin_notes(bots))
    workers = session.workers(settings)
    return Playtester(
        testbed_of(game), bots, settings.fixed_seed, settings.budget.seconds, settings.exact, workers, session
    ).result()


def save(job: Job, result: Playtest, session: Session) -> Playtest:
    from evolve.report import write_report

    run, last, data = session.run, stated_columns(job.game, result.seed), result.as_json()
    figures = (estimate_fields(name, each) for name, each in result.figures.items())
    run.record.metrics = {name: value for each in figures for name, value in each.items()}
    run.write_csv("summary.csv", [stating(run.record.metrics, last)])
    for name in filter(data.get, _LISTS):
        run.write_csv(f"{name}.csv", (stating(row, last) for row in data[name]))
    run.write_table("findings", [{"finding": each} for each in result.findings])
    with session.drawing():
        finished = replace(run.record, status="finished", result=data)
        return replace(result, report=write_report([finished], job.title, run.folder / "report", job.settings, session))
    return result  # the report failed, and a note says why


def show(result: Playtest) -> Iterator[Any]:
    yield heading(f"Playtest of {result.name}, seed {result.seed}")
    yield result.game.line + "\n"
    for place, finding in enumerate(result.findings):
        yield heading(f"! {finding}") if place < len(result.flaws) else f"- {finding}"
    yield "In brackets are 95% intervals, and a share without one is exact.\n"
    for caption, columns, rows, stub in sheets(result):
        yield heading(caption)
        yield table(columns, rows, stub)
    if watched := result.watched:
        yield f"Drama and choices are from {watched.watched_games:,} games of {result.levels[-1].name}."
    yield f"Report: {shell_path(result.report)}" if result.report else f"Files: {shell_path(result.output_dir)}"


COMMAND = Command(Settings, Playtest, check, run, show, save, file_groups=FILE_GROUPS)
