"""A user's class, compiled by `engine.generic` together with its `Asker`."""

import hashlib
import inspect
import pickle
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.farkle.choices import SetAside, choices_among
from engine.farkle.dice import faces
from engine.farkle.die import DiceSet, Die
from engine.farkle.patterns import Dice
from engine.farkle.personas.scripted import Scripted, View
from engine.farkle.rules import Rules
from engine.farkle.scoring import Keep, dice_left
from engine.farkle.simulate.asking import Answer, Asker, Sheet, table_of
from engine.farkle.simulate.serial import CALL
from engine.generic.cache import Sources, constants, program
from engine.generic.compiler.kinds import BOOL, Tuple, UnsupportedError, is_frozen
from engine.generic.compiler.program import Instance, Memory, Program
from engine.generic.hints import flat
from engine.generic.library.primitives import refuse
from engine.generic.library.sequences import standing_for
from engine.generic.positions import Shelf, are_equal, reachable

METHODS = "begin", "choose", "take_over"  # in the order of the kernel's columns
_SHELF_WORDS = 1 << 22
_MOST_BOTS, _BOTS_SECONDS = 500, 0.1  # that are made to find a constructor that gives another only now and then
_QUESTIONS = dict.fromkeys(METHODS[1:], (0,) * (CALL - 1))


@standing_for(View)
class Seen:
    """The twin of `View`, which works out only what is asked for."""

    room, lands, may_bank = View.room, View.lands, View.may_bank
    keeps: tuple[Keep, ...]

    def __init__(self, asker: Asker, rolled: int, seen: Any, chance: int, scores: tuple[int, ...]) -> None:
        self._asker, self._rolled, self._hand, self._hands, self._scores = (
            asker,
            rolled,
            asker.hand,
            asker.hands,
            scores,
        )
        self.turn, self.me, self.opponent, self.seat, self.last_turn, self.minimum, self.farkles_in_a_row = seen
        self.keeps, self.chance = asker.keeps, chance * 2.0**-53
        self._dice: Dice | None = None

    @property
    def rules(self) -> Rules:
        return self._asker.rules

    @property
    def dice(self) -> Dice:
        if self._dice is None:
            self._dice = faces(self._rolled, self.thrown)
        return self._dice

    @property
    def scores(self) -> tuple[int, ...]:
        return self._scores[: self.rules.players]

    @property
    def thrown(self) -> DiceSet:
        return self._asker.thrown[self._hand]

    @property
    def own_dice(self) -> DiceSet:
        return self._asker.thrown[-1]

    @property
    def triple(self) -> Dice:
        return self._asker.triples[self._hand]

    @property
    def choices(self) -> tuple[SetAside, ...]:
        return choices_among(self.keeps, self._hands, self._hand, self.dice)

    def next_dice(self, choice: SetAside) -> DiceSet:
        return self._asker.thrown[choice.left]

    def dice_left(self, keep: Keep | SetAside) -> int:
        return dice_left(len(self.thrown), len(keep.dice), self.rules.dice)

    def __bool__(self) -> bool:
        return True

    def _as_tuple(self, *others: object) -> Any:
        refuse("the view is used as a tuple", "Read its fields by name.")

    __eq__ = __iter__ = __len__ = __getitem__ = _as_tuple
    _replace = _asdict = _fields = property(_as_tuple)


