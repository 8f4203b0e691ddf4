"""Sets and inventories of dice, as people type them and as we store them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import ORDINARY, DiceSet, Die
from evolve.files import schema
from evolve.files.catalogue import Catalogue, die_data, read_dice, read_die, spelling
from evolve.files.names import set_words
from evolve.files.yaml_data import Text, located

MOST_ALIKE = 9999
SET_KEYS = ("dice", "catalogue")  # of a player's data
_COUNTED = (
    r"(?P<count>-?\d+)(?:\s*[x×*]\s+|\s*[×*]|\s+|x)(?P<name>.+)",  # 2 lucky, 2x lucky
    r"(?P<name>.+?)(?:\s+[x×*]\s*|\s*[×*:=]\s*|\s+)(?P<count>-?\d+)x?",  # lucky x2, lucky: 2
    r"(?P<name>.+?)\s*\(\s*[x×]?\s*(?P<count>\d+)x?\s*\)",  # lucky (2)
)


class Holder(NamedTuple):
    """A reference to a player, and the dice that it is given, both as written."""

    player: Any
    dice: Any


def _count(written: Any, name: str, key: str) -> int:
    bare = re.sub(r"(?i)^[x×]\s*|\s*[x×]$", "", written) if isinstance(written, str) else written
    where = located(written, name)
    count: int = schema.read_value(int, bare, f"{key}: the number of {name}", where)
    if not 0 <= count <= MOST_ALIKE:
        raise UserError(f"{where}{key}: {count} is no number of {name} dice; use 0 to {MOST_ALIKE}")
    return count


def _from_text(text: str, catalogue: Catalogue, key: str) -> Iterator[tuple[Die, int]]:
    """Read a name, a name with a number, or several of these between commas."""
    where = getattr(text, "where", None)
    for part in [text] if catalogue.find(text) else filter(None, map(str.strip, re.split("[,;]", text))):
        matches = () if catalogue.find(part) else (re.fullmatch(form, part, re.IGNORECASE) for form in _COUNTED)
        readings = [(each["name"], each["count"]) for each in matches if each] or [(part, "1")]
        name, count = next((each for each in readings if catalogue.find(each[0])), readings[0])
        name = Text(name).at(where) if where else name
        yield catalogue.die(name, key), _count(count, name, key)


def _from_entry(name: Any, value: Any, catalogue: Catalogue, key: str) -> tuple[Die, int]:
    """Read a name with its number, or with a mapping that may have a `count` and the die's own `weights`."""
    text = name if isinstance(name, str) else str(name)
    if isinstance(value, list):
        raise UserError(
            f"{located(name)}{key}: give {text} a number, or write {{weights: [...], count: 1}} for a new die"
        )
    if not isinstance(value, Mapping):
        return catalogue.die(text, key), _count(value, text, key)
    head, rest = schema.take(value, ["count"])
    return read_die(text, rest) if rest else catalogue.die(text, key), _count(head.get("count", 1), text, key)


def counted(data: Any, catalogue: Catalogue, key: str) -> Iterator[tuple[Die, int]]:
    """Read a list of dice or a mapping from dice to their numbers, in the order in which they are written."""
    if isinstance(data, list | tuple):
        for item in data:
            yield from counted(item, catalogue, key)
    elif isinstance(data, Mapping):
        head, rest = schema.take(data, ("id", "die"))
        if not head and schema.take(data, ["name"])[0]:
            head, rest = schema.take(data, ["name"])
        for name, value in [(next(iter(head.values())), rest)] if head else data.items():
            yield _from_entry(name, value, catalogue, key)
    elif data is not None:
        yield from _from_text(data if isinstance(data, str) else str(data), catalogue, key)


def check_distinct(dice: Iterable[Die], key: str) -> None:
    """Ids count as they are looked up, or a file that stores both dice could not tell them apart."""
    seen: dict[str, Die] = {}
    for die in dice:
        if seen.setdefault(spelling(die.id), die) != die:
            raise UserError(f"{key}: two different dice have the id {die.id}. Give one another id.")


def read_set(data: Any, catalogue: Catalogue, key: str, sizes: tuple[int, ...] = (5, 6)) -> DiceSet:
    """Read a player's dice, of which there must be one of `sizes`. Ordinary dice alone give the empty set."""
    dice = tuple(die for die, count in counted(data, catalogue, key) for _ in range(count))
    if len(dice) not in sizes:
        example = f"{{{dice[0].id if dice else 'weighted'}:2,ordinary:{sizes[-1] - 2}}}"
        listed = f" ({set_words(dice_ids(dice, 0))})" if dice else ""
        raise UserError(
            f"{located(data, *data if isinstance(data, list) else ())}{key}: a set has {sizes[-1]} dice, and this one "
            f"has {len(dice)}{listed}. List each, or count them as in {example}."
        )
    check_distinct(dice, key)
    return as_set(dice)


def as_set(dice: Iterable[Die]) -> DiceSet:
    """The dice as a persona holds them."""
    dice = tuple(dice)
    return () if set(dice) == {ORDINARY} else dice


def dice_ids(dice: DiceSet, count: int) -> list[str]:
    """The ids of a set, in a game that is played with `count` dice."""
    return [die.id for die in dice or (ORDINARY,) * count]


def gene_names(count: int) -> list[str]:
    """The columns that hold a set in a search's files."""
    return [f"die_{place}" for place in range(1, count + 1)]


def written_out(dice: Iterable[Die]) -> list[dict[str, Any]]:
    """What `counted` reads without any catalogue."""
    return [{"id": die.id, **die_data(die)} for die in dice]


def set_data(dice: DiceSet) -> dict[str, Any]:
    """A player's dice as its file holds them: with their weights, so that it needs no other file."""
    return {"dice": dice_ids(dice, 0), "catalogue": {die.id: die_data(die) for die in dice}} if dice else {}


def set_from(data: Mapping[str, Any], catalogue: Catalogue, key: str) -> DiceSet:
    """Read the `SET_KEYS` of a player's data."""
    own = read_dice(data["catalogue"], "catalogue") if data.get("catalogue") else ()
    name = f"{key}.dice" if key else "dice"
    return () if data.get("dice") is None else read_set(data["dice"], catalogue.plus(own), name)
