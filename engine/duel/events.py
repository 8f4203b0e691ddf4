"""What the rules announce as they go. Only a told game listens; in a batch announcing compiles to nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from engine.duel.jitable import compiled_as
from engine.duel.table import NONE, Table


class EventKind(IntEnum):
    DEAL = 0
    DRAW = 1
    MATCH = 2
    WAIT = 3
    PLAY = 4
    PASS = 5
    HIT = 6
    HIT_PLAYER = 7
    DESTROY = 8
    NOTE = 9
    END = 10


class Announcement(NamedTuple):
    """What happened to or by `seat`'s card of `kind` in `slot`; `target` is a slot of the other row."""

    what: EventKind
    seat: int = NONE
    kind: int = NONE
    slot: int = NONE
    target: int = NONE
    amount: int = 0
    note: str = ""


@dataclass
class WatchedTable(Table):
    listener: Callable[[Announcement], None] = lambda announcement: None


@compiled_as(lambda table, what, seat, kind, slot, target, amount: None)
def announce(table: Table, what: EventKind, seat: int, kind: int, slot: int, target: int, amount: int) -> None:
    if isinstance(table, WatchedTable):
        table.listener(Announcement(what, seat, kind, slot, target, amount))


def say(table: Table, sentence: str) -> None:
    """Add a sentence to a told game, for an effect of a designer's own."""
    if isinstance(table, WatchedTable):
        table.listener(Announcement(EventKind.NOTE, table.seat, note=sentence))
