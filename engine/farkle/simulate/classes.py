"""Batches in which users' classes play. Those of a table are compiled if all of them can be."""

import pickle
import random
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import TypeVar, cast

import numpy as np

from engine.compiled import Ints
from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.hands import check_shared_dice
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.rules import MOST_PLAYERS, Rules, Setup
from engine.farkle.simulate import serial
from engine.farkle.simulate.asking import PlainAsker, table_of
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.compiled_classes import METHODS, Compiled, compile_class
from engine.farkle.simulate.packing import packed
from engine.farkle.simulate.serial import CALL, CHOOSE, END, GAME, PLAIN, PLAYER, play_on
from engine.generic.cache import constants
from engine.generic.compiler.kinds import UnsupportedError
from engine.generic.compiler.program import FailedError, Instance
from engine.generic.design import not_compiled
from engine.generic.machines import global_luck
from engine.generic.positions import reachable

Result = TypeVar("Result")
_TRIAL_DEALS, _TRIAL_TURNS = range(4), 200
_GENERATORS = random.Random, np.random.Generator, np.random.RandomState
_UNREPEATED = "so `seed` would not repeat its games. Use `view.chance`, or `random.Random(view.chance)`."


class _Batch:
    def __init__(self, setup: Setup, players: Sequence[Persona], rotations: int, key: int, deals: range) -> None:
        check_shared_dice(setup.rules, (each.dice for each in players))
        self._rules, self._packed = setup.rules, [packed(each, setup) for each in players]
        self._roster = np.concatenate([each.rows for each in self._packed])
        self._given = key, deals.start, rotations, setup.turn_limit
        self.classes = {place: each for place, each in enumerate(players) if isinstance(each, Scripted)}
        self.results = np.zeros((1 + 3 * len(players), rotations * len(deals)), np.int64)

    def _lay_out(self, games: range, askers: Mapping[int, Sequence[int]]) -> tuple[Ints, Ints]:
        desk, rows = np.zeros(serial.DESK, np.int64), np.zeros((len(self._roster), 2 + len(METHODS)), np.int64)
        desk[serial.KEY : END + 1], rows[list(askers)] = (*self._given, games.start, games.stop), list(askers.values())
        return rows, desk

    def play_compiled(self, askers: dict[int, Instance], games: range) -> range:
        """Return the games that are left, from the one in which a class has failed."""
        addresses = {place: each.addresses(*METHODS) for place, each in askers.items()}
        rows, desk = self._lay_out(games, addresses)
        play_on(self._roster, rows, desk, self.results)
        return range(desk[GAME], games.stop)

    def play_plain(self, games: range) -> None:
        seats, thread = len(self._roster), threading.get_ident()
        askers = {at: _plain_asker(self._rules, each.dice, at, thread) for at, each in self.classes.items()}
        rows, desk = self._lay_out(games, dict.fromkeys(askers, (0, 0, PLAIN, PLAIN, PLAIN)))
        go_on, words = partial(play_on, self._roster, rows, desk, self.results), desk.data
        question = words[1 : CALL - MOST_PLAYERS + seats].tolist
        for game in games:
            words[END], starter = game + 1, game % words[serial.ROTATIONS]
            for place in sorted(askers, key=lambda place: (place - starter) % seats):
                askers[place].bot = self.classes[place].bot()
            while method := go_on():
                asker = askers[words[PLAYER]]
                words[0], words[1], words[2] = (asker.choose if method == CHOOSE else asker.take_over)(question())


# An asker holds the game in hand, so each player has its own in each thread.
@lru_cache(maxsize=32)
def _plain_asker(rules: Rules, dice: DiceSet, place: int, thread: int) -> PlainAsker:
    return PlainAsker(None, rules, *table_of(rules, dice))


@lru_cache(maxsize=32)
def _compiled_asker(persona: Scripted, rules: Rules, place: int, thread: int) -> Instance:
    return cast(Compiled, _prepared(persona, rules)).asker()


