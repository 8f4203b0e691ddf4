"""`farkle grade`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.farkle.exact.solve import check_solvable
from engine.limits import Range
from evolve.analysis.grade import Grade, grade, show_grade
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import heading
from evolve.runs.results import Result, inline
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.pool import Member, PoolSettings, read_pool
from evolve.settings.recorded import Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    persona: Any
    pool: PoolSettings
    habits: Annotated[int, Range(0, 100)]


class Job(NamedTuple):
    settings: Settings
    player: Player
    pool: tuple[Member, ...]


@dataclass(frozen=True, kw_only=True)
class Graded(Result):
    persona: str
    grade: Grade = inline()
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    roster = Roster(settings)
    player, pool = roster.player(settings.persona, "persona"), read_pool(settings.pool, roster)
    check_solvable(settings.rules, player.persona.dice, settings.dice_of("p2_dice"))
    check_playable([player, *(each.player for each in pool)], settings.rules, exact=True)
    return Job(settings, player, pool)


def run(job: Job, session: Session) -> Graded:
    settings, player, pool = job
    session.note(*origin_notes([player, *(each.player for each in pool)], settings.setup))
    solutions, other_dice = Solutions(settings.root, session.watcher), settings.dice_of("p2_dice")
    graded = grade(player, pool, settings.setup, solutions, settings.habits, other_dice)
    stated = StatedGame.of_farkle(settings.setup, player.persona.dice, other_dice)
    return Graded(persona=player.name, grade=graded, game=stated)


def show(result: Graded) -> Iterator[Any]:
    yield heading(f"The exact grade of {result.persona}, over both seats")
    yield result.game.line
    yield from show_grade(result.grade)


COMMAND = Command(Settings, Graded, check, run, show)
