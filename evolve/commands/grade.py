"""`farkle grade`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.farkle.exact.solve import check_solvable
from engine.limits import Range
from evolve.analysis.grade import Grade, grade, grade_bot, show_grade
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Game, Solvable, check_players, solvable
from evolve.games.registry import FILE_GROUPS, GameSettings, game_of, game_options, plays_farkle, pool_of
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import heading
from evolve.runs.results import Result, inline
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.pool import Member, PoolSettings


@dataclass(frozen=True, kw_only=True)
class Settings(GameSettings):
    persona: Any
    pool: PoolSettings
    habits: Annotated[int, Range(0, 100)]


class Job(NamedTuple):
    settings: Settings
    game: Game
    player: Player[Any]
    pool: tuple[Member, ...]


@dataclass(frozen=True, kw_only=True)
class Graded(Result):
    persona: str
    grade: Grade = inline()
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    game, is_farkle = game_of(settings), plays_farkle(config)
    if not is_farkle:
        solvable(game, "grade")
    if settings.persona == "custom" and "custom" not in game.named:
        raise UserError(f"persona: name a bot of {game.title}, as in persona=champion.yaml or persona=random")
    player, pool = game.player(settings.persona, "persona"), pool_of(settings.pool, game, exact=True)
    if is_farkle:
        check_solvable(settings.rules, player.persona.dice, settings.dice_of("p2_dice"))
    check_players(game, [player, *(each.player for each in pool)], "grade")
    return Job(settings, game, player, pool)


def run(job: Job, session: Session) -> Graded:
    settings, game, player, pool = job
    session.note(*game.origin_notes([player, *(each.player for each in pool)]))
    if isinstance(game, Solvable):
        return Graded(persona=player.name, grade=grade_bot(game, player, pool, session.watcher), game=game.stated())
    solutions, other_dice = Solutions(settings.root, session.watcher), settings.dice_of("p2_dice")
    graded = grade(player, pool, settings.setup, solutions, settings.habits, other_dice)
    stated = StatedGame.of_farkle(settings.setup, player.persona.dice, other_dice)
    return Graded(persona=player.name, grade=graded, game=stated)


def show(result: Graded) -> Iterator[Any]:
    yield heading(f"The exact grade of {result.persona}, over both seats")
    yield result.game.line
    yield from show_grade(result.grade)


COMMAND = Command(Settings, Graded, check, run, show, implied_options=game_options, file_groups=FILE_GROUPS)
