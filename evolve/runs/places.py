"""Where runs lie: making their folders, and finding folders and stores again after a study was moved or copied."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PureWindowsPath

from engine.errors import UserError
from evolve.files.text import exists
from evolve.files.write import time_stamp, write_json
from evolve.runs.record import LOCK_FILE, RUN_FILE, SWEEP_FILE, Record, derived_id, read_versioned
from evolve.runtime.uris import database_file, named_file, sqlite_uri
from evolve.settings.recorded import Store

# Stands in for a run whose folder the user chose. In version 1 its path was always absolute.
LINK_FILE, LINK_VERSION = "link.json", 2
FETCHED = "fetched"
_SIGNS_OF_A_RUN = (RUN_FILE, SWEEP_FILE, LOCK_FILE, "history.jsonl")


def write_link(folder: Path, listed_in: Path) -> None:
    """List a folder that the user chose. Within the study the link is relative, so that both can move together."""
    link, study = listed_in.absolute() / time_stamp(), Path.cwd()
    is_inside = folder.is_relative_to(study) and link.is_relative_to(study)
    place = Path(os.path.relpath(folder, link)) if is_inside else folder
    write_json(link / LINK_FILE, {"version": LINK_VERSION, "folder": place.as_posix()})


@contextlib.contextmanager
def new_folder(folder: Path, listed_in: Path | None = None) -> Iterator[Path]:
    """Yield a folder to fill, which then becomes `folder` at once. If the user chose that, it is listed by a link."""
    if exists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is not empty. Choose another folder, or continue a run in it with resume=.")
    draft = folder if folder.exists() else folder.with_name(f".{time_stamp()}.tmp")
    try:
        draft.mkdir(parents=True, exist_ok=True)
    except (NotADirectoryError, FileExistsError):
        raise UserError(f"outputs: {folder.parent} is not a folder") from None
    try:
        yield draft
        if listed_in:
            write_link(folder, listed_in)
        draft.replace(folder)
    finally:
        if draft != folder:
            shutil.rmtree(draft, ignore_errors=True)


def _is_stamp(name: str) -> bool:
    return bool(re.fullmatch(r"\d{4}(-\d\d){2}_\d\d(-\d\d){2}_\d{6}", name))


def _created(folder: Path) -> str:
    """When a run was launched, by its folder's name or else by its files."""
    with contextlib.suppress(ValueError):
        return datetime.strptime(folder.name[:26], "%Y-%m-%d_%H-%M-%S_%f").astimezone().isoformat()
    return datetime.fromtimestamp(folder.stat().st_mtime).astimezone().isoformat()


def _is_from(folder: Path, link: Path) -> bool:
    """Whether a folder holds the run that a link was made for. Their clocks may be of different time zones."""
    with contextlib.suppress(UserError, ValueError):
        made = datetime.fromisoformat(Record.read(folder).created).replace(tzinfo=None)
        return abs(made - datetime.fromisoformat(_created(link)).replace(tzinfo=None)).total_seconds() < 600
    return False


def _linked(link: Path, root: Path) -> Path:
    data = read_versioned(link / LINK_FILE, LINK_VERSION, "link to a run")
    if not isinstance(written := data.get("folder"), str):
        raise UserError(f"{link / LINK_FILE}: this link to a run names no folder.")
    if not PureWindowsPath(written).anchor:
        return Path(os.path.normpath(link / written))
    # The study may have moved: look for the end of the path beside the outputs, as near to them as it can be.
    parts = PureWindowsPath(written).parts[1:]
    moved = (above.joinpath(*parts[at:]) for above in root.parents for at in range(len(parts)))
    return next((each for each in moved if _is_from(each, link)), Path(written))


def _holds_a_run(folder: Path) -> bool:
    return any((folder / name).exists() for name in _SIGNS_OF_A_RUN)


def top_records(root: Path) -> list[Record]:
    """The runs and sweeps of an output folder, originals before their copies. One that cannot be read is damaged."""
    found: dict[Path, Record] = {}
    for place in sorted(root.absolute().glob("*/[!.]*/"), key=lambda at: (not _is_stamp(at.name), len(at.name), at)):
        command, created = place.parent.name, _created(place)
        try:
            folder = _linked(place, root.absolute()) if (place / LINK_FILE).exists() else place
            if folder != place and not _holds_a_run(folder):
                raise UserError(f"The run in {folder} was moved or deleted.")
        except UserError as error:
            problem = f"{error} Name it by the folder that holds it now, or delete {place}."
            found[place] = Record(place, command, place.name, derived_id(place), "damaged", created, error=problem)
            continue
        if command != FETCHED and _holds_a_run(folder):
            found[folder.resolve()] = Record.read_or_damaged(folder, command, created)
    return list(found.values())


def is_stray(top: Record, settings: Store) -> bool:
    """Whether a folder that is not listed belongs to this study, rather than to another one's outputs or store."""
    return top.folder.parent.name != top.command and with_store_of(top, settings).store_uri() == settings.store_uri()


def with_store_of(record: Record, settings: Store) -> Store:
    """The settings with the store that a run was logged to, wherever that lies now, unless the user names one."""
    if not (uri := record.mlflow.get("uri")) or settings.configured_uri:
        return settings
    if then := database_file(uri):
        config = record.config or next((job.config for job in record.runs() if job.config), {})
        named = config.get("mlflow", {}).get("uri")
        typed = Path(named_file(named) or named) if named else Path(f"{config.get('outputs')}/mlflow.db")
        if (not named and then.parts[-2:] == typed.parts[-2:]) or (named and not typed.is_absolute()):
            # The store was part of the study, so the run's own is the one that lies above it.
            ends = [] if typed.is_absolute() else [typed]
            if not named:
                ends.append(Path(then.name))
            near = (above / end for above in record.folder.parents for end in ends if (above / end).exists())
            is_still_listed = (each.folder == record.folder for each in top_records(then.parent))
            then = next(near, None) or (then if any(is_still_listed) else None)
        if not then or not then.is_file():
            return settings
        uri = sqlite_uri(then, uri)
    return replace(settings, mlflow=replace(settings.mlflow, uri=uri))
