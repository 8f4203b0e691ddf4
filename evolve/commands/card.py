"""`farkle card`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from engine.farkle.personas.answer import Answer
from evolve.analysis.sheet import Sheet
from evolve.analysis.strategy_card import strategy_card, strongest_card
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import against_dice, anew_notes
from evolve.games.farkle.solutions import Solutions
from evolve.launch.command import Command
from evolve.output.terminal import heading, table
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.recorded import Store

_MOST_COLUMNS = 10  # beside the first, so that a chart fits a terminal of 80 characters


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    persona: Any


class Job(NamedTuple):
    settings: Settings
    players: list[Player]  # the one that was named, or else all to choose from


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    roster = Roster(settings)
    if settings.persona is None:
        return Job(settings, [settings.with_dice(each, "p1_dice") for each in roster.named.values()])
    players = [roster.player(settings.persona, "persona")]
    check_playable(players, settings.rules, exact=False)
    return Job(settings, players)


def run(job: Job, session: Session) -> Sheet:
    settings, player, setup = job.settings, job.players[0], job.settings.setup
    solutions, other_dice = Solutions(settings.root, session.watcher), settings.dice_of("p2_dice")
    if settings.persona is None:
        sheet = strongest_card(job.players, setup, solutions, other_dice)
        session.note(f"{sheet.name} has the strongest card that was tried for these rules. persona= gives another.")
        return sheet
    session.note(*origin_notes([player], setup))
    if isinstance(player.persona, Answer):
        answer = against_dice(player.persona, settings.given_dice.get("p2_dice"))
        session.note(*anew_notes(player, answer))
        player = replace(player, persona=answer)
    return strategy_card(player, setup, solutions, other_dice)


def show(result: Sheet) -> Iterator[Any]:
    yield heading(f"How to play like {result.name}")
    yield f"{result.rules_in_words}\n\n{result.description}\n\n{result.strength}\n"
    yield from (f"{number}. {step}" for number, step in enumerate(result.instructions, 1))
    for chart in chain(*result.sides()):
        yield heading(f"\n{chart.title}")
        for first in range(1, len(chart.columns), _MOST_COLUMNS):
            part = [[row[0], *row[first : first + _MOST_COLUMNS]] for row in (chart.columns, *chart.rows)]
            yield table(part[0], part[1:])


COMMAND = Command(Settings, Sheet, check, run, show)
