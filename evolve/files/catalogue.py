"""The kinds of dice that go by a name: the shipped ones, and those that a user's file adds."""

import difflib
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import SettingError, UserError
from engine.farkle.die import ORDINARY, Die
from engine.farkle.patterns import FACES
from evolve.files import schema
from evolve.files.names import fold
from evolve.files.wording import advised
from evolve.files.yaml_data import located, read_sections

DICE_VERSION = 1
_SHIPPED = Path(__file__).with_name("kcd2_dice.yaml")
# What players and other tables call some of the shipped dice. A user's own die of such a name goes first.
_ALSO_CALLED = {"normal": "ordinary", "fair": "ordinary", "regular": "ordinary", "three": "trinity"}


@lru_cache(maxsize=1024)
def spelling(name: str) -> str:
    """The form in which dice are looked up. Letter case, punctuation and the word "die" do not count."""
    return re.sub(r"[\Wʼ]", "", fold(re.sub(r"(?i)(?<![^\W_])(dies?|dice)(?![^\W_])", "", name))) or fold(name)


@dataclass(frozen=True)
class _Entry:
    weights: tuple[Any, ...]
    joker: bool = False
    name: str | None = None
    disputed: bool = False


class DiceFile(NamedTuple):
    dice: tuple[Die, ...] = ()
    disputed: frozenset[str] = frozenset()
    about: str = ""


def _entry(data: Any, key: str) -> _Entry:
    if isinstance(data, str):  # weights without their brackets
        gap = ";" if data.count(";") == len(FACES) - 1 else r"[,;]|(?<![,;\s])\s+(?![,;\s%])"  # 28,6; 14,3; ...
        data = [weight.strip() for weight in re.split(gap, data)]
    return schema.read(_Entry, data if isinstance(data, Mapping) else {"weights": data}, key)


