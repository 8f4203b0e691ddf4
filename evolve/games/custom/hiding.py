"""A position in words, and how much of them one player may read.

A class says what is hidden only through `redeal`. So the position is dealt anew many times for that player, and every
word that differs between those deals becomes a question mark. Another player's move is hidden as far as a different
move would have left all that the player sees the same.
"""

import copy
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import takewhile
from random import Random
from typing import Any

from engine.generic.bookkeeping import read_by_rules
from engine.generic.machines import Plain
from engine.generic.positions import attributes_of
from evolve.files import schema

_DEALS, _OTHER_MOVES, _DEEPEST = 100, 40, 6
_WORD = re.compile(r"(?<!\w)'[^']*'|[^\s,:=()\[\]{}]+|\s+|.")
_UNSEEN, _GAP = "?", "\0"  # one word, and any number of them
_MANY_UNSEEN = re.compile(r"(\w*\([^()]*\?[^()]*\)|\?)(?:, \1){5,}")
_BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}
Words = str | list["Words"]  # lines of words, in which each pair of brackets is a list again


def _parsed(text: str) -> Words:
    lines: list[Words] = []
    for line in text.splitlines():
        nested: list[list[Words]] = [[]]
        for word in _WORD.findall(schema.label(line)):
            if word in "([{":
                nested[-1].append(inner := list[Words]())
                nested.append(inner)
            nested[-1].append(word)
            if word in ")]}" and len(nested) > 1:
                nested.pop()
        lines.append(nested[0])
    return lines


def _same_start(first: Sequence[Words], second: Sequence[Words]) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second)))


def _common(first: Words, second: Words) -> Words:
    if first == second:
        return first
    if isinstance(first, str) or isinstance(second, str):
        return " " if f"{first}{second}".isspace() else _UNSEEN
    if len(first) == len(second) and _GAP not in first:
        return list(map(_common, first, second))
    start = _same_start(first, second)
    end = _same_start(first[start:][::-1], second[start:][::-1])
    return [*first[:start], _GAP, *first[len(first) - end :]]


def _joined(words: Words) -> str:
    return words.replace(_GAP, _UNSEEN) if isinstance(words, str) else "".join(map(_joined, words))


def _shared_text(texts: Iterable[str]) -> str:
    """What all of these have in common."""
    first, *others = dict.fromkeys(texts)
    if not others:
        return "\n".join(map(schema.label, first.splitlines()))
    text = "\n".join(map(_joined, reduce(_common, map(_parsed, others), _parsed(first))))
    return _MANY_UNSEEN.sub(lambda run: f"{(len(run[0]) + 2) // (len(run[1]) + 2)} hidden", text)


def _written(value: Any, depth: int = 0) -> str:
    """As `repr` has it, but for sets, which are sorted, and objects that would give only their address."""
    if depth > _DEEPEST:
        return "…"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_written(each, depth + 1)}" for key, each in value.items()) + "}"
    kind: Any = type(value)
    if brackets := _BRACKETS.get(kind):
        items = [_written(each, depth + 1) for each in value]
        return brackets[0] + ", ".join(sorted(items) if brackets == "{}" else items) + brackets[1]
    if kind.__repr__ is object.__repr__:
        parts = (f"{key}={_written(each, depth + 1)}" for key, each in attributes_of(value).items())
        return f"{kind.__name__}({', '.join(parts)})"
    return " ".join(repr(value).split())


def own_words(game: Any) -> str | None:
    return str(game) if any("__str__" in vars(each) for each in type(game).__mro__[:-1]) else None


def move_words(game: Any, move: Any) -> str:
    return schema.label(str(game.describe(move) if hasattr(game, "describe") else move))


class Sight:
    """What the player in `seat` sees of a game. Without a seat, that is everything."""

    def __init__(self, machine: Plain, settings: Sequence[str], seat: int | None) -> None:
        self._constants, self._private = machine.unique, read_by_rules(machine.sources.values())
        self._settings, self.seat, self._luck = settings, seat, Random(0)

    def _copy(self, game: Any) -> Any:
        return copy.deepcopy(game, dict(self._constants))

    def _redealt(self, game: Any) -> Any:
        # Bots call `redeal` only for the player to move, on which a class may rely.
        (other := self._copy(game)).player = self.seat
        other.redeal(self.seat, self._luck)
        other.player = game.player
        return other

    def _deals(self, game: Any, count: int = _DEALS) -> list[Any]:
        """The position, and others that it may be for all that the player knows."""
        return [game, *(self._redealt(game) for _ in range(0 if self.seat is None else count))]

    def reader(self, game: Any) -> Callable[[Callable[[Any], str]], str]:
        """A function that puts this position in some words, as far as they may be read."""
        deals = self._deals(game)
        return lambda words: _shared_text(map(words, deals))

    def attributes(self, game: Any) -> str:
        return "\n".join(
            f"{key}: {_written(value)}"
            for key, value in attributes_of(game).items()
            if key not in self._settings and (key[0] != "_" or key in self._private)
        )

    def _after(self, game: Any, move: Any) -> Any:
        (other := self._copy(game)).make(move, Random(0))
        return other

    def move(self, game: Any, move: Any) -> str:
        """A move that is about to be made."""
        if self.seat is None or game.player == self.seat:
            return self.reader(game)(lambda deal: move_words(deal, move))
        seen = reduce(_common, (_parsed(self.attributes(each)) for each in self._deals(self._after(game, move))))
        legal, texts = list(game.moves()), [move_words(game, move)]
        others = [(game, each) for each in self._luck.sample(legal, min(len(legal), _OTHER_MOVES))]
        for deal in self._deals(game, _OTHER_MOVES)[1:]:
            legal = list(deal.moves() or ())
            others += [(deal, self._luck.choice(legal))] if legal else []
            if move in legal:
                others.append((deal, move))
            else:  # `describe` may tell of other cards than the one that is played, or fail without that
                with suppress(Exception):
                    texts.append(move_words(deal, move))
        alike = (each for each in others if _common(seen, _parsed(self.attributes(self._after(*each)))) == seen)
        return _shared_text([*texts, *(move_words(*each) for each in alike)])
