"""A game at a real table, as far as the adviser has been told of it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from engine.farkle.die import DiceSet, whole_set
from engine.farkle.exact.advice import checked_player, checked_steps
from engine.farkle.personas.answer import Answer
from engine.farkle.position import PlayerState, is_over, position_of, settle
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from evolve.games.farkle.advice import Question, Standing, checked_question

ME, OPPONENT = 0, 1
_KEYS = ("me", "opponent")


@dataclass(frozen=True)
class RealGame:
    """A die goes by its place in the player's set, whether it is thrown or set aside."""

    rules: Rules
    sets: tuple[DiceSet, DiceSet]
    seat: int = 0
    standings: tuple[Standing, ...] = (Standing(), Standing())
    turn: int = 0
    shown: tuple[tuple[int, int], ...] = ()  # the place and face of each die of this throw, in the order of the taps
    aside: tuple[tuple[int, int | None], ...] = ()  # the same for the dice set aside, whose faces may be unknown
    chosen: int | None = None  # the die that the next face is for
    awaits_opponent: bool = False
    ending: str = ""

    @property
    def dice(self) -> DiceSet:
        return whole_set(self.sets[ME], self.rules.dice)

    @property
    def hand(self) -> list[int]:
        return [place for place in range(self.rules.dice) if place not in dict(self.aside)]

    @property
    def next_die(self) -> int | None:
        """The die whose face is asked for, or None if the throw is complete."""
        blank = [place for place in self.hand if place not in dict(self.shown)]
        return self.chosen if self.chosen in blank else next(iter(blank), None)

    def score(self, side: int) -> int:
        given = self.standings[side].score
        return self.rules.starts[self.seat ^ side] if given is None else given

    def question(self, answer: Answer | None = None) -> Question | None:
        """The complete throw, checked as `advise` checks it."""
        if self.next_die is not None or self.ending:
            return None
        faces, thrown = [dict(self.shown)[place] for place in self.hand], [self.dice[place] for place in self.hand]
        me, opponent = self.standings
        checked = checked_question(self.rules, faces, self.turn, me, opponent, self.seat, *self.sets, thrown)
        return checked._replace(answer=answer)

    def under(self, rules: Rules, sets: tuple[DiceSet, DiceSet]) -> Self:
        """The same scores under other rules or with other dice. The throw stays if the player's dice do."""
        standings = self.standings if rules.farkle_penalty else tuple(Standing(each.score) for each in self.standings)
        game = replace(self, rules=rules, sets=sets, standings=standings, ending="")
        return game if game.dice == self.dice else replace(game, shown=(), aside=(), chosen=None)

    def with_standing(self, side: int, standing: Standing) -> Self:
        standings = tuple(standing if at == side else each for at, each in enumerate(self.standings))
        return replace(self, standings=standings, ending="", awaits_opponent=self.awaits_opponent and side == ME)

    def with_face(self, number: int) -> Self:
        """Give the next die its face of this number, which for a 1 may be a joker."""
        if (place := self.next_die) is None or self.ending or not self.dice[place].weights[number - 1]:
            return self
        face = self.dice[place].faces[number - 1]
        return replace(self, shown=(*self.shown, (place, face)), chosen=None, awaits_opponent=False)

    def asking_for(self, place: int) -> Self:
        """Take a die into the hand, without its face."""
        shown = tuple(each for each in self.shown if each[0] != place)
        return replace(self, shown=shown, aside=tuple(each for each in self.aside if each[0] != place), chosen=place)

    def without_blanks(self) -> Self:
        """Take the dice that have no face as set aside earlier in the turn."""
        blank = [(place, None) for place in self.hand if place not in dict(self.shown)]
        return replace(self, aside=(*self.aside, *blank)) if self.shown else self

    def after_keeping(self, places: Collection[int], points: int, bank: bool) -> Self:
        """Make a move. Its `places` are those in the throw."""
        if bank:
            return self.after_turn(ME, self.turn + points)
        aside = (*self.aside, *((self.hand[at], dict(self.shown)[self.hand[at]]) for at in places))
        return replace(self, turn=self.turn + points, shown=(), aside=aside if len(aside) < self.rules.dice else ())

    def _state(self, side: int) -> PlayerState:
        keys = [_KEYS[side] + end for end in ("", "_farkles", "_opened")]
        return checked_player(self.rules, keys, self.score(side), *self.standings[side][1:])

    def after_turn(self, side: int, banked: int) -> Self:
        """End a player's turn with these points banked; 0 is a farkle."""
        tables, before = compile_rules(self.rules), self._state(side)
        after = settle(tables, before, checked_steps(self.rules, "banked", banked))
        opened = bool(after.opened) if self.rules.farkle_penalty else None
        game = self.with_standing(side, Standing(int(after.score) * tables.unit, int(after.streak), opened))
        lead, ending = game.score(ME) - game.score(OPPONENT), ""
        if is_over(tables, position_of(tables, self.seat ^ side, before, self._state(1 - side)), after.score):
            verdict = "You win" if lead > 0 else "Your opponent wins" if lead else "A draw"
            ending = f"{verdict}, {game.score(ME):,} : {game.score(OPPONENT):,}."
        return replace(game, turn=0, shown=(), aside=(), awaits_opponent=side == ME and not ending, ending=ending)
