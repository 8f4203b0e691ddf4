"""The advice of `farkle advise` as Play and the adviser show it, with the command that gives it."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path

from engine.farkle.die import Die, face_text
from engine.farkle.exact.solve import check_solvable
from engine.farkle.rules import Setup
from evolve.commands import advise
from evolve.files.persona_file import Player
from evolve.games.farkle.advice import Advice, Choice, Question, scores_of
from evolve.lab.dice_faces import short_name
from evolve.lab.lines import Line
from evolve.lab.reproduce import dice_words, reference
from evolve.lab.running import run_job, settings_of
from evolve.lab.settings import Entry
from evolve.lab.work import Work
from evolve.runs.session import Watcher
from evolve.settings.rules import rules_words, setup_fields

NO_BEST_MOVE = "So there is no best move to show."
ABOUT_LOGS = "Save the throws so far, for farkle review"
ABOUT_COSTS = "A cost is the win share given up, in percentage points, if play is optimal after it."


def places_of(question: Question, move: Choice) -> tuple[int, ...]:
    """The places in the throw of a move's dice, by face. Of ordinary dice, any with the right faces will do."""
    faces = question.faces
    ordinary = (at for at, face in enumerate(faces) if faces[:at].count(face) < move.keep.count(face))
    return tuple(sorted((place - 1 for place in move.places) if move.places else ordinary, key=faces.__getitem__))


def _advice(question: Question, outputs: Path, watcher: Watcher) -> Advice:
    job = advise.Job(settings_of("advise", outputs, Setup(question.rules)), [question], None)
    return run_job(advise.run, job, watcher).result.advice


class Rankings:
    """The questions that have been answered, and the background work that answers more."""

    def __init__(self, outputs: Path) -> None:
        self._outputs, self._found, self.work = outputs, dict[Question, Advice](), Work(NO_BEST_MOVE)

    def get(self, question: Question | None) -> Advice | None:
        return self._found.get(question) if question else None

    def forget(self) -> None:
        self.work.cancel()
        self.work.problem.show()
        self._found = {}

    async def answer(self, asked: Callable[[], Iterable[Question | None]], show: Callable[[], None]) -> None:
        """Answer whatever is `asked` by now. Work in hand goes on, or each move would start the solving again."""
        found = self._found

        def rank(questions: list[Question], watcher: Watcher) -> dict[Question, Advice]:
            check_solvable(questions[0].rules, questions[0].dice, questions[0].other_dice)
            # The solution for the lowest score serves the others too.
            return {
                each: _advice(each, self._outputs, watcher) for each in sorted(questions, key=attrgetter("lower_score"))
            }

        while not self.work.is_busy and (missing := [each for each in asked() if each and each not in found]):
            more = await self.work.run(partial(rank, missing))
            if found is not self._found or self.work.problem.is_deleted:
                return
            found |= more or {}
            show()
            if not more:
                return


def move_text(question: Question, move: Choice) -> str:
    """Say a move. A die's kind is named where a die of another kind shows the same face and stays."""
    if question.offer:
        return f"take over {question.turn:,}" if move.take_over else "start afresh"
    dice, places = list(zip(question.faces, question.thrown, strict=True)), places_of(question, move)
    staying = [each for place, each in enumerate(dice) if place not in places]

    def word(face: int, die: Die) -> str:
        has_rival = any(face == other_face and die != other for other_face, other in staying)
        return f"{face_text(face)} ({short_name(die)})" if has_rival else face_text(face)

    return f"keep {' '.join(word(*dice[place]) for place in places)}, {'bank' if move.bank else 'throw on'}"


def _faces_word(question: Question) -> str | None:
    return f"[{','.join(map(face_text, question.faces))}]" if question.faces else None


def score_line(question: Question) -> Line:
    at, settings = scores_of(question), {"dice": _faces_word(question), "triple": list(question.triple) or None}
    landing = {"me": at.me, "turn": at.turn} if question.rules.landing == "exact" else {}
    return Line.of("score", {**settings, **landing}, *rules_words(setup_fields(Setup(question.rules))))


def advise_line(question: Question) -> Line:
    rules, at = question.rules, question.position
    thrown = [die.id for die in question.thrown] if question.dice and question.faces else None
    scores = scores_of(question).as_json()
    scores["seat"] = scores.pop("seat")  # which reads better after the points
    settings = {"dice": _faces_word(question), "thrown": thrown} | scores
    if rules.farkle_penalty:
        settings |= {"me_opened": bool(at.me.opened), "opponent_opened": bool(at.opponent_opened)}
    words = rules_words(setup_fields(Setup(rules)))
    if question.answer:  # which has everyone's dice in it
        settings["persona"] = reference(Entry(Player("champion", question.answer)))
    else:
        words += dice_words(rules, question.dice or None, question.other_dice or None)
    return Line.of("advise", settings, *words)
