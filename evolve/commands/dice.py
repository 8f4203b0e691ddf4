"""`farkle dice`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from evolve.files import schema
from evolve.files.catalogue import Catalogue, shipped
from evolve.launch.command import Command
from evolve.output.terminal import heading, table
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.settings.common import Config, Output
from evolve.settings.dice import catalogue_with


@dataclass(frozen=True, kw_only=True)
class Settings(Output):
    dice_file: str | None


class Job(NamedTuple):
    settings: Settings
    catalogue: Catalogue


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    return Job(settings, catalogue_with(settings.dice_file))


def run(job: Job, session: Session) -> Fields:
    dice = [
        schema.as_data(die)
        | {"chances": [weight / sum(die.weights) for weight in die.weights], "own": die not in shipped().dice}
        | {"disputed": die.id in shipped().disputed and die in shipped().dice}
        for die in job.catalogue.dice
    ]
    return {"dice": dice, "credit": shipped().about}


def _row(die: Fields) -> list[str]:
    marks = "J" * die["joker"] + "?" * die["disputed"] + "+" * die["own"]
    return [die["id"], f"{die['name']} {marks}".strip(), *(f"{100 * chance:.0f}" for chance in die["chances"])]


def show(result: Fields) -> Iterator[Any]:
    yield heading(f"{len(result['dice'])} dice, with the chance of each face in percent")
    yield table(["id", "name", *"123456"], map(_row, result["dice"]), left=2)
    own = " +: from your file." * any(die["own"] for die in result["dice"])
    yield f"J: its face 1 is a joker. ?: its weights are disputed.{own} format=json gives the weights."
    yield result["credit"]


COMMAND = Command(Settings, Fields, check, run, show)
