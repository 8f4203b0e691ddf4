"""`farkle export`"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from engine.errors import UserError
from engine.limits import Range
from evolve.evolution.exporting import Evolved, evolved, front_of, mix_of
from evolve.evolution.self_play import MIX_FILE
from evolve.files import schema
from evolve.files.names import set_words
from evolve.files.text import exists, user_path
from evolve.files.write import refuse_to_replace, shell_word, short_path, write_text
from evolve.games.registry import plays_farkle
from evolve.games.stated import StatedGame
from evolve.games.words import batch_words, game_words
from evolve.launch.command import Command
from evolve.output.terminal import table
from evolve.runs.catalog import Catalog
from evolve.runs.mirror import log, register
from evolve.runs.places import with_store_of
from evolve.runs.record import Record
from evolve.runs.results import Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.overrides import swept_slug
from evolve.settings.recorded import Store


@dataclass(frozen=True, kw_only=True)
class Settings(Store):
    run: str | None
    sweep: str | None
    generation: Annotated[int, Range(1, 10**9)] | None
    rank: Annotated[int, Range(1, 100)]
    out: str | None
    overwrite: bool
    register: str | None


@dataclass(frozen=True, kw_only=True)
class ExportedFile(Result):
    path: Path
    run_id: str
    model: str | None = optional()
    description: str
    dice: list[str] | None = optional()
    stated: StatedGame = inline()


@dataclass(frozen=True, kw_only=True)
class ExportResult(Result):
    path: Path
    files: list[ExportedFile]
    mixes: list[Path]  # the pool files of self-play
    next: list[str]  # commands that play them
    model: str | None = optional()  # of the last file


class Job(NamedTuple):
    settings: Settings
    path: Path
    files: dict[Path, Evolved]
    left_out: list[str]
    catalog: Catalog


def _front(settings: Settings, catalog: Catalog, record: Record) -> dict[str, Evolved]:
    return {} if settings.generation else front_of(catalog, record)


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _sweep_files(settings: Settings, catalog: Catalog, name: str) -> Job:
    sweep = catalog.find("sweep", name, "sweep", "evolve")
    folder = user_path(settings.out) if settings.out else settings.root / "champions" / sweep.id[:8]
    if not folder.is_dir() if exists(folder) else _is_yaml(folder):
        raise UserError(f"out: {folder} is a file, but a sweep's champions need a folder")
    job, taken = Job(settings, folder, {}, [], catalog), set[str]()
    for number, record in enumerate(catalog.jobs_of(sweep), 1):
        slug = swept_slug(record.swept) if record.swept else "champion"
        slug += f"_job-{number}" if slug.casefold() in taken else ""
        taken.add(slug.casefold())
        try:
            champion = {f"{slug}.yaml": evolved(catalog, record, settings.generation, settings.rank)}
            front = {f"{slug}_{name}": each for name, each in _front(settings, catalog, record).items()}
            job.files.update({folder / name: each for name, each in (front or champion).items()})
        except UserError as error:
            job.left_out.append(str(error))
    if not job.files:
        raise UserError(
            job.left_out[0] if job.left_out else f"sweep: the folders of the jobs of {sweep.folder} are gone"
        )
    return job


def check(config: Config) -> Job:
    settings = schema.read(Settings, config)
    if settings.run and settings.sweep:
        raise UserError("Give run= or sweep=, not both")
    if settings.rank > 1 and not settings.generation:
        raise UserError("rank needs generation=, since a run has one champion")
    if settings.register is not None and not re.fullmatch(r"\w[\w. -]{0,200}", settings.register):
        raise UserError(f"register: {settings.register!r} is no name for a model; use letters, digits, - and _")
    catalog = Catalog(settings)
    if settings.sweep:
        return _sweep_files(settings, catalog, settings.sweep)
    record = catalog.find("run", settings.run or "latest", "run", "evolve")
    name = record.id[:8] + (f"_generation-{settings.generation}_rank-{settings.rank}" if settings.generation else "")
    path = user_path(settings.out) if settings.out else settings.root / "champions"
    is_one_job = record.sweep_id and record.swept and settings.run in (None, "latest")
    rest = [f"the other jobs of its sweep, which need sweep={str(record.sweep_id)[:8]}"] if is_one_job else []
    if (front := _front(settings, catalog, record)) and not _is_yaml(path):
        folder = path if settings.out else path / name
        return Job(settings, folder, {folder / file: each for file, each in front.items()}, rest, catalog)
    rest += [f"the other {len(front) - 1} members of the front, which need a folder as out="] if len(front) > 1 else []
    if not settings.out or settings.out.endswith(("/", "\\")) or (exists(path) and path.is_dir()):
        path /= f"{name}.yaml"
    return Job(settings, path, {path: evolved(catalog, record, settings.generation, settings.rank)}, rest, catalog)


def _register(evolved: Evolved, name: str, job: Job) -> str:
    record, settings = evolved.record, job.settings
    if job.catalog.is_fetched(record):
        return register(record, settings, evolved.file, name)
    log(record, store := with_store_of(record, settings))  # it may never have been logged, or not to its end
    return register(record, store, evolved.file, name)


def _next_steps(job: Job) -> list[str]:
    path, first = next(iter(job.files.items()))
    # The champions of a sweep over Farkle's rules meet under the default ones.
    is_shared = len({each.record.id for each in job.files.values()}) == 1 or not plays_farkle(first.record.settings)
    pool = shell_word(f"pool.add=[{short_path(job.path.absolute())}]")
    game = game_words(first.record) if is_shared else []
    steps = [batch_words(first.record, short_path(path.absolute())), ["tournament", pool, *game]]
    is_table = first.record.settings["rules"]["players"] > 2
    return [" ".join(["farkle", *words]) for words in steps[: 1 if is_table else 2]]


def run(job: Job, session: Session) -> ExportResult:
    mixes = {
        path.with_name(f"{path.stem}_mix") / file: text
        for path, each in job.files.items()
        for file, text in mix_of(job.catalog, each).items()
    }
    for path in (*job.files, *mixes):
        refuse_to_replace(path, job.settings.overwrite)
    written = [write_text(path, text).absolute() for path, text in mixes.items()]
    session.note(*(f"Left out: {each}" for each in job.left_out))
    files = []
    for path, each in job.files.items():
        write_text(path, each.text)
        if each.record.status != "finished" and not job.settings.generation:
            session.note(
                f"{each.record.name} was resumed for longer, and is {each.record.status}. This is its earlier champion."
            )
        files.append(
            ExportedFile(
                path=path.absolute(),
                run_id=each.record.id,
                model=_register(each, job.settings.register, job) if job.settings.register else None,
                description=each.description,
                dice=each.dice or None,
                stated=each.stated(),
            )
        )
    pools = [path for path in written if path.name == MIX_FILE]
    return ExportResult(
        path=job.path.absolute(), files=files, mixes=pools, next=_next_steps(job), model=files[-1].model
    )


def show(result: ExportResult) -> Iterator[Any]:
    yield table(["file", "how it plays"], ([short_path(each.path), each.description] for each in result.files), left=2)
    yield from (f"{short_path(each.path)} throws {set_words(each.dice)}." for each in result.files if each.dice)
    yield from (f"Registered as {each.model}" for each in result.files if each.model)
    yield from (f"Its mix, for pool=: {short_path(each)}" for each in result.mixes)
    yield "\n  ".join(["Next:", *result.next])


COMMAND = Command(Settings, ExportResult, check, run, show)
