"""A sweep or a single run of `evolve` as the lab sees it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.rules import Rules
from evolve.evolution.champion import CHAMPION_FILE
from evolve.evolution.exporting import Evolved, evolved, front_of, mix_of
from evolve.evolution.results import EvolveResult, SelfPlayResult
from evolve.evolution.self_play import MIX_FILE
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.files.yaml_data import parse
from evolve.games.bots import BotGame
from evolve.games.game import Game, is_exact
from evolve.games.registry import plays_farkle, stored_game
from evolve.games.words import GAME_FILE
from evolve.lab.archive import Archive, Source
from evolve.lab.duels import NORMIE, Bot, is_plain_duel, stored_bot
from evolve.lab.lines import path_word
from evolve.lab.reproduce import dice_words, limit_words
from evolve.lab.running import needs_solving
from evolve.lab.settings import shipped_personas
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.session import Watcher
from evolve.settings.dice import WithDice, holding
from evolve.settings.overrides import override, swept_slug
from evolve.settings.rules import rules_words

_RESUMABLE = {"waiting": "has not begun", "interrupted": "was interrupted", "failed": "failed"}
_USES_CODE = "This run uses a Python class, and the lab runs no code that a run's folder names."


class Strategy(NamedTuple):
    """A champion, or a member of a front."""

    name: str
    evolved: Evolved

    @property
    def word(self) -> str:
        return path_word(self.evolved.record.folder / self.evolved.file)


class Conditions(NamedTuple):
    """The settings that choose a run's game and its pool on a command line."""

    game: tuple[str, ...]
    pool: tuple[str, ...]


@dataclass
class Evolution:
    """One evolution. Without a champion, `problem` says why. Without `conditions`, it says why it cannot be played."""

    name: str
    record: Record
    problem: str = ""
    can_resume: bool = False
    champion: Strategy | None = None
    front: list[Strategy] = field(default_factory=list)
    conditions: Conditions | None = None
    dice: dict[str, DiceSet] = field(default_factory=dict)  # the sets that it was given, by their settings
    built_in: list[str] = field(default_factory=list)  # the game's usual players
    is_exact: bool = False  # what the commands choose by themselves
    solves: bool = False  # whether playing its champion or its pool needs the game solved
    duel: tuple[str, Bot] | None = None  # of a card bot: its game and its first opponent

    @cached_property
    def result(self) -> EvolveResult:
        """Only one with a champion has it."""
        return EvolveResult.from_json(self.record.result or {})

    @property
    def rules(self) -> Rules:
        return schema.read(Rules, self.record.settings["rules"])

    @property
    def is_farkle(self) -> bool:
        return plays_farkle(self.record.settings)


def _member(game: Game, player: Player[Any], weight: float) -> Any:
    """Write a member of a stored pool for a command line: a built-in by its name, and any other in full."""
    written: Any = {key: value for key, value in game.stored_player(player).items() if key != "origin"}
    if isinstance(game, BotGame):
        written = game.reference(player)
    elif shipped_personas().get(player.name) == player.persona:
        written = player.name
    more: dict[str, Any] = {"weight": weight} if weight != 1 else {}
    more |= {"label": player.name} if isinstance(written, str) and written != player.name else {}
    return {"player": written, **more} if more else written


