"""The advice on one throw, for the command line and the lab."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.farkle.exact.advice import advise, after_farkle, checked_player, checked_position, checked_steps
from engine.farkle.exact.limits import SOLVE_STEPS, check_states, covered_from, usual_states
from engine.farkle.exact.solve import check_solvable
from engine.farkle.position import Position
from engine.farkle.rules import Rules
from engine.farkle.scoring import legal_keeps, wins_at_once
from evolve.files import schema
from evolve.games.solutions import Solutions

_ME, _OPPONENT = ("me", "me_farkles", "me_opened"), ("opponent", "opponent_farkles", "opponent_opened")


class Standing(NamedTuple):
    """A player as the user gives them."""

    score: int | None = None  # in points; None is as at the start of a game
    farkles: int = 0  # in a row
    opened: bool | None = None  # None: only if penalties alone cannot explain the score


class Question(NamedTuple):
    """A throw in a position that can arise."""

    rules: Rules
    position: Position
    turn: int  # in points, before this throw
    faces: tuple[int, ...]

    @property
    def lower_score(self) -> int:
        """The lower of both scores. On a last turn only the gap counts, so any solution will do."""
        return 0 if self.position.last_turn else min(self.position.me.score, self.position.opponent)


def checked_question(
    rules: Rules, faces: Sequence[int], turn: int, me: Standing, opponent: Standing, seat: int
) -> Question:
    """Refuse what cannot occur or cannot be solved, by the names of the settings of `advise`. Seats are 0 and 1."""
    check_solvable(rules)
    legal_keeps(rules.melds, faces)
    checked_steps(rules, "turn", turn)
    players = [
        checked_player(rules, keys, rules.head_start * own_seat if score is None else score, farkles, opened)
        for keys, own_seat, (score, farkles, opened) in ((_ME, seat, me), (_OPPONENT, 1 - seat, opponent))
    ]
    question = Question(rules, checked_position(rules, seat, *players), turn, tuple(faces))
    check_states(rules, usual_states(rules, SOLVE_STEPS, covered_from(rules, question.lower_score)), SOLVE_STEPS)
    return question


def advice_on(question: Question, solutions: Solutions) -> dict[str, Any]:
    """The best move and every legal one, as the JSON fields of `advise`."""
    rules, position, turn, faces = question
    solution, wins = solutions.optimal(rules, question.lower_score), wins_at_once(rules.melds, faces)
    moves = [schema.as_data(move._asdict()) for move in advise(rules, solution, position, turn, faces)]
    best = (
        moves[0]
        if moves
        else {"keep": [], "bank": False, "win_share": 1.0 if wins else after_farkle(rules, solution, position)}
    )
    moves = [move | {"cost": max(best["win_share"] - move["win_share"], 0.0)} for move in moves]
    advice = {key: best[key] for key in ("keep", "bank", "win_share")}
    return advice | {"farkle": not (moves or wins), "wins": wins, "moves": moves, "dice": list(faces)}