def _weights(written: tuple[Any, ...], key: str) -> tuple[int, ...]:
    """Whole numbers as they are, and chances such as 28.6 or 28.6% as the least whole numbers in proportion."""
    bare = [each.rstrip("% ") if isinstance(each, str) else each for each in written]
    numbers = [Fraction(str(each)) for each in schema.read_value(tuple[float, ...], bare, key, located(*written))]
    if all(each.denominator == 1 for each in numbers):
        return tuple(schema.read_value(tuple[int, ...], bare, key, located(*written)))  # which refuses 1.000
    if not 99 <= math.fsum(numbers) <= 101:
        for each in filter(schema.DOTTED.fullmatch, map(str, bare)):
            schema.read_value(int, each, key, located(*written))  # 1.500 is ambiguous unless it is a percentage
    largest = max(abs(float(each)) for each in numbers)
    places = 5 - math.floor(math.log10(largest))  # as many digits as a weight may have
    whole = [round(each * Fraction(10) ** places) for each in numbers]
    return tuple(each // math.gcd(*whole) for each in whole)


def _written_die(written_id: Any, data: Any) -> Die:
    die_id = schema.label(schema.read_value(str, written_id, "a die's id"))
    where = located(written_id, data)
    try:
        entry = _entry(data, die_id)
        die = Die(die_id, _weights(entry.weights, f"{die_id}.weights"), entry.joker, schema.label(entry.name or ""))
    except SettingError as error:
        raise UserError(f"{where}{die_id}.{error.key}: {error.problem.removeprefix(f'{die_id} ')}") from None
    except UserError as error:
        raise UserError(where * (", line " not in str(error)) + str(error)) from None
    if spelling(die_id) != ORDINARY.id:
        return die
    if die.joker or len(set(die.weights)) > 1:
        raise UserError(f"{where}{die_id} is always the fair die. Give this one another id.")
    return ORDINARY


def read_die(written_id: Any, data: Any) -> Die:
    """Read a die from its `weights`, `joker` and `name`, or from its weights alone.

    One that is written under the name of a shipped die takes that die's id.
    """
    die = _written_die(written_id, data)
    known = None if spelling(die.id) in _ALSO_CALLED else _as_shipped().find(die.id)
    return replace(die, id=known.id, name=die.name or known.name) if known and known.id != die.id else die


def read_dice(data: Any, key: str, read: Callable[[Any, Any], Die] = read_die) -> tuple[Die, ...]:
    """Read a mapping from ids to dice."""
    dice: dict[str, Die] = {}
    for written_id, entry in schema.mapping(data, key).items():
        die = read(written_id, entry)
        if spelling(die.id) in dice:
            raise UserError(f"{located(written_id)}the die {dice[spelling(die.id)].id} is given twice; keep one")
        dice[spelling(die.id)] = die
    return tuple(dice.values())


def die_data(die: Die) -> dict[str, Any]:
    """What `read_die` turns back into this die, beside its id."""
    data = {"name": die.name, "weights": list(die.weights), "joker": die.joker}
    return {key: value for key, value in data.items() if value}


def read_dice_file(path: Path, read: Callable[[Any, Any], Die] = read_die) -> DiceFile:
    """Read a file whose dice stand under `dice`, or by themselves."""
    head, rest = schema.take(read_sections(path, "a dice", "mine: [3, 1, 1, 1, 2, 1]"), ("version", "about", "dice"))
    schema.check_version(head.get("version"), DICE_VERSION, "dice file")
    entries = {**schema.mapping(head.get("dice") or {}, "dice", f"{path}: "), **rest}
    if not (dice := read_dice(entries, "dice", read)):
        raise UserError(f"{path}: the file holds no dice. Write a line such as `mine: [3, 1, 1, 1, 2, 1]` for each.")
    disputed = (die.id for die, data in zip(dice, entries.values(), strict=True) if _entry(data, die.id).disputed)
    return DiceFile(dice, frozenset(disputed), schema.label(" ".join(str(head.get("about") or "").split())))


@cache
def shipped() -> DiceFile:
    return read_dice_file(_SHIPPED, _written_die)


@dataclass(frozen=True)
class Catalogue:
    """The shipped dice and the `added` ones, each of which replaces an earlier die with its id."""

    added: tuple[Die, ...] = ()

    def plus(self, dice: Iterable[Die]) -> "Catalogue":
        return Catalogue((*self.added, *dice))

    @cached_property
    def dice(self) -> tuple[Die, ...]:
        return tuple({spelling(die.id): die for die in (*shipped().dice, *self.added)}.values())

    @cached_property
    def _by_spelling(self) -> dict[str, list[Die]]:
        """An id goes before a name, and a die that replaces a shipped one also goes by that one's name."""
        by_id = {spelling(die.id): die for die in self.dice}
        by_name: dict[str, list[Die]] = {}
        for name, die_id in dict.fromkeys((die.name, spelling(die.id)) for die in (*shipped().dice, *self.added)):
            by_name.setdefault(spelling(name), []).append(by_id[die_id])
        also = {name: [by_id[die_id]] for name, die_id in _ALSO_CALLED.items()}
        return also | by_name | {key: [die] for key, die in by_id.items()}

    def find(self, name: str) -> Die | None:
        """Return the one die with this id or name."""
        found = set(self._by_spelling.get(spelling(name), ())) if name else set()
        return found.pop() if len(found) == 1 else None

    def die(self, name: str, key: str) -> Die:
        """Return the die with this id or name, or refuse it as a value of the setting `key`."""
        if die := self.find(name):
            return die
        start, wanted = f"{located(name)}{key}: {str(name)[:60]!r}", spelling(name)
        if name and wanted in self._by_spelling:
            ids = " and ".join(die.id for die in self._by_spelling[wanted])
            raise UserError(f"{start} is the name of {ids}. Use an id.")
        known = [each for each in self._by_spelling if each]
        close = [each for each in known if wanted and each.startswith(wanted)]
        close = close or difflib.get_close_matches(wanted, known, n=1)
        meant = list(dict.fromkeys(self._by_spelling[each][0].id for each in close))
        guess = f" Did you mean {' or '.join(meant[:3])}?" if meant else ""
        advice = "`farkle dice` lists them, and dice_file= adds your own."
        raise UserError(advised(f"{start} is no known die.{guess}", advice, "Each dice button lists the known ones."))


@cache
def _as_shipped() -> Catalogue:
    return Catalogue()
