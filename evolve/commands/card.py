"""`farkle card`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from engine.errors import SettingError
from engine.farkle.personas.answer import Answer
from evolve.analysis.sheet import Paper, Sheet
from evolve.analysis.strategy_card import strategy_card, strongest_card
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.text import user_path
from evolve.files.write import refuse_to_replace, replacing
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
    out: str | None
    paper: Paper
    overwrite: bool


class Job(NamedTuple):
    settings: Settings
    players: list[Player]  # the one that was named, or else all to choose from


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.out:
        if user_path(settings.out).suffix.lower() != ".pdf":
            raise SettingError("out", f"a card is written as a PDF, so {settings.out} must end in .pdf")
        refuse_to_replace(user_path(settings.out), settings.overwrite)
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


def save(job: Job, result: Sheet, session: Session) -> Sheet:
    if not job.settings.out:
        return result
    from evolve.analysis.sheet_pdf import missing_letters, sheet_pdf

    refuse_to_replace(path := user_path(job.settings.out), job.settings.overwrite)  # again, after a sweep's other jobs
    with replacing(path) as temporary:
        temporary.write_bytes(sheet_pdf(result, job.settings.paper))
    if missing := missing_letters(result):
        session.note(f"The card's font lacks these letters, so the PDF has boxes in their place: {missing}")
    return replace(result, path=path.absolute())


def show(result: Sheet) -> Iterator[Any]:
    yield heading(result.title)
    yield f"{result.rules_in_words}\n\n{result.description}\n\n{result.strength}\n"
    yield from (f"{number}. {step}" for number, step in enumerate(result.instructions, 1))
    for chart in chain(*result.sides()):
        yield heading(f"\n{chart.title}")
        for first in range(1, len(chart.columns), _MOST_COLUMNS):
            part = [[row[0], *row[first : first + _MOST_COLUMNS]] for row in (chart.columns, *chart.rows)]
            yield table(part[0], part[1:])
    yield f"\nSaved as {result.path}" if result.path else "\nAdd out=card.pdf for a card to print."


COMMAND = Command(Settings, Sheet, check, run, show, save)
