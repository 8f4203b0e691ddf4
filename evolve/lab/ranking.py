"""The advice of `farkle advise` as Play and the adviser show it, with the command that gives it."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from engine.farkle.die import face_text
from engine.farkle.exact.solve import check_solvable
from engine.farkle.rules import Setup
from engine.farkle.tables import compile_rules
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import Question, advice_on
from evolve.games.farkle.solutions import Solutions
from evolve.lab.dice_faces import short_name
from evolve.lab.reproduce import command_line, dice_words, reference
from evolve.lab.settings import Entry
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.rules import rules_words, setup_fields

NO_BEST_MOVE = "So there is no best move to show."
ABOUT_COSTS = "A cost is the win share given up, in percentage points, if play is optimal after it."


class RankedMove(NamedTuple):
    places: tuple[int, ...]  # in the throw, of the dice to set aside
    points: int
    bank: bool
    dice_left: int
    win_share: float
    cost: float  # in percentage points


class Ranking(NamedTuple):
    moves: list[RankedMove]  # best first; none after a farkle, or a throw that wins at once
    win_share: float
    wins: bool


def _places(question: Question, move: dict[str, Any]) -> tuple[int, ...]:
    """The advice gives places only for loaded dice. Of ordinary ones, any with the right faces will do."""
    if question.dice:
        return tuple(place - 1 for place in move["places"])
    faces = question.faces
    return tuple(at for at, face in enumerate(faces) if faces[:at].count(face) < move["keep"].count(face))


def _rank(question: Question, outputs: Path, watcher: Watcher) -> Ranking:
    advice = advice_on(question, Solutions(outputs, watcher))
    moves = [
        RankedMove(
            _places(question, move),
            move["points"],
            move["bank"],
            move["dice_left"],
            move["win_share"],
            100 * move["cost"],
        )
        for move in advice["moves"]
    ]
    return Ranking(moves, advice["win_share"], advice["wins"])


class Rankings:
    """The questions that have been answered, and the background work that answers more."""

    def __init__(self, outputs: Path) -> None:
        self._outputs, self._found, self.work = outputs, dict[Question, Ranking](), Work(NO_BEST_MOVE)

    def get(self, question: Question | None) -> Ranking | None:
        return self._found.get(question) if question else None

    def forget(self) -> None:
        self.work.cancel()
        self.work.problem.show()
        self._found = {}

    async def answer(self, asked: Callable[[], Iterable[Question | None]], show: Callable[[], None]) -> None:
        """Answer whatever is `asked` by now. Work in hand goes on, or each move would start the solving again."""
        found = self._found

        def rank(questions: list[Question], watcher: Watcher) -> dict[Question, Ranking]:
            check_solvable(questions[0].rules, questions[0].dice, questions[0].other_dice)
            # The solution for the lowest score serves the others too.
            return {
                each: _rank(each, self._outputs, watcher) for each in sorted(questions, key=attrgetter("lower_score"))
            }

        while not self.work.is_busy and (missing := [each for each in asked() if each and each not in found]):
            more = await self.work.run(partial(rank, missing))
            if found is not self._found or self.work.problem.is_deleted:
                return
            found |= more or {}
            show()
            if not more:
                return


def move_text(question: Question, places: Collection[int], bank: bool) -> str:
    """Say a move. A die's kind is named where a die of another kind shows the same face and stays."""
    faces, kinds = question.faces, question.thrown
    staying = [(face, kinds[place]) for place, face in enumerate(faces) if place not in places]
    words = [
        face_text(faces[place])
        + f" ({short_name(kinds[place])})" * any(face == faces[place] and die != kinds[place] for face, die in staying)
        for place in sorted(places, key=faces.__getitem__)
    ]
    return f"keep {' '.join(words)}, {'bank' if bank else 'throw on'}"


def _faces_word(question: Question) -> str:
    return f"[{','.join(map(face_text, question.faces))}]"


def score_line(question: Question) -> str:
    return command_line("score", {"dice": _faces_word(question)}, *rules_words(setup_fields(Setup(question.rules))))


def advise_line(question: Question) -> str:
    rules, at = question.rules, question.position
    unit = compile_rules(rules).unit
    settings: dict[str, Any] = {
        "dice": _faces_word(question),
        "thrown": [die.id for die in question.thrown] if question.dice else None,
        "turn": question.turn,
        "me": at.me.score * unit,
        "opponent": at.opponent * unit,
        "seat": at.seat + 1,
    }
    if rules.farkle_penalty:
        settings |= {"me_farkles": at.me.streak, "opponent_farkles": at.opponent_streak}
        settings |= {"me_opened": bool(at.me.opened), "opponent_opened": bool(at.opponent_opened)}
    words = rules_words(setup_fields(Setup(rules)))
    if question.answer:  # which has everyone's dice in it
        settings["persona"] = reference(Entry(Player("champion", question.answer)))
    else:
        words += dice_words(rules, question.dice or None, question.other_dice or None)
    return command_line("advise", settings, *words)
