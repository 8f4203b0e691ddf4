"""`farkle card`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.output.rules_text import strategy_card
from evolve.output.terminal import heading, table
from evolve.runs.session import Result, Session
from evolve.settings.common import Config, Farkle, Store
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.rules import setup_fields, setup_line


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    persona: Any


class Job(NamedTuple):
    settings: Settings
    player: Player


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    player = Roster(settings).player(settings.persona, "persona")
    check_playable([player], settings.rules, exact=False)
    return Job(settings, player)


def run(job: Job, session: Session) -> Result:
    session.note(*origin_notes([job.player], job.settings.setup))
    return strategy_card(job.player, job.settings.setup) | setup_fields(job.settings.setup)


def show(result: Result) -> Iterator[Any]:
    yield heading(f"How to play like {result['name']}")
    yield f"{setup_line(result)}\n\n{result['description']}\n"
    yield from (f"{number}. {step}" for number, step in enumerate(result["instructions"], 1))
    for chart in result["charts"]:
        yield heading(f"\n{chart['title']}")
        yield table(chart["columns"], chart["rows"])
