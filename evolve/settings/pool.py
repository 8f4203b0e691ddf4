"""Opponent pools: names, files and folders, with optional weights and labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from engine.errors import UserError
from engine.limits import Checked, Range
from evolve.files import schema
from evolve.files.dice_lists import Holder
from evolve.files.names import find, fold
from evolve.files.persona_file import Player
from evolve.files.text import exists, user_path
from evolve.files.yaml_data import Text, located, read_yaml
from evolve.settings.shipped import CONF, options

POOL_VERSION = 2
MOST_MEMBERS = 500
_MOST_NAMED = 3  # in a title
# Writes a player out, so that a stored job does not depend on files that may change.
Stored = Callable[[Player[Any]], dict[str, Any]]


@dataclass(frozen=True)
class PoolSettings(Checked):
    name: str
    members: tuple[Any, ...]
    add: tuple[Any, ...] = ()
    file: str | None = None  # read if `members` is empty
    self_play: bool = False
    seating: Literal["mixed", "copies"] = "copies"

    @property
    def is_mixed(self) -> bool:
        return self.seating == "mixed"


class PlayerSource(Protocol):
    """The players of a game."""

    @property
    def named(self) -> Mapping[str, Player[Any]]: ...

    def player(self, reference: Any, key: str, beside: Path | None = None) -> Player[Any]: ...


@dataclass(frozen=True)
class _Entry(Checked):
    player: Any
    weight: Annotated[float, Range(0.000001, 1_000_000)] = 1.0
    label: str | None = None
    dice: Any = None


@dataclass(frozen=True)
class _PoolFile(Checked):
    members: tuple[Any, ...]
    name: str | None = None
    version: int | None = None


class Member(NamedTuple):
    player: Player[Any]
    weight: float = 1.0


def pool_option(path: Path) -> dict[str, Any]:
    """What `pool=<path>` puts into the config. The members are read later, where they keep their lines."""
    if path.is_dir():
        return {"name": schema.label(path.resolve().name), "members": [str(path)], "file": None}
    return {"name": schema.label(path.stem), "members": [], "file": str(path)}


def _persona_files(folder: Path) -> list[Path]:
    files = [path for path in folder.iterdir() if path.suffix.lower() in (".yaml", ".yml") and path.name[0] != "."]
    if not files:
        raise UserError(f"{folder}: the folder holds no persona files (*.yaml)")
    # Numbers sort by value, so target-2000 comes before target-10000.
    return sorted(files, key=lambda path: (len(path.name), path.name))


def _is_weights(data: Mapping[str, Any]) -> bool:
    numbers = all(re.fullmatch(r"[-+\d., ]+", str(each)) for each in data.values())
    return bool(data) and numbers and not schema.take(data, ["members", *schema.field_names(_Entry)])[0]


def _entries(item: Any, key: str, beside: Path | None) -> list[_Entry]:
    """An item is a player, an entry, several names as in `greedy, risky`, or weights as in `greedy: 2`."""
    if isinstance(item, Text) and "," in item and not item.quoted and not exists(user_path(item, beside)):
        return [_Entry(Text(name.strip()).at(item.where)) for name in item.split(",") if name.strip()]
    if not isinstance(item, dict) or schema.take(item, ["kind"])[0]:
        return [_Entry(item)]
    if not _is_weights(item):
        return [schema.read(_Entry, item, key)]
    # The key carries the line, for a weight that is out of range.
    weights = {name: Text("weight").at(name.where) if isinstance(name, Text) else "weight" for name in item}
    return [schema.read(_Entry, {"player": name, weights[name]: item[name]}, key) for name in item]


def _expand(entry: _Entry, key: str, source: PlayerSource, beside: Path | None) -> Iterator[tuple[Member, str, str]]:
    """Each member, with the folder that could tell it from a namesake, and its place for messages."""
    references, path = [entry.player], None
    if isinstance(entry.player, str | int) and entry.player != "" and not find(str(entry.player), source.named):
        path = user_path(str(entry.player), beside)
        if exists(path) and path.is_dir():
            references, path = [str(file.absolute()) for file in _persona_files(path)], path / "*"
    for reference in references:
        player = source.player(reference if entry.dice is None else Holder(reference, entry.dice), key, beside)
        folder = path.absolute().parent.name if path and not entry.label else ""
        labelled = replace(player, name=schema.label(entry.label or player.name))
        yield Member(labelled, entry.weight), folder, located(entry.player)


def read_members(items: Sequence[tuple[Any, Path | None]], key: str, source: PlayerSource) -> tuple[Member, ...]:
    """Each item comes with the folder of the file that it is in, if any."""
    entries = ((entry, beside) for item, beside in items for entry in _entries(item, key, beside))
    expanded = (each for entry, beside in entries for each in _expand(entry, key, source, beside))
    if len(found := list(islice(expanded, MOST_MEMBERS + 1))) > MOST_MEMBERS:
        raise UserError(f"{key}: there are more than the limit of {MOST_MEMBERS} members")
    namesakes = Counter(fold(member.player.name) for member, _, _ in found)
    members: dict[str, Member] = {}
    for (player, weight), folder, where in found:
        name = f"{schema.label(folder)}/{player.name}" if folder and namesakes[fold(player.name)] > 1 else player.name
        if name.casefold() in members:
            raise UserError(
                f"{where}{key}: two members are called {player.name}. Drop one, or give it a label: "
                "{player: ..., label: ...}"
            )
        members[name.casefold()] = Member(replace(player, name=name), weight)
    return tuple(members.values())


def _listed(data: Any) -> Sequence[Any]:
    """The items of a pool file, which stand under `members` or by themselves."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    head, rest = schema.take(data, ("version", "name"))
    schema.check_version(head.get("version"), POOL_VERSION, "pool file")
    return [rest] if _is_weights(rest) else schema.read(_PoolFile, data).members


