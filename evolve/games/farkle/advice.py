"""The advice on one throw or offer: exact for two, and from games that are played out at any table."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from engine.errors import SettingError
from engine.farkle.die import DiceSet, Die, face_text, whole_set, written_faces
from engine.farkle.exact.advice import (
    advise,
    after_farkle,
    after_throwing,
    checked_player,
    checked_position,
    checked_steps,
)
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.hands import check_shared_dice, hands_of, hands_under
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.solved import Optimal
from engine.farkle.position import PlayerState, Position, Start, may_take_over, position_among
from engine.farkle.rules import Rules
from engine.farkle.scoring import legal_keeps, triples, wins_at_once
from engine.farkle.simulate.game import rotated
from engine.farkle.tables import compile_rules
from engine.statistics import Estimate
from evolve.files.persona_file import Player
from evolve.games.farkle.playouts import Playouts, after
from evolve.games.farkle.solutions import Solutions
from evolve.output.terminal import percent
from evolve.runs.results import Fields, Result, inline, optional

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


@dataclass(frozen=True, kw_only=True)
class Choice(Result):
    keep: list[int | str]
    bank: bool
    win_share: float
    low: float | None = optional()  # of the share's 95% interval, if the game was played out
    high: float | None = optional()
    take_over: bool | None = optional()  # the answer to an offer, which keeps nothing
    # Ordinary dice are all alike, so only loaded ones are named, and given their places in the throw, from 1.
    set_aside: list[str] | None = optional()
    places: list[int] | None = optional()

    @property
    def share_text(self) -> str:
        if self.low is None or self.high is None:
            return percent(self.win_share)
        return f"{percent(self.win_share)} ({100 * self.low:.2f}–{100 * self.high:.2f})"


@dataclass(frozen=True, kw_only=True)
class Move(Choice):
    points: int
    dice_left: int
    cost: float  # the win share given up
    cost_low: float | None = optional()
    cost_high: float | None = optional()
    games: int | None = optional()
    too_close: bool | None = optional()  # whether it is not the best move, but cannot be told apart from it

    @property
    def cost_text(self) -> str:
        """In share points."""
        if self.cost_high is None:
            return f"{100 * self.cost:.2f}"
        return f"{100 * self.cost:.2f} ± {100 * (self.cost_high - self.cost):.2f}" if self.cost_high else "0"


@dataclass(frozen=True, kw_only=True)
class Scores(Result):
    seat: int
    turn: int
    me: int
    opponent: int
    me_farkles: int | None = optional()  # in a row, under a penalty
    opponent_farkles: int | None = optional()
    scores: list[int] | None = optional()  # by seat, at a table of more than two, where `opponent` is the best other
    triple: list[int] | None = optional()
    offer: int | None = optional()


@dataclass(frozen=True, kw_only=True)
class Advice(Result):
    best: Choice = inline()  # it keeps nothing after a farkle, or a throw that wins at once
    farkle: bool
    wins: bool
    may_retry: bool | None = optional()  # it is no farkle yet if the player has a try left
    moves: list[Move]  # best first
    dice: list[int | str]
    thrown: list[str] | None = optional()
    position: Scores


def against_dice(answer: Answer, dice: DiceSet | None) -> Answer:
    """The answer to the same opponents if they throw these dice. With None they keep their own."""
    if dice is None:
        return answer
    opponents = (replace(each, persona=replace(each.persona, dice=dice)) for each in answer.opponents)
    return replace(answer, opponents=tuple(opponents))


def anew_notes(player: Player, answer: Answer) -> list[str]:
    """`answer` is what `against_dice` made of the player."""
    note = f"{player.name} is solved anew for the opponent's dice. In a match it plays for those in its file."
    return [note] if answer != player.persona else []


def basis_note(player: Player) -> str:
    """What the advice takes from a persona."""
    if isinstance(player.persona, Answer):
        return f"The shares are those of {player.name} against the opponents in its file."
    return f"The advice is optimal play with the dice of {player.name}, and not that persona's own move."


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


def scores_of(question: Question) -> Scores:
    at, unit = question.position, compile_rules(question.rules).unit
    scores = Scores(seat=at.seat + 1, turn=question.turn, me=at.me.score * unit, opponent=at.opponent * unit)
    scores = replace(scores, triple=list(question.triple) or None, offer=question.offer or None)
    if question.rules.players > 2:
        scores = replace(scores, scores=[each.score * unit for each in question.standings])
    if not question.rules.farkle_penalty:
        return scores
    return replace(scores, me_farkles=at.me.streak, opponent_farkles=None if scores.scores else at.opponent_streak)


def position_fields(question: Question) -> Fields:
    """The position as the settings of `advise`, which are also the columns of a log."""
    at, position, players = scores_of(question), question.position, question.standings
    scores: Fields = {"scores": at.scores}
    counts: Fields = {"farkles": [each.streak for each in players], "opened": [bool(each.opened) for each in players]}
    if not at.scores:
        scores = {"me": at.me, "opponent": at.opponent}
        counts = {"me_farkles": at.me_farkles, "opponent_farkles": at.opponent_farkles}
        counts |= {"me_opened": bool(position.me.opened), "opponent_opened": bool(position.opponent_opened)}
    fields = {"turn": at.turn} | scores | {"seat": at.seat} | (counts if question.rules.farkle_penalty else {})
    return fields | {key: value for key, value in (("triple", at.triple), ("offer", at.offer)) if value}


def _move(question: Question, keep: Sequence[int], places: Sequence[int], **fields: Any) -> Move:
    if question.dice and not question.offer:
        fields |= {"set_aside": [question.shown_by[at].id for at in places], "places": [at + 1 for at in places]}
    return Move(keep=written_faces(keep), **fields)


def _answer(question: Question, takes: bool, **fields: Any) -> Move:
    points, dice = (question.turn, question.offer) if takes else (0, question.rules.dice)
    return _move(question, (), (), bank=False, take_over=takes, points=points, dice_left=dice, **fields)


def _bounds(share: Estimate) -> dict[str, float]:
    return {"win_share": share.value, "low": share.low, "high": share.high}


def _advice(question: Question, moves: list[Move], without_move: Callable[[], dict[str, float]]) -> Advice:
    """`without_move` gives the fields of the share after a farkle, or a throw that wins at once."""
    rules, faces = question.rules, question.faces
    wins = bool(faces) and wins_at_once(rules.melds, faces)
    best = moves[0] if moves else _move(question, (), (), bank=False, points=0, dice_left=0, cost=0, **without_move())
    farkle = not (moves or wins)
    return Advice(
        best=Choice(**{each.name: getattr(best, each.name) for each in dataclasses.fields(Choice)}),
        farkle=farkle,
        wins=wins,
        may_retry=(farkle and len(faces) == 1 and rules.last_die_tries > 1) or None,
        moves=moves,
        dice=written_faces(faces),
        thrown=[die.id for die in question.shown_by] if question.dice else None,
        position=scores_of(question),
    )


def advice_on(question: Question, solutions: Solutions) -> Advice:
    """Under optimal play by two, or else against the opponents of the question's `answer`."""
    rules, position, turn, faces, dice, other_dice, _, answer, triple, offer, *_ = question
    solution = solutions.solution(answer or Optimal(dice=dice, other_dice=other_dice), rules, question.lower_score)
    if offer:
        starts = {True: (turn, question.start.hand), False: (0, compile_rules(rules, dice).whole)}
        shares = {takes: after_throwing(rules, solution, position, *each) for takes, each in starts.items()}
        moves = [_answer(question, takes, win_share=share, cost=0) for takes, share in shares.items()]
        moves.sort(key=lambda each: -each.win_share)
    else:
        moves = [
            _move(
                question,
                x.keep,
                x.places,
                bank=x.bank,
                points=x.points,
                dice_left=x.dice_left,
                win_share=x.win_share,
                cost=0,
            )
            for x in advise(rules, solution, position, turn, faces, question.shown_by, triple)
        ]

    def without_move() -> dict[str, float]:
        return {"win_share": 1.0 if wins_at_once(rules.melds, faces) else after_farkle(rules, solution, position)}

    return _advice(question, [replace(x, cost=max(moves[0].win_share - x.win_share, 0.0)) for x in moves], without_move)


def played_advice(question: Question, playouts: Playouts, games: int | None = None) -> Advice:
    """From playing each move out, at most so many times."""
    hands, start, thrown = hands_under(question.rules, question.dice), question.start, question.shown_by
    order = sorted(range(len(question.faces)), key=lambda place: hands.kinds.index(thrown[place]))  # as in a hand
    faces, moves = [question.faces[place] for place in order], list[Move]()
    for move, share, cost, played in playouts.moves(start, faces, games):
        fields: dict[str, Any] = {"cost": cost.value, "cost_low": cost.low, "cost_high": cost.high, "games": played}
        fields |= _bounds(share) | {"too_close": bool(moves) and cost.low <= 0}
        if kept := move.choice:
            places = sorted((order[place] for place in kept.places), key=lambda place: (question.faces[place], place))
            fields |= {"bank": move.bank, "points": kept.points, "dice_left": len(hands.dice[kept.left])}
            moves.append(_move(question, kept.dice, places, **fields))
        else:
            moves.append(_answer(question, move.take_over, **fields))

    def without_move() -> dict[str, float]:
        return _bounds(playouts.shares(after(playouts.game(start, faces), None), games)[question.position.seat])

    return _advice(question, moves, without_move)
