"""The advice on one throw or offer: exact for two, and from games that are played out at any table."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.farkle.die import DiceSet, written_faces
from engine.farkle.exact.advice import (
    advise,
    after_farkle,
    after_throwing,
)
from engine.farkle.hands import hands_under
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.solved import Optimal
from engine.farkle.scoring import wins_at_once
from engine.farkle.tables import compile_rules
from engine.statistics import Estimate
from evolve.files.persona_file import Player
from evolve.games.farkle.playouts import Playouts, after
from evolve.games.farkle.question import (
    Question,
)
from evolve.games.farkle.solutions import Solutions
from evolve.output.terminal import percent
from evolve.runs.results import Fields, Result, inline, optional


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
