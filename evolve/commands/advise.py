"""`farkle advise`"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

from engine.errors import SettingError, UserError
from engine.farkle.die import DiceSet
from engine.farkle.personas.answer import Answer
from engine.farkle.personas.base import dice_words
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.solved import Solved
from engine.farkle.rules import MAX_TARGET, MOST_PLAYERS, Points
from engine.farkle.scoring import read_throw
from engine.farkle.simulate.game import rotated
from engine.limits import Range
from evolve.files import schema
from evolve.files.dice_lists import counted
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import (
    Advice,
    Choice,
    Move,
    Scores,
    advice_on,
    against_dice,
    anew_notes,
    basis_note,
    played_advice,
)
from evolve.games.farkle.playouts import Playouts
from evolve.games.farkle.question import Question, Standing, checked_question, checked_table_question
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Method
from evolve.games.stated import StatedGame
from evolve.launch.command import Command
from evolve.output.terminal import dice_text, heading, percent, table
from evolve.output.words import listed
from evolve.runs.results import Result, inline, optional
from evolve.runs.session import Session
from evolve.settings.common import Config, Farkle
from evolve.settings.dice import SEAT_DICE, holding
from evolve.settings.no_effect import Condition, Effects
from evolve.settings.players import Roster, check_playable, origin_notes
from evolve.settings.recorded import Seed, Store

_TIE = 1e-12  # of win share
Score = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]
Count = Annotated[int, Range(0, MAX_TARGET)]


@dataclass(frozen=True, kw_only=True)
class Settings(Store, Farkle):
    dice: tuple[Any, ...] | None
    thrown: Any
    persona: Any
    turn: Points
    triple: tuple[int, ...] | None
    offer: Annotated[int, Range(1, 6)] | None
    me: Score | None
    opponent: Score | None
    me_farkles: Count
    opponent_farkles: Count
    me_opened: bool | None
    opponent_opened: bool | None
    scores: tuple[Score, ...] | None
    farkles: tuple[Count, ...] | None
    opened: tuple[bool, ...] | None
    seat: Annotated[int, Range(1, MOST_PLAYERS)] | None
    method: Method
    played_by: Any
    games: Annotated[int, Range(1, 10_000_000)] | None
    seed: Seed
    p3_dice: Any
    p4_dice: Any
    p5_dice: Any
    p6_dice: Any
    p7_dice: Any
    p8_dice: Any

    @property
    def is_played_out(self) -> bool:
        return self.method == "simulate" or (self.method == "auto" and self.rules.players > 2)


class Job(NamedTuple):
    settings: Settings
    questions: list[Question]  # one for each seat that was asked about, and in which the position can arise
    player: Player | None
    played_by: Player | None = None


@dataclass(frozen=True, kw_only=True)
class Advised(Result):
    advice: Advice = inline()
    other_seat: Advice | None = optional()  # if no seat was given, and the second changes the move
    other_seat_share: float | None = optional()  # if it does not
    persona: str | None = optional()
    played_by: str | None = optional()  # if the games were played out
    seed: int | None = optional()
    game: StatedGame = inline()


def _answer_of(player: Player | None, settings: Settings) -> Answer | None:
    if settings.is_played_out or not (player and isinstance(answer := player.persona, Answer)):
        return None
    return against_dice(answer, settings.given_dice.get("p2_dice"))


def _seated(settings: Settings) -> Settings:
    """With as many players as there are scores."""
    scores, players = settings.scores, settings.rules.players
    if scores is not None and len(scores) != players:
        if not 2 <= len(scores) <= MOST_PLAYERS:
            raise SettingError("scores", f"give one for each of 2 to {MOST_PLAYERS} seats, as in scores=[0,500,1250]")
        if players > 2:
            cure = f"Give every seat's score, or add rules.players={len(scores)}"
            raise SettingError("scores", f"there are {len(scores)}, but the rules seat {players} players. {cure}")
        settings = replace(settings, rules=replace(settings.rules, players=(players := len(scores))))
    if settings.seat and settings.seat > players:
        raise SettingError("seat", f"there are only {players} seats. Give a score for each, as in scores=[0,500,1250]")
    if extra := [key for key in SEAT_DICE[players:] if key in settings.given_dice]:
        raise SettingError(
            extra[0], f"there are only {players} players. Give a score for each, as in scores=[0,500,1250]"
        )
    return settings


def _standings(settings: Settings, seat: int) -> list[Standing]:
    """By seat."""
    me = Standing(settings.me, settings.me_farkles, settings.me_opened)
    opponent = Standing(settings.opponent, settings.opponent_farkles, settings.opponent_opened)
    players = settings.rules.players
    if players == 2 and settings.scores is None and settings.farkles is None and settings.opened is None:
        return rotated([me, opponent], -seat)
    if me.score is not None or opponent != Standing():
        raise SettingError(
            "scores", "give every seat's score in this list, and leave out me and all about the opponent"
        )
    if settings.seat is None and (settings.scores or settings.farkles or settings.opened):
        raise SettingError("seat", f"say which of the scores is yours, from 1 for whoever started to {players}")
    if len(farkles := settings.farkles or [0] * players) != players:
        raise SettingError("farkles", f"give one number for each of the {players} seats")
    if len(opened := settings.opened or [None] * players) != players:
        raise SettingError("opened", f"give true or false for each of the {players} seats")
    found = [Standing(*each) for each in zip(settings.scores or [None] * players, farkles, opened, strict=True)]
    own = opened[seat] if me.opened is None else me.opened
    found[seat] = Standing(found[seat].score, me.farkles or farkles[seat], own)
    return found


def _played_by(settings: Settings, sets: list[DiceSet]) -> Player | None:
    if settings.played_by is None or not settings.is_played_out:
        return None
    player = Roster(settings).read(settings.played_by, "played_by")
    if isinstance(player.persona, Scripted | Solved):
        raise SettingError("played_by", f"{player.name} cannot play games out; name a persona with genes, or max-score")
    check_playable([holding(player, dice) for dice in sets], settings.rules, exact=False)
    return player


def check(config: Config) -> Job:
    settings = _seated(schema.read(Settings, config))
    rules, player = settings.rules, None
    if settings.dice is None and not settings.offer:
        ask = ", or the dice that you could take over, as in offer=2" if rules.piggyback else ""
        raise UserError(f"dice: give the throw, as in dice=[1,5,2,3,3,6]{ask}")
    if settings.persona is not None:
        check_playable([player := Roster(settings).player(settings.persona, "persona")], rules, exact=False)
    dice, answer = player.persona.dice if player else settings.dice_of("p1_dice"), _answer_of(player, settings)
    named = counted(settings.thrown, settings.catalogue.plus(dice), "thrown")
    thrown = None if settings.thrown is None else [die for die, count in named for _ in range(count)]
    faces = () if settings.dice is None else read_throw(rules.melds, settings.dice)
    other_dice, exact = settings.dice_of("p2_dice"), not settings.is_played_out
    rest = dice, other_dice, thrown, settings.triple or (), settings.offer or 0
    later_dice = [settings.dice_of(key, other_dice) for key in SEAT_DICE[2 : rules.players]]
    questions, errors = [], []
    for seat in [settings.seat - 1] if settings.seat else range(2 if rules.players == 2 else 1):
        standings = _standings(settings, seat)
        try:
            if exact or rules.players == 2:
                me, opponent = standings[seat], standings[seat - 1]
                questions.append(checked_question(rules, faces, settings.turn, me, opponent, seat, *rest, exact))
            else:
                questions.append(
                    checked_table_question(rules, faces, settings.turn, standings, seat, *rest, later_dice)
                )
        except UserError as error:
            errors.append(error)
    if not questions:
        raise errors[0]
    questions = [each._replace(answer=answer) for each in questions]
    return Job(settings, questions, player, _played_by(settings, questions[0].sets))


def _changes_the_move(best: Choice, other: Advice) -> bool:
    """Whether the best move in one seat is worse than the best in the other."""
    same = attrgetter("keep", "bank", "places", "take_over")
    return any(x.cost > _TIE and not x.too_close for x in other.moves if same(x) == same(best))


def _playouts(job: Job, question: Question) -> Playouts:
    sets = rotated(question.sets, -question.position.seat)
    return Playouts(job.settings.setup, sets, job.played_by, job.settings.seed)


def run(job: Job, session: Session) -> Advised:
    settings, questions, player, _ = job
    question, solutions, played_by = questions[0], Solutions(settings.root, session.watcher), None
    if settings.is_played_out:
        session.progress("Playing the moves out", None)
        tables = [_playouts(job, each) for each in questions]
        advice, *others = (played_advice(*each, settings.games) for each in zip(questions, tables, strict=True))
        played_by = tables[0].player
        session.note(*origin_notes([played_by], settings.setup))
    else:
        advice, *others = (advice_on(each, solutions) for each in questions)
    sets = question.sets[1:] if len(set(question.sets[1:])) > 1 else [question.other_dice]
    if player and question.answer:
        session.note(*origin_notes([player], settings.setup), *anew_notes(player, question.answer))
        theirs = {each.persona.dice for each in question.answer.opponents}
        sets = list(theirs) if len(theirs) == 1 else []
    elif player and not played_by:
        session.note(basis_note(player))
    other = next((each for each in others if _changes_the_move(advice.best, each)), None)
    return Advised(
        advice=advice,
        other_seat=other,
        other_seat_share=others[0].best.win_share if others and not other else None,
        persona=player.name if player and question.answer else None,
        played_by=played_by.name if played_by else None,
        seed=settings.seed if played_by else None,
        game=StatedGame.of_farkle(settings.setup, question.dice, *sets),
    )


def _kept(move: Choice) -> str:
    return dice_text(move.keep) + (f" ({', '.join(move.set_aside)})" if move.set_aside else "")


def _words(move: Choice) -> str:
    if move.take_over is not None:
        return "take over" if move.take_over else "start afresh"
    return f"keep {_kept(move)} and {'bank' if move.bank else 'throw on'}"


def _headline(advice: Advice, whose: str = "") -> Any:
    at, farkle = advice.position, "a farkle, unless you have a try left" if advice.may_retry else "a farkle"
    best = farkle if advice.farkle else "it wins the game at once" if advice.wins else _words(advice.best)
    asked = f"{at.turn} with {dice_words(at.offer)}" if at.offer else dice_text(advice.dice)
    share = f"win share {percent(advice.best.win_share)}{' after a farkle' if advice.may_retry else ''}"
    return heading(f"{asked}{whose}: {best} ({share})")


def _position(at: Scores) -> Iterator[str]:
    turn = "" if at.offer else f" and {at.turn} from this turn so far"
    others = f"your opponent has {at.opponent}"
    if at.scores:
        others = f"those who follow you have {listed(rotated(at.scores, at.seat - 1)[1:])}"
    yield f"In seat {at.seat}, you have {at.me} points{turn}, and {others}."
    if at.triple:
        yield f"You can add to {dice_text(at.triple)}."
    if at.me_farkles is not None:
        others = "" if at.scores else f", and your opponent has {at.opponent_farkles}"
        yield f"Farkles in a row: you have {at.me_farkles}{others}."


def _row(move: Move) -> list[Any]:
    start = [_kept(move) or _words(move), "bank" if move.bank else f"throw {move.dice_left}", move.points]
    if move.low is None:
        return [*start, percent(move.win_share, 3), f"{100 * move.cost:.3f}"]
    return [*start, move.share_text, move.cost_text]


def _show_moves(advice: Advice) -> Iterator[Any]:
    yield from _position(advice.position)
    if advice.moves:
        first = "choice" if advice.position.offer else "keep"
        yield table([first, "then", "points", "win share", "costs (points of share)"], map(_row, advice.moves), left=2)
    if close := [_words(each) for each in advice.moves if each.too_close]:
        yield f"These games cannot tell the best move apart from: {'; '.join(close)}."


def show(result: Advised) -> Iterator[Any]:
    if other := result.other_seat:
        yield _headline(result.advice, ", if you started the game")
        yield _headline(other, ", if your opponent started")
    else:
        yield _headline(result.advice)
    yield result.game.line
    if result.persona:
        yield f"The shares are those of {result.persona} against the opponents in its file."
    for each in filter(None, [result.advice, other]):
        yield from _show_moves(each)
    if result.other_seat_share is not None:
        yield f"In seat 2 the advice is the same, with a win share of {percent(result.other_seat_share)}."
    if result.played_by and not result.advice.wins:
        games = max((each.games or 0 for each in result.advice.moves), default=0)
        how = f"Each move was played out up to {games:,} times on the same dice" if games else "It was played out"
        yield f"{how}, with {result.played_by} in every seat. Intervals are 95%."


def _idle(job: Job) -> Iterator[Condition]:
    is_played_out = job.settings.is_played_out
    yield not is_played_out, "endgame games seed played_by", "on exact advice"
    yield is_played_out and job.player and not job.player.persona.dice, "persona", "without dice; see played_by"


COMMAND = Command(Settings, Advised, check, run, show, effects=Effects(_idle))