def read_pool(
    pool: PoolSettings, source: PlayerSource, least: int = 1, usual: Sequence[Any] = ()
) -> tuple[Member, ...]:
    if pool.self_play:
        raise UserError("pool=self is for evolve. To play against what it found, name its mix.yaml as the pool.")
    items: list[tuple[Any, Path | None]] = [(item, None) for item in pool.members or usual]
    if pool.file and not items:
        items = [(item, Path(pool.file).parent) for item in _listed(read_yaml(Path(pool.file)))]
    members = read_members([*items, *((item, None) for item in pool.add)], "pool.members", source)
    if len(members) < least:
        what = f"has one member, but {least} are needed" if members else "is empty"
        example = ",".join([*source.named, "a.yaml", "b.yaml"][:2])
        raise UserError(f"{pool.file or 'pool.members'}: the pool {what}. Name some, as in pool.members=[{example}]")
    return members


def shipped_members(name: str) -> list[str]:
    return list(read_yaml(CONF / "pool" / f"{name}.yaml")["members"])


def pool_title(pool: PoolSettings, members: Sequence[Member]) -> str:
    """The pool in a few words. It goes by its name only while it has the members that came with that name."""
    is_shipped = pool.name in options("pool") and not pool.file
    own = shipped_members(pool.name) if is_shipped else () if pool.file else pool.members
    if list(pool.members) == list(own) and not pool.add:
        return f"{pool.name} pool"
    names = [each.player.name for each in members]
    *first, last = names if len(names) <= _MOST_NAMED else [*names[:2], f"{len(names) - 2} others"]
    return f"{', '.join(first)} and {last}" if first else last


def stored_pool(pool: PoolSettings, members: Sequence[Member], stored: Stored) -> PoolSettings:
    return replace(pool, members=stored_members(members, stored), add=(), file=None)


def stored_members(members: Sequence[Member], stored: Stored) -> tuple[Any, ...]:
    return tuple({"player": stored(player), "weight": weight} for player, weight in members)
