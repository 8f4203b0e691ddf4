"""Where a game at a real table stands, as far as the adviser has been told. `real_actions` takes it further."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from engine.errors import UserError
from engine.farkle.die import DiceSet, whole_set
from engine.farkle.position import Position, may_take_over
from engine.farkle.rules import MOST_PLAYERS, Rules
from engine.farkle.simulate.game import rotated
from engine.farkle.tables import compile_rules
from evolve.games.farkle.question import (
    Question,
    Standing,
    checked_standings,
    checked_table_question,
    has_won_before,
    position_at,
)
from evolve.output.words import listed

ME, YOU = 0, "You"


class Table(NamedTuple):
    """Players go by number, in the order of play from the viewer, who sits in `seat`."""

    rules: Rules
    names: tuple[str, ...]
    sets: tuple[DiceSet, ...]
    seat: int = 0
    advises_all: bool = False  # or else only the viewer's throws are tapped in

    def seat_of(self, player: int) -> int:
        return (player + self.seat) % len(self.names)

    def whose(self, player: int) -> str:
        return "Your" if self.names[player] == YOU else f"{self.names[player]}'s"


@dataclass(frozen=True)
class RealGame:
    """A die goes by its place in the mover's set, whether it is thrown or set aside.

    Whether the game is over, and whether the mover may take over, are never stored. They follow from the scores and
    from whose turn it is, so they hold after any correction.
    """

    table: Table
    mover: int
    standings: tuple[Standing, ...] = (Standing(),) * MOST_PLAYERS  # by player, so one who leaves can come back
    turn: int = 0
    shown: tuple[tuple[int, int], ...] = ()  # the place and face of each die of this throw, in the order of the taps
    aside: tuple[tuple[int, int | None], ...] = ()  # the same for the dice set aside, whose faces may be unknown
    chosen: int | None = None  # the die that the next face is for
    triple: tuple[int, ...] = ()  # among the dice aside, if it may be added to
    misses: int = 0  # of the single die in hand
    last_bank: tuple[int, int] | None = None  # its points and the dice that it left, until this turn has begun
    won_at_once: bool = False  # by a throw of the mover

    @classmethod
    def new(cls, table: Table) -> Self:
        return cls(table, -table.seat % len(table.names))

    @property
    def rules(self) -> Rules:
        return self.table.rules

    @property
    def name(self) -> str:
        return self.table.names[self.mover]

    @property
    def seat(self) -> int:
        return self.table.seat_of(self.mover)

    @property
    def scores(self) -> list[int]:
        starts = rotated(self.rules.starts, self.table.seat)
        return [x if each.score is None else each.score for x, each in zip(starts, self.standings, strict=False)]

    @property
    def _by_seat(self) -> list[Standing]:
        return rotated(self.standings[: self.rules.players], -self.table.seat)

    @property
    def position(self) -> Position:
        """A UserError says why these scores cannot occur."""
        return position_at(self.rules, checked_standings(self.rules, self._by_seat, self.seat), self.seat)

    @property
    def at_target(self) -> list[int]:
        """A score past a target that must be hit exactly is a mistake, and wins nothing."""
        target, lands = self.rules.target, self.rules.landing == "exact"
        return [player for player, x in enumerate(self.scores) if x == target or (x > target and not lands)]

    @property
    def is_over(self) -> bool:
        seats = map(self.table.seat_of, self.at_target)
        return self.won_at_once or any(has_won_before(self.rules, each, self.seat) for each in seats)

    @property
    def ending(self) -> str:
        if not self.is_over:
            return ""
        best = max((self.scores[player] for player in self.at_target), default=None)
        scores = " : ".join(f"{score:,}" for score in self.scores)
        leaders = [name for name, score in zip(self.table.names, self.scores, strict=True) if score == best]
        winner, *equals = [self.name] if self.won_at_once else leaders
        if equals:
            return f"A draw{f' between {listed(leaders)}' if self.rules.players > 2 else ''}, {scores}."
        return f"{winner} {'win' if winner == YOU else 'wins'}{' at once' if self.won_at_once else ''}, {scores}."

    @property
    def is_advised(self) -> bool:
        """Whether this turn is told throw by throw. Of any other, only the result is."""
        return not self.is_over and (self.mover == ME or self.table.advises_all)

    @property
    def offer(self) -> tuple[int, int] | None:
        """The last bank, if the mover may take it over."""
        if not (self.last_bank and self.rules.piggyback) or self.is_over:
            return None
        if self.is_advised and not self.last_bank[1]:  # nobody was asked for its dice, as it was not on offer then
            return None
        try:
            position, tables = self.position, compile_rules(self.rules)
        except UserError:  # it waits until the scores are corrected
            return self.last_bank
        return self.last_bank if may_take_over(tables, position, self.last_bank[0] // tables.unit) else None

    @property
    def is_throwing(self) -> bool:
        return self.is_advised and not self.offer

    @property
    def dice(self) -> DiceSet:
        return whole_set(self.table.sets[self.mover], self.rules.dice)

    @property
    def hand(self) -> list[int]:
        return [place for place in range(self.rules.dice) if place not in dict(self.aside)] if self.is_throwing else []

    @property
    def blanks(self) -> list[int]:
        return [place for place in self.hand if place not in dict(self.shown)]

    @property
    def next_die(self) -> int | None:
        """The die whose face is asked for, if there is one."""
        blanks = self.blanks
        return self.chosen if self.chosen in blanks else next(iter(blanks), None)

    @property
    def may_retry(self) -> bool:
        """Whether the die in hand may be thrown again if it has missed."""
        return len(self.hand) == 1 and self.misses + 1 < self.rules.last_die_tries

    def question(self) -> Question | None:
        """The complete throw, or the offer, checked as `advise` checks it."""
        if not self.is_advised or self.blanks:
            return None
        hand, (turn, offer) = self.hand, self.offer or (self.turn, 0)
        faces, thrown = [dict(self.shown)[place] for place in hand], [self.dice[place] for place in hand]
        dice, other, *later = rotated(self.table.sets, self.mover)
        return checked_table_question(
            self.rules, faces, turn, self._by_seat, self.seat, dice, other, thrown, self.triple, offer, later
        )

    def with_standing(self, player: int, standing: Standing) -> Self:
        return replace(self, standings=(*self.standings[:player], standing, *self.standings[player + 1 :]))

    def turn_of(self, player: int, last_bank: tuple[int, int] | None = None) -> Self:
        return type(self)(self.table, player % self.rules.players, self.standings, last_bank=last_bank)

    def at(self, table: Table) -> Self:
        """The same scores and mover at another table. The turn stays too, and the faces if the mover's dice do."""
        rules, standings = table.rules, self.standings
        standings = standings if rules.farkle_penalty else tuple(Standing(each.score) for each in standings)
        game = type(self)(table, self.mover if self.mover < rules.players else ME, standings)
        if game.mover != self.mover or not game.is_advised:
            return game
        if rules.dice != self.rules.dice:
            return replace(game, turn=self.turn)
        last_bank = self.last_bank if self.last_bank and 0 < self.last_bank[1] <= rules.bank_dice else None
        triple = self.triple if rules.add_to_triple else ()
        kept = replace(self, table=table, standings=standings, triple=triple, last_bank=last_bank, won_at_once=False)
        if kept.dice == self.dice:
            return kept
        return replace(kept, shown=(), aside=tuple((place, None) for place, _ in self.aside))
