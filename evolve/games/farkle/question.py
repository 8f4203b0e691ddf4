"""A position that someone asks about, and the checks that it can arise."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.die import DiceSet, Die, face_text, whole_set
from engine.farkle.exact.advice import (
    checked_player,
    checked_position,
    checked_steps,
)
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.hands import check_shared_dice, hands_of, hands_under
from engine.farkle.personas.answer import Answer
from engine.farkle.position import PlayerState, Position, Start, may_take_over, position_among
from engine.farkle.rules import Rules
from engine.farkle.scoring import legal_keeps, triples
from engine.farkle.simulate.game import rotated
from engine.farkle.tables import compile_rules

_ME, _OPPONENT = ("me", "me_farkles", "me_opened"), ("opponent", "opponent_farkles", "opponent_opened")
_TABLE = "scores", "farkles", "opened"


class Standing(NamedTuple):
    """A player as the user gives them."""

    score: int | None = None  # in points; None is as at the start of a game
    farkles: int = 0  # in a row
    opened: bool | None = None  # None: only if penalties alone cannot explain the score


class Question(NamedTuple):
    """A throw, or an offer to take over, in a position that can arise."""

    rules: Rules
    position: Position
    turn: int  # in points, before this throw, or on offer
    faces: tuple[int, ...]
    dice: DiceSet = ()
    other_dice: DiceSet = ()
    thrown: DiceSet = ()  # the die that shows each face; it may be left out if all dice are alike
    answer: Answer | None = None  # whose opponents to reckon with, instead of optimal play
    triple: tuple[int, ...] = ()  # that lies aside, and may be added to
    offer: int = 0  # the dice on offer; then there are no faces
    standings: tuple[PlayerState, ...] = ()  # by seat
    later_dice: tuple[DiceSet, ...] = ()  # of those who follow the next player, unless all have `other_dice`

    @property
    def sets(self) -> list[DiceSet]:
        """In the order of play, from the player who is asked."""
        return [self.dice, self.other_dice, *(self.later_dice or [self.other_dice] * (self.rules.players - 2))]

    @property
    def shown_by(self) -> DiceSet:
        return self.thrown or whole_set(self.dice, self.rules.dice)[: self.offer or len(self.faces)]

    @property
    def start(self) -> Start:
        turn = self.turn // compile_rules(self.rules).unit
        hand = hands_under(self.rules, self.dice).number(self.shown_by, self.triple)
        return Start(self.position.seat, self.standings, turn, hand, bool(self.offer))

    @property
    def lower_score(self) -> int:
        """The lower of both scores. On a last turn only the gap counts, so any solution will do."""
        return 0 if self.position.last_turn else min(self.position.me.score, self.position.opponent)


def _checked_thrown(rules: Rules, dice: DiceSet, faces: Sequence[int], thrown: Sequence[Die] | None) -> DiceSet:
    """The die that shows each face."""
    whole = whole_set(dice, rules.dice)
    by_order = thrown is None and len(set(whole)) > 1
    if by_order and len(faces) < len(whole):
        example = ",".join(die.id for die in whole[-len(faces) :])
        raise SettingError("thrown", f"say which of your dice were thrown, in their order, as in thrown=[{example}]")
    thrown = whole[: len(faces)] if thrown is None else tuple(thrown)
    if len(thrown) != len(faces):
        raise SettingError("thrown", f"give one die for each of the {len(faces)} faces, not {len(thrown)}")
    hands_of(rules.dice, dice).number(thrown)
    for place, (die, face) in enumerate(zip(thrown, faces, strict=True), 1):
        if not dict(zip(die.faces, die.weights, strict=True)).get(face):
            joker = "; its face 1 is a joker, written J" if die.joker and face == 1 else ""
            order = ". List the faces in the order of your dice, or give thrown=" if by_order else ""
            owner = "" if dice else ". Give your dice with p1_dice="
            raise SettingError(
                "dice", f"die {place} is {die.id}, which never shows {face_text(face)}{joker}{order}{owner}"
            )
    return thrown


def _check_triple(rules: Rules, question: Question) -> None:
    triple, aside = question.triple, rules.dice - len(question.faces)
    if not rules.add_to_triple:
        raise SettingError("triple", "dice are added to a triple only under rules.add_to_triple=true")
    if question.offer:
        raise SettingError("triple", "whoever takes over inherits no triple, so leave it out")
    if triple not in triples(rules.dice - 1):
        raise SettingError("triple", "give the three or more like dice that lie aside, as in triple=[2,2,2]")
    if len(triple) > aside:
        raise SettingError("triple", f"{len(triple)} dice cannot lie aside when {len(question.faces)} were thrown")
    if not question.turn:
        raise SettingError("turn", "give the turn's points so far, which include the triple")


def _check_offer(rules: Rules, question: Question) -> None:
    tables = compile_rules(rules)
    if not rules.piggyback:
        raise SettingError("offer", "a turn is taken over only under rules.piggyback=true")
    if question.faces:
        raise SettingError("offer", "taking over is decided before the throw, so give either dice or offer")
    if question.offer > rules.bank_dice:
        raise SettingError("offer", f"under these rules a bank leaves at most {rules.bank_dice} dice")
    if not question.turn:
        raise SettingError("turn", "give the points that the player before you banked")
    if not may_take_over(tables, question.position, question.turn // tables.unit):
        is_barred = rules.opening and not question.position.me.opened
        why = "you have not banked yet" if is_barred else "those points would take you to the target or past it"
        raise SettingError("offer", f"you may not take over, since {why}. Start afresh")


def _checked(question: Question, thrown: Sequence[Die] | None) -> Question:
    """Check all but the scores, and fill in the dice."""
    rules, tables = question.rules, compile_rules(question.rules)
    check_shared_dice(rules, question.sets)
    turn = checked_steps(rules, "turn", question.turn)
    if question.triple:
        _check_triple(rules, question)
    if question.offer:
        _check_offer(rules, question)
        return question
    if tables.lands and question.position.me.score + turn >= tables.target:
        raise SettingError("turn", f"{question.turn} cannot occur; a turn that lands is banked, and none may go past")
    legal_keeps(rules.melds, question.faces)
    return question._replace(thrown=_checked_thrown(rules, question.dice, question.faces, thrown))


def _checked_player(rules: Rules, keys: Sequence[str], seat: int, standing: Standing) -> PlayerState:
    score, farkles, opened = standing
    return checked_player(rules, keys, rules.starts[seat] if score is None else score, farkles, opened)


def checked_question(
    rules: Rules,
    faces: Sequence[int],
    turn: int,
    me: Standing,
    opponent: Standing,
    seat: int,
    dice: DiceSet = (),
    other_dice: DiceSet = (),
    thrown: Sequence[Die] | None = None,
    triple: Sequence[int] = (),
    offer: int = 0,
    exact: bool = True,
) -> Question:
    """Refuse what cannot occur, or cannot be solved, by the names of the settings of `advise`. Seats are 0 and 1."""
    if exact:
        check_solvable(rules, dice, other_dice)
    players = _checked_player(rules, _ME, seat, me), _checked_player(rules, _OPPONENT, 1 - seat, opponent)
    question = Question(rules, checked_position(rules, seat, *players), turn, tuple(faces), dice, other_dice)
    question = question._replace(triple=tuple(triple), offer=offer, standings=tuple(rotated(players, -seat)))
    question = _checked(question, thrown)
    if exact:
        check_exact(question)
    return question


def check_exact(question: Question) -> None:
    rules, sets = question.rules, (question.dice, question.other_dice)
    check_solvable(rules, *sets)
    states = usual_states(rules, SOLVE_STEPS, covered_from(rules, question.lower_score))
    check_states(rules, states, SOLVE_STEPS, *sets)


def has_won_before(rules: Rules, winner: int, seat: int) -> bool:
    """Whether a score at the target in the seat `winner` leaves `seat` no further turn."""
    return winner == seat or rules.ending == "immediate" or (rules.ending == "equal_turns" and winner > seat)


def checked_standings(rules: Rules, standings: Sequence[Standing], seat: int) -> tuple[PlayerState, ...]:
    """Those of all seats, if this seat can be on turn with them. Seats count from 0."""
    tables, players = compile_rules(rules), [_checked_player(rules, _TABLE, *each) for each in enumerate(standings)]
    for other in (other for other, each in enumerate(players) if each.score >= tables.target):
        reached = f"seat {other + 1} has reached the target"
        if tables.lands and players[other].score > tables.target:
            raise SettingError("scores", f"under rules.landing=exact no score passes {rules.target}")
        if other == seat:
            raise SettingError("scores", f"{reached}, so it has no further turn")
        if has_won_before(rules, other, seat):
            raise SettingError(
                "scores", f"{reached}, and under {rules.ending} that leaves seat {seat + 1} no last turn"
            )
    return tuple(players)


def position_at(rules: Rules, players: Sequence[PlayerState], seat: int) -> Position:
    me, *others = rotated(players, seat)
    return position_among(compile_rules(rules), seat, me, max(others).score, others[0])


def checked_table_question(
    rules: Rules,
    faces: Sequence[int],
    turn: int,
    standings: Sequence[Standing],
    seat: int,
    dice: DiceSet = (),
    other_dice: DiceSet = (),
    thrown: Sequence[Die] | None = None,
    triple: Sequence[int] = (),
    offer: int = 0,
    later_dice: Sequence[DiceSet] = (),
) -> Question:
    """`checked_question` for any number of seats, and without regard to the exact methods."""
    players = checked_standings(rules, standings, seat)
    question = Question(rules, position_at(rules, players, seat), turn, tuple(faces), dice, other_dice)
    question = question._replace(triple=tuple(triple), offer=offer, standings=players, later_dice=tuple(later_dice))
    return _checked(question, thrown)
