"""The adviser's games as a list of actions. Undo, redo, a change of rules and the log all follow from that list."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

from engine.errors import UserError
from engine.farkle.simulate.game import TURN_ENDS
from evolve.games.farkle.log_rows import Noted, placed
from evolve.lab.real_actions import Action, Step
from evolve.lab.real_game import RealGame, Table


class _Entry(NamedTuple):
    step: Step
    action: Action | None = None  # None where a game begins, or is carried to another table
    field: Hashable = None  # that was typed in


def _replayed(entries: Sequence[_Entry], table: Table) -> list[_Entry] | None:
    """The same actions at another table, if all of them are possible there and leave the scores as they are."""
    first = entries[0].step
    game = RealGame.new(table) if first.kind == "new" else first.game.at(table)
    replayed = [_Entry(first._replace(game=game))]
    with suppress(UserError):
        for was, action, field in entries[1:]:
            step = action(replayed[-1].step.game) if action else None
            if not step or _points(step.game) != _points(was.game):
                return None
            replayed.append(_Entry(step, action, field))
        return replayed
    return None


def _points(game: RealGame) -> object:
    return game.turn, [each.score for each in game.standings]


@dataclass(frozen=True)
class History:
    """The entries after the first `done` have been undone."""

    entries: tuple[_Entry, ...]
    done: int

    @classmethod
    def new(cls, table: Table) -> Self:
        return cls((_Entry(Step(RealGame.new(table), "", "new")),), 1)

    @property
    def game(self) -> RealGame:
        return self.entries[self.done - 1].step.game

    @property
    def last(self) -> str:
        """What undo takes back, if anything."""
        return self.entries[self.done - 1].step.text

    @property
    def next(self) -> str:
        """What redo brings back, if anything."""
        return self.redone().last if self.entries[self.done :] else ""

    def _with(self, kept: int, *entries: _Entry) -> Self:
        return type(self)((*self.entries[:kept], *entries), kept + len(entries))

    def then(self, action: Action, field: Hashable = None) -> Self:
        """Typing in a field is one action, so each key takes the place of the one before."""
        kept = self.done - (field is not None and field == self.entries[self.done - 1].field)
        step = action(before := self.entries[kept - 1].step.game)
        if step and step.game != before:
            return self._with(kept, _Entry(step, action, field))
        return self if kept == self.done else self._with(self.undone().done)

    def new_game(self, table: Table) -> Self:
        game = RealGame.new(table)
        return self if self.at(table).game == game else self._with(self.done, _Entry(Step(game, "a new game", "new")))

    def undone(self) -> Self:
        """A change of table is the settings' to take back, so both undo and redo pass over it."""
        done = max(self.done - 1, 1)
        return replace(self, done=done - (self.entries[done - 1].step.kind == "carried"))

    def redone(self) -> Self:
        if not (later := self.entries[self.done :]):
            return self
        return replace(self, done=min(self.done + 1 + (later[0].step.kind == "carried"), len(self.entries)))

    def at(self, table: Table) -> Self:
        """The present game under other settings. If it cannot be replayed there, it goes on from its scores."""
        if table == self.game.table:
            return self
        start = max(at for at in range(self.done) if not self.entries[at].action)
        if replayed := _replayed(self.entries[start : self.done], table):
            return self._with(start, *replayed)
        return self._with(self.done, _Entry(Step(self.game.at(table), "", "carried")))

    @property
    def games(self) -> list[list[Step]]:
        steps = [each.step for each in self.entries[: self.done]]
        starts = [at for at, each in enumerate(steps) if each.kind == "new"]
        return [steps[start:end] for start, end in pairwise([*starts, len(steps)])]

    def is_logged(self, step: Step) -> bool:
        """A log has one set of rules, which are the present ones."""
        return bool(step.played) and set(step.game.rules.differences(self.game.rules)) <= {"players"}

    def _noted(self, number: int, steps: Sequence[Step], with_kinds: bool) -> Iterator[Noted]:
        names = dict(enumerate(steps[-1].game.table.names))  # so that a player who was renamed is still one player
        turns = sum(each.played[1].action in TURN_ENDS for each in steps if each.played)
        is_whole = all(each.kind == "tapped" for each in steps[1:]) and turns >= steps[0].game.rules.players
        for before, step in pairwise(steps):
            if step.played and self.is_logged(step):
                (question, throw), player = step.played, {"player": names.get(before.game.mover, before.game.name)}
                about = {"game": number} | player if is_whole else player | placed(question, with_kinds)
                yield Noted.of(about, throw, with_kinds)

    def logs(self) -> list[list[Noted]]:
        """By game. One whose every throw was tapped in is logged whole. Otherwise each throw states its position."""
        games = self.games
        # Dice may change between games, and a row that named none would be taken to have those of another.
        with_kinds = any(any(step.game.table.sets) for steps in games for step in steps)
        return [list(self._noted(*each, with_kinds)) for each in enumerate(games, 1)]