def failure_words(persona: Scripted, askers: Iterable[Instance]) -> str:
    place, cls, arguments = next(filter(None, (each.failure for each in askers)))
    if not place or place.file not in persona.sources()[0]:
        return "It gives an illegal answer"
    what = ": ".join([cls.__name__, *map(str, arguments[:1])])
    return f"{place.file}, line {place.line}: compiled, it fails with {what}"


def _tried(persona: Scripted, rules: Rules) -> Compiled:
    """Compiled code is used only if it plays a few games against itself just as plain Python does."""
    made = compile_class(persona, rules)
    without_luck([persona], lambda _: persona.bot(), range(1))  # since compiled games never run its constructor
    ours, plain = (
        _Batch(Setup(rules, True, _TRIAL_TURNS), [persona] * rules.players, 1, 0, _TRIAL_DEALS) for _ in "ab"
    )
    askers = {place: made.asker() for place in ours.classes}
    if ours.play_compiled(askers, _TRIAL_DEALS):
        raise UnsupportedError(failure_words(persona, askers.values()), "")
    plain.play_plain(_TRIAL_DEALS)
    if not np.array_equal(ours.results, plain.results):
        raise UnsupportedError("Compiled, it played other games", "Please report that.")
    return made


@lru_cache(maxsize=32)
def _prepared(persona: Scripted, rules: Rules) -> Compiled | str:
    """Or else the note that says why not."""
    if not persona.compile:
        return ""
    try:
        return _tried(persona, rules)
    except UnsupportedError as error:
        return not_compiled(type(persona.bot()).__name__, *error.args)
    except FailedError:
        return not_compiled(type(persona.bot()).__name__, "These rules offer too many sets to keep", "")


def compiled_form(persona: Scripted, rules: Rules) -> Compiled | None:
    return None if isinstance(found := _prepared(persona, rules), str) else found


def plain_note(persona: Scripted, rules: Rules) -> str:
    """Why it is not compiled, unless it is or nobody wanted that."""
    return found if isinstance(found := _prepared(persona, rules), str) else ""


def _generators(*roots: object) -> list[object]:
    return [each for each in reachable(*roots) if type(each) in _GENERATORS]


@lru_cache(maxsize=32)
def _shared_generators(persona: Scripted) -> list[object]:
    """Those in its modules and classes. One that it makes for each game must start alike."""
    one, two = persona.bot(), persona.bot()
    if pickle.dumps(_generators(one)) != pickle.dumps(_generators(two)):
        raise UserError(f"{type(one).__name__} makes a random generator without a fixed seed, {_UNREPEATED}")
    return _generators(*(value for _, value in constants(type(one), persona.sources()[0], set())))


def without_luck(players: Iterable[Persona], play: Callable[[range], Result], games: range) -> Result:
    """Play these games, and refuse a class that draws from a generator that outlasts a game.

    Another thread may draw too. So a class is blamed only for a game in which that happens every time.
    """
    classes = [each for each in players if isinstance(each, Scripted)]
    shared = [_shared_generators(each) for each in classes]

    def luck() -> object:
        return global_luck(), pickle.dumps(shared)

    def draws(game: int) -> bool:
        before = luck()
        play(range(game, game + 1))
        return luck() != before

    before, result = luck(), play(games)
    if luck() != before and any(all(draws(game) for _ in range(3)) for game in games):
        names = " or ".join({type(each.bot()).__name__: 0 for each in classes})
        raise UserError(f"{names} draws from a global generator of `random` or numpy, {_UNREPEATED}")
    return result


def play_classes(setup: Setup, players: Sequence[Persona], rotations: int, key: int, deals: range) -> Games:
    """A game in which compiled code fails goes to plain Python, which gets further or fails in its own words."""
    batch, games = _Batch(setup, players, rotations, key, deals), range(rotations * len(deals))
    if all(compiled_form(each, setup.rules) for each in batch.classes.values()):
        thread = threading.get_ident()
        askers = {place: _compiled_asker(each, setup.rules, place, thread) for place, each in batch.classes.items()}
        while games := batch.play_compiled(askers, games):
            without_luck(players, batch.play_plain, games[:1])
            games = games[1:]
    else:
        without_luck(players, batch.play_plain, games)
    return Games(batch.results[0].astype(np.uint8), *np.split(batch.results[1:], 3))