class CompiledAsker(Asker):
    """Its bot is the heap's first block. Each game starts with the heap as the bot's constructor left it."""

    most_steps = 100_000_000  # nothing can interrupt compiled code, so a longer call is left to plain Python

    def __init__(self, bot: Any, rules: Rules, dice: list[list[Die]], sheet: Sheet, space: memoryview) -> None:
        super().__init__(bot, rules, dice, sheet)
        self._shelf, self._new = Shelf(space), -1

    @property
    def dice(self) -> Dice:  # type: ignore[override]
        return faces(self._shown, self.thrown[self.hand])

    def begin(self) -> None:
        if self._new < 0:
            self._new = self._shelf.push(self.bot)
        self._shelf.restore(self.bot, self._new)

    @flat
    def choose(
        self, rolled: int, tilt: int, hand: int, turn: int, me: int, opponent: int, seat: int, last_turn: int,
        least: int, streak: int, chance: int, *scores: int,
    ) -> Answer:  # fmt: skip
        self._shelf.tidy()
        self._shown = rolled = self.lay(rolled, tilt, hand, me + turn)
        seen = turn, me, opponent, seat, last_turn == 1, least, streak
        named, banks = self.bot.choose(Seen(self, rolled, seen, chance, scores))
        points, left = self.kept(named)
        return points, left, banks

    def take_over(
        self, rolled: int, tilt: int, hand: int, points: int, me: int, opponent: int, seat: int, last_turn: int,
        least: int, streak: int, chance: int, *scores: int,
    ) -> Answer:  # fmt: skip
        if not hasattr(self.bot, "take_over") or not self.rules.piggyback:
            return 0, 0, False
        self._shelf.tidy()
        offer = self.offer(hand, points, (me, opponent, seat, last_turn == 1, least, streak), chance, scores)
        return 1, 0, self.bot.take_over(offer)


@cache
def _our_sources() -> Mapping[str, bytes]:
    files = [*map(inspect.getfile, (Seen, Asker, View, SetAside, Keep, Rules, Die)), inspect.getfile(faces)]
    return {file: Path(file).read_bytes() for file in files}


class Compiled(NamedTuple):
    """A class for one table."""

    program: Program
    memory: Memory
    rules: Rules
    dice: list[list[Die]]
    sheet: Sheet

    @property
    def reads(self) -> set[str]:
        """All fields of `Seen` and of its rules that it can read."""
        prefixes = {f"{Seen.__module__}.Seen": "", f"{Rules.__module__}.Rules": "rules."}
        return {prefixes[owner] + field for owner, field in self.program.reads if owner in prefixes}

    @property
    def remembers(self) -> bool:
        return not is_frozen(self.program.entries["__init__"][0][0])

    @property
    def identity(self) -> str:
        return self.program.digest(self.memory)

    def asker(self) -> Instance:
        return Instance(self.program, self.memory, self.rules, self.dice, self.sheet, np.empty(_SHELF_WORDS, int).data)


def _digest(values: Iterable[object]) -> str:
    found = hashlib.sha256()
    for value in values:
        try:
            found.update(pickle.dumps(value))
        except Exception:  # whatever a user's object raises
            found.update(repr(value).encode())
    return found.hexdigest()


def state_of(bot: object, texts: Sources) -> str:
    """Tells apart what one text can make, since its constructor and its constants may read files or be changed."""
    return _digest([bot, *constants(type(bot), texts, set())])


def compile_class(persona: Scripted, rules: Rules) -> Compiled:
    """Raises `UnsupportedError`. The constructor runs as plain Python, so it must give the same bot each time."""
    texts, folder = persona.sources()
    bot = persona.bot()
    before = _digest(constants(type(bot), texts, set()))
    other = persona.bot()
    if isinstance(bot, tuple):
        raise UnsupportedError("It is a tuple", "Make it a plain class or a dataclass.")
    if _digest(constants(type(bot), texts, set())) != before:
        raise UnsupportedError("Its constructor changes something that all games share", "Keep that in self.")
    table = replace(rules), *table_of(rules, persona.dice)  # the rules without what their properties have cached
    examples = {"__init__": (bot, *table, np.empty(0, int).data), "begin": (), **_QUESTIONS}
    shared = {*map(id, reachable(bot))} & {*map(id, reachable(other))}
    sources = {**_our_sources(), **texts, "constants": f"# {before}"}  # so that the cache sees inside their objects too
    made = program(CompiledAsker, examples, sources, folder, shared)
    end = time.monotonic() + _BOTS_SECONDS
    more = (persona.bot() for _ in range(_MOST_BOTS) if time.monotonic() < end)
    if not are_equal(bot, other) or not all(are_equal(bot, each) for each in more):
        raise UnsupportedError("Its constructor gives another bot each time", "Use `view.chance` to vary its play.")
    for method in _QUESTIONS:
        if any(isinstance(kind, Tuple) and kind.items[2] != (BOOL,) for kind in made.entries[method][1]):
            raise UnsupportedError(f"`{method}` may answer other than True or False", "Put bool(...) around that.")
    return Compiled(made, made.image(bot), *table)
