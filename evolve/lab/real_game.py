"""A game at a real table, as far as the adviser has been told of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from engine.errors import SettingError
from engine.farkle.die import JOKER, DiceSet, whole_set
from engine.farkle.exact.advice import checked_player, checked_steps
from engine.farkle.personas.answer import Answer
from engine.farkle.position import PlayerState, is_over, may_take_over, position_of, room, settle
from engine.farkle.rules import Rules
from engine.farkle.scoring import sets_beside
from engine.farkle.simulate.game import Action, Throw
from engine.farkle.tables import compile_rules
from evolve.files.names import set_words
from evolve.games.farkle.advice import Question, Standing, checked_question, scores_of
from evolve.games.farkle.log_rows import Noted
from evolve.output.terminal import dice_text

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
    triple: tuple[int, ...] = ()  # among the dice aside, if it may be added to
    offer: int = 0  # the dice that the opponent left, while the player may take over `turn`
    misses: int = 0  # of the single die in hand
    log: tuple[Noted, ...] = field(default=(), compare=False)  # the player's throws, from earlier games too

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
        return None if self.offer else self.chosen if self.chosen in blank else next(iter(blank), None)

    def score(self, side: int) -> int:
        given = self.standings[side].score
        return self.rules.starts[self.seat ^ side] if given is None else given

    def question(self, answer: Answer | None = None) -> Question | None:
        """The complete throw, or the offer, checked as `advise` checks it."""
        if self.next_die is not None or self.ending:
            return None
        hand = [] if self.offer else self.hand
        faces, thrown = [dict(self.shown)[place] for place in hand], [self.dice[place] for place in hand]
        me, opponent = self.standings
        checked = checked_question(
            self.rules, faces, self.turn, me, opponent, self.seat, *self.sets, thrown, self.triple, self.offer
        )
        return checked._replace(answer=answer)

    def under(self, rules: Rules, sets: tuple[DiceSet, DiceSet]) -> Self:
        """The same scores under other rules or with other dice. The throw stays if the player's dice do."""
        standings = self.standings if rules.farkle_penalty else tuple(Standing(each.score) for each in self.standings)
        game = replace(self, rules=rules, sets=sets, standings=standings, ending="")
        game = game if (rules, sets[ME]) == (self.rules, self.sets[ME]) else replace(game, log=())  # it has one of each
        game = replace(game, triple=self.triple if rules.add_to_triple else ())
        game = game.after_offer(False) if self.offer and not rules.piggyback else game
        return game if game.dice == self.dice else replace(game, shown=(), aside=(), chosen=None, triple=())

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
        aside = tuple(each for each in self.aside if each[0] != place)
        triple = self.triple if len(self.triple) <= len(aside) else ()
        return replace(self, shown=shown, aside=aside, chosen=place, triple=triple)

    def without_blanks(self) -> Self:
        """Take the dice that have no face as set aside earlier in the turn."""
        blank = [(place, None) for place in self.hand if place not in dict(self.shown)]
        return replace(self, aside=(*self.aside, *blank)) if self.shown else self

    def noting(self, question: Question, places: Sequence[int] = (), bank: bool = False) -> Self:
        """Log this throw, and the places in it of the dice that are kept. The opponent's throws are not known."""
        at, about = question.position, {"player": "You"} | scores_of(question).as_json()
        if self.rules.farkle_penalty:
            about |= {"me_opened": bool(at.me.opened), "opponent_opened": bool(at.opponent_opened)}
        if question.triple:
            about["triple"] = dice_text(question.triple)
        if question.other_dice:
            about["opponent_kinds"] = set_words(die.id for die in question.other_dice)
        action: Action = "bank" if bank else "throw" if places else "farkle"
        kept = tuple(sorted(question.faces[place] for place in places))
        throw = Throw(0, at.seat, question.faces, kept, 0, 0, action, "", (), question.thrown, tuple(places))
        return replace(self, log=(*self.log, Noted.of(about, throw, bool(question.dice))))

    def after_keeping(self, places: Collection[int], points: int, bank: bool) -> Self:
        """Make a move. Its `places` are those in the throw."""
        if bank:
            return self.after_turn(ME, self.turn + points)
        kept = {self.hand[at]: dict(self.shown)[self.hand[at]] for at in places}
        game, faces = replace(self, turn=self.turn + points, shown=(), misses=0), tuple(sorted(kept.values()))
        if len(kept) == len(self.hand):
            return replace(game, aside=(), triple=())
        triple = sets_beside(self.rules.melds, JOKER in faces, self.triple)[faces][1]
        return replace(game, aside=(*self.aside, *kept.items()), triple=triple)

    @property
    def may_retry(self) -> bool:
        """Whether the die in hand may be thrown again if it has missed."""
        return len(self.hand) == 1 and self.misses + 1 < self.rules.last_die_tries

    def after_miss(self) -> Self:
        return replace(self, shown=(), misses=self.misses + 1)

    def after_offer(self, takes: bool) -> Self:
        aside = tuple((place, None) for place in range(self.offer, self.rules.dice))
        return replace(self, offer=0, aside=aside) if takes else replace(self, offer=0, turn=0)

    def _state(self, side: int) -> PlayerState:
        keys = [_KEYS[side] + end for end in ("", "_farkles", "_opened")]
        return checked_player(self.rules, keys, self.score(side), *self.standings[side][1:])

    def after_turn(self, side: int, banked: int, left: int = 0) -> Self:
        """End a player's turn with these points banked; 0 is a farkle. The opponent's leaves `left` dice on offer."""
        tables, before = compile_rules(self.rules), self._state(side)
        steps = checked_steps(self.rules, "banked", banked)
        position, after = (
            position_of(tables, self.seat ^ side, before, self._state(1 - side)),
            settle(tables, before, steps),
        )
        if steps > room(tables, position):
            raise SettingError("banked", f"{banked} would pass the target, which must be hit exactly")
        opened = bool(after.opened) if self.rules.farkle_penalty else None
        game = self.with_standing(side, Standing(int(after.score) * tables.unit, int(after.streak), opened))
        lead, ending = game.score(ME) - game.score(OPPONENT), ""
        if is_over(tables, position, after.score):
            verdict = "You win" if lead > 0 else "Your opponent wins" if lead else "A draw"
            ending = f"{verdict}, {game.score(ME):,} : {game.score(OPPONENT):,}."
        game = replace(game, turn=0, shown=(), aside=(), triple=(), offer=0, misses=0)
        if left and not ending and may_take_over(tables, position_of(tables, self.seat, self._state(ME), after), steps):
            game = replace(game, turn=banked, offer=left)
        return replace(game, awaits_opponent=side == ME and not ending, ending=ending)
