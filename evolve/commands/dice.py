"""`farkle dice`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.farkle.die import Die
from evolve.files import schema
from evolve.files.catalogue import Catalogue, shipped
from evolve.launch.command import Command
from evolve.output.terminal import heading, table
from evolve.runs.results import Result
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.dice import catalogue_with
from evolve.settings.recorded import Output


@dataclass(frozen=True, kw_only=True)
class Settings(Output):
    dice_file: str | None


class Job(NamedTuple):
    settings: Settings
    catalogue: Catalogue


@dataclass(frozen=True, kw_only=True)
class ListedDie(Result):
    id: str
    weights: list[int]
    joker: bool
    name: str
    chances: list[float]
    own: bool  # from the user's file
    disputed: bool


@dataclass(frozen=True, kw_only=True)
class Listing(Result):
    dice: list[ListedDie]
    credit: str


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, catalogue_with(settings.dice_file))


def _listed(die: Die) -> ListedDie:
    chances, is_own = [weight / sum(die.weights) for weight in die.weights], die not in shipped().dice
    is_disputed = die.id in shipped().disputed and not is_own
    return ListedDie(**schema.as_data(die), chances=chances, own=is_own, disputed=is_disputed)


def run(job: Job, session: Session) -> Listing:
    return Listing(dice=list(map(_listed, job.catalogue.dice)), credit=shipped().about)


def _row(die: ListedDie) -> list[str]:
    marks = "".join(mark for mark, holds in {"J": die.joker, "?": die.disputed, "+": die.own}.items() if holds)
    return [die.id, f"{die.name} {marks}".strip(), *(f"{100 * chance:.0f}" for chance in die.chances)]


def show(result: Listing) -> Iterator[Any]:
    yield heading(f"{len(result.dice)} dice, with the chance of each face in percent")
    yield table(["id", "name", *"123456"], map(_row, result.dice), left=2)
    own = " +: from your file." if any(die.own for die in result.dice) else ""
    yield f"J: its face 1 is a joker. ?: its weights are disputed.{own} format=json gives the weights."
    yield result.credit


COMMAND = Command(Settings, Listing, check, run, show)