def _add_conditions(job: Evolution, catalog: Catalog, champion: Evolved) -> None:
    record = job.record
    try:
        game = stored_game(record, catalog.settings.root)
    except UserError:
        job.problem = _USES_CODE
        return
    pool = [(game.player(each["player"], "pool"), each["weight"]) for each in record.settings["pool"]["members"]]
    job.built_in = [each.name for each in game.usual_pool()]
    job.is_exact = is_exact(game, "auto", None, (each for each, _ in pool))
    if job.is_farkle:
        job.solves = needs_solving([champion.in_farkle()[0], *(each for each, _ in pool)])
        # Without a word on the rules, a champion's file would bring its own.
        words = (rules_words(record.settings) or ["rules=default"]) + limit_words(record.settings["turn_limit"])
        if (theirs := job.dice.get("p2_dice")) is not None:
            words += dice_words(job.rules, None, theirs)
            pool = [(holding(each, ()), weight) for each, weight in pool]
    else:
        words = [f"game={path_word(file := catalog.file(record, GAME_FILE))}"]
        if is_plain_duel(file):
            job.duel = path_word(file), stored_bot(game.reference(pool[0][0])) if pool else NORMIE
    members = [_member(game, *each) for each in pool]
    own = [] if members == job.built_in else [override("pool.members", members)]
    if isinstance(job.result, SelfPlayResult):
        mix_of(catalog, champion)  # which fetches its files, if only the store has them
        own = [f"pool={path_word(record.folder / MIX_FILE)}"]
    job.conditions = Conditions(tuple(words), tuple(own))


def _job(catalog: Catalog, record: Record, name: str) -> Evolution:
    status = "interrupted" if record.is_abandoned() else record.status
    job = Evolution(name, record, can_resume=status in _RESUMABLE and not catalog.is_fetched(record))
    state = _RESUMABLE.get(status, "is running") + (f" ({record.error})" if record.error else "")
    if status == "damaged":
        job.problem = str(record.error) if record.folder.exists() else "This run's folder has gone."
        return job
    if not record.result:
        job.problem = f"This run {state}, and has no champion yet."
        return job
    try:
        if not (file := catalog.file(record, CHAMPION_FILE)).exists():
            raise UserError(f"The champion's file {path_word(file)} has gone.")
        champion = evolved(catalog, record)
        if status == "finished":
            job.front = [Strategy(Path(file).stem, each) for file, each in front_of(catalog, record).items()]
        elif int(parse(champion.text, champion.file)["origin"]["generations"]) != job.result.generations:
            raise UserError(f"This run was resumed and {state}. Its new champion has not been measured in full.")
        else:
            job.problem = f"This run was resumed and {state}. This is its champion from before."
        if job.is_farkle:
            job.dice = schema.read(WithDice, schema.take(record.settings, schema.field_names(WithDice))[0]).given_dice
        _add_conditions(job, catalog, champion)
        job.champion = Strategy(name, champion)
    except UserError as error:
        job.problem, job.front, job.conditions = str(error), [], None
    return job


def _job_records(catalog: Catalog, top: Record) -> Iterator[Record]:
    """Yield a sweep's jobs. The store stands in for one whose folder has gone."""
    stored = [each for each in catalog.records if each.sweep_id == top.id and catalog.is_fetched(each)]
    for record in catalog.jobs_of(top):
        is_gone = record.status == "damaged" and not record.folder.exists()
        copies = (each for each in stored if record.folder.name.partition("_")[2] == swept_slug(each.swept))
        yield next(copies, record) if is_gone else record


class Evolutions:
    """The jobs of a sweep, or a single run."""

    def __init__(self, catalog: Catalog, top: Record, watcher: Watcher) -> None:
        self.top, self.jobs, records = top, list[Evolution](), list(_job_records(catalog, top))
        for number, record in enumerate(records):
            watcher.progress("Reading the champions", number / len(records))
            name = swept_slug(record.swept) if record.swept else record.folder.name if top.jobs else "champion"
            is_taken = any(each.name.casefold() == name.casefold() for each in self.jobs)
            self.jobs.append(_job(catalog, record, f"{name}_job-{number + 1}" if is_taken else name))
        self.records = records
        # A resumed job changes it.
        self.version = tuple((each.record.id, each.record.ended) for each in self.jobs if each.champion)


def find_studies(archive: Archive, source: Source) -> tuple[Catalog, list[Record]]:
    """List the sweeps of `evolve` and its runs that belong to none, newest first."""
    catalog = archive.catalog(source)
    ids = {each.id for each in catalog.records}
    tops = (each for each in catalog.records if each.command == "evolve" and each.sweep_id not in ids)
    return catalog, [each for each in tops if each.status != "damaged"]
