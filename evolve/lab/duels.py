"""The card duel as the lab asks for it: its players, and one told game."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.duel.settings import DuelSettings
from engine.errors import UserError
from evolve.balance.result import BalanceResult
from evolve.commands import duel
from evolve.evolution.champion import CHAMPION_FILE
from evolve.files.persona_file import Player
from evolve.games.card_files import duel_settings
from evolve.games.duel.game import CardDuel
from evolve.games.game import typed
from evolve.lab.archive import Archive, Source
from evolve.lab.lines import Line, path_word
from evolve.lab.running import jobs_of, run_job
from evolve.runs.record import Record
from evolve.runs.session import Watcher

Event = Mapping[str, Any]


class Bot(NamedTuple):
    word: str  # on a command line
    label: str


NORMIE = Bot("normie", "normie")


class DuelChoice(NamedTuple):
    game: str
    white: Bot = NORMIE
    black: Bot = NORMIE
    deck: str | None = None

    def line(self, **settings: Any) -> Line:
        named = {"game": self.game, "deck": self.deck, "white": self.white.word, "black": self.black.word}
        return Line.of("duel", named | settings)


def is_plain_duel(game: Path) -> bool:
    """Whether a settings file is of the card duel, with no class of the designer's own."""
    try:
        return bool(duel_settings(game))
    except UserError:
        return False


def stored_bot(reference: str) -> Bot:
    """A built-in or an evolved bot, from the text that stands for it in a stored job."""
    return bot_of(CardDuel(duel_settings("alpha")).player(reference, "bot"))  # which names bots, whatever the rules


def bot_of(player: Player[Any]) -> Bot:
    return Bot(typed(player), player.name)


def evolved_bots(archive: Archive, source: Source) -> list[Bot]:
    """List the card duel's champions of `evolve` and the challengers that `balance` kept, newest first."""
    catalog, bots = archive.catalog(source), []
    for record in catalog.records:
        if not record.result or "variant" not in (record.settings.get("game") or ()):
            continue
        files = [CHAMPION_FILE] if record.command == "evolve" else []
        if record.command == "balance" and (challenge := BalanceResult.from_json(record.result).challenge):
            files = [each.run_file for each in (*challenge.first, *challenge.second) if each.run_file and each.weight]
        bots += [run_bot(record, path) for file in files if (path := catalog.file(record, file)).exists()]
    return list(dict.fromkeys(bots))  # a challenger may play in both seats


def run_bot(record: Record, file: Path) -> Bot:
    return Bot(path_word(file), f"{file.stem} ({(record.result or {})['game']}, {record.id[:8]})")


class Told(NamedTuple):
    events: Sequence[Event]
    rules: str
    evolved: dict[int, str]  # by seat, how an evolved bot plays under these rules
    notes: list[list[str]]  # by seat, if a bot evolved for other rules


@lru_cache(64)
def _description(settings: DuelSettings, player: Player[Any]) -> str:
    return CardDuel(settings).describe(player)


def tell(outputs: Path, line: Line, watcher: Watcher) -> Told:
    (job,) = jobs_of(outputs, line, watcher)
    result, game, players = run_job(duel.run, job, watcher).result, job.game, job.match.players
    return Told(
        result.events or [],
        result.game.line,
        {at: _description(game.settings, each) for at, each in enumerate(players) if game.genes_of(each)},
        [game.origin_notes([each]) for each in players],
    )
