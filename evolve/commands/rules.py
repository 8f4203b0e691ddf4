"""`farkle rules`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from evolve.files import schema
from evolve.files.text import user_path
from evolve.files.write import refuse_to_replace, write_text
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.rules_text import meld_rows, rule_sentences, throw_counts
from evolve.output.terminal import heading, percent, table
from evolve.runs.results import Result, inline
from evolve.runs.session import Session
from evolve.settings.common import Config, Ruled
from evolve.settings.rules import rules_text


@dataclass(frozen=True, kw_only=True)
class Settings(Ruled):
    out: str | None
    overwrite: bool


class Job(NamedTuple):
    settings: Settings


@dataclass(frozen=True, kw_only=True)
class Meld(Result):
    meld: str
    points: str


@dataclass(frozen=True, kw_only=True)
class Chance(Result):
    dice: int
    throws: int
    of: int
    chance: float


@dataclass(frozen=True, kw_only=True)
class RulesInForce(Result):
    text: list[str]
    melds: list[Meld]
    farkles: list[Chance]
    instant_wins: list[Chance]
    path: Path | None = None
    game: StatedGame = inline()


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.out:
        refuse_to_replace(user_path(settings.out), settings.overwrite)
    return Job(settings)


def _chance(dice: int, count: int, ways: int) -> Chance:
    return Chance(dice=dice, throws=count, of=ways, chance=count / ways)


def run(job: Job, session: Session) -> RulesInForce:
    rules = job.settings.rules
    return RulesInForce(
        text=rule_sentences(rules),
        melds=[Meld(meld=name, points=points) for name, points in meld_rows(rules)],
        farkles=[_chance(dice, count, ways) for dice, count, _, ways in throw_counts(rules)],
        instant_wins=[_chance(dice, count, ways) for dice, _, count, ways in throw_counts(rules)],
        game=StatedGame.of_farkle(job.settings.setup),
    )


def save(job: Job, result: RulesInForce, session: Session) -> RulesInForce:
    if not job.settings.out:
        return result
    refuse_to_replace(path := user_path(job.settings.out), job.settings.overwrite)  # again, after a sweep's other jobs
    return replace(result, path=write_text(path, rules_text(job.settings.rules)).absolute())


def show(result: RulesInForce) -> Iterator[Any]:
    yield heading(result.game.line)
    yield from result.text
    yield table(["meld", "points"], ([each.meld, each.points] for each in result.melds), left=2)
    rows = ([each.dice, percent(each.chance), f"{each.throws} of {each.of}"] for each in result.farkles)
    yield table(["dice", "chance of a farkle", "throws"], rows)
    if wins := [each for each in result.instant_wins if each.throws]:
        rows = ([each.dice, f"{100 * each.chance:.3g}%", f"{each.throws} of {each.of}"] for each in wins)
        yield table(["dice", "chance to win at once", "throws"], rows)
    yield f"Saved as {result.path}" if result.path else "`farkle rules --cfg job` names the setting for each value."


COMMAND = Command(Settings, RulesInForce, check, run, show, save)
