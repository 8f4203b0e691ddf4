"""Each persona against its description, written out a second time in the plainest way."""

import math
from fractions import Fraction

import pytest

from engine.farkle.personas.classic import Custom
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import Seated
from evolve.files.persona_file import Player
from evolve.output.rules_text import strategy_card
from tests.farkle.strategies import EXPERT
from tests.support import PERSONAS, setup


def left_after(view, keep):
    return len(view.dice) - len(keep.dice) or 6


def threshold_rule(points, dice):
    return lambda view: (
        view.keeps[0],
        view.turn + view.keeps[0].points >= points or left_after(view, view.keeps[0]) <= dice,
    )


def combo_hunter(view):
    counts = [view.dice.count(face) for face in range(1, 7)]
    singles_only = max(counts) < 3 and not all(counts[:5]) and not all(counts[1:])
    if len(view.dice) >= 4 and singles_only and len(view.keeps[0].dice) < len(view.dice):
        return next(keep for keep in view.keeps if len(keep.dice) == 1), False
    return threshold_rule(400, 3)(view)


def custom(view):
    return threshold_rule(450 - Fraction(333 * (view.me - view.opponent), view.rules.target), 2)(view)


def by_the_card(view):
    """As a person would play from the printed card, and from nothing else."""
    first, second, thresholds = strategy_card(Player("card", EXPERT), setup(target=view.rules.target))["charts"]
    lead, distance = view.me - view.opponent, view.rules.target - max(view.me, view.opponent)
    chart = first if view.seat == 1 else second
    row = [row for row in chart["rows"] if row[0].startswith("below") or int(row[0].split()[1]) <= lead][-1]
    names = chart["columns"]
    column = max(at for at, name in enumerate(names) if at == 1 or (name[0] == "≤" and distance <= int(name[2:])))
    lines = {row[0]: row[1:] for row in thresholds["rows"]}
    line, so_far = (f"{EXPERT.last_turn:+}", 0) if view.last_turn else (row[column], view.turn)

    def threshold(keep):
        return int(lines[line][left_after(view, keep) - 1])

    def worth(keep):
        short = Fraction(max(threshold(keep) - so_far - keep.points, 0), threshold(keep))
        return so_far + keep.points + short * int(lines["worth"][left_after(view, keep) - 1])

    keep = max(view.keeps, key=worth)
    closing = view.seat == 1 and view.rules.target - view.opponent <= EXPERT.closing
    turn = view.turn + keep.points
    return keep, turn >= threshold(keep) and not (
        closing and turn < min(math.ceil((EXPERT.margin - lead) / 250) * 250, 2000)
    )


DESCRIBED = {
    "conservative": threshold_rule(400, 3),
    "greedy": threshold_rule(700, 2),
    "risky": threshold_rule(1000, 0),
    "cautious": threshold_rule(300, 3),
    "random": lambda view: (view.keeps[0], view.chance < 0.3),
    "risk-averse": lambda view: threshold_rule(*(300, 3) if view.me > view.opponent else (600, 2))(view),
    "combo-hunter": combo_hunter,
    "point-maximizer": lambda view: (
        view.keeps[0],
        left_after(view, view.keeps[0]) < 6 and threshold_rule(400, 3)(view)[1],
    ),
    "custom": custom,
    "expert": by_the_card,
}


def with_endgame_sense(view, keep, banks):
    score = view.me + view.turn + view.keeps[0].points
    if score > view.opponent if view.last_turn else view.seat == 2 and score >= view.rules.target:
        return view.keeps[0], True
    return keep, banks and not view.last_turn


@pytest.mark.parametrize(
    ("name", "endgame"), [(name, True) for name in DESCRIBED] + [("custom", False), ("risky", False)]
)
def test_a_persona_plays_as_described(name, endgame):
    game_setup = setup(target=5000, endgame=endgame)
    seated = Seated((PERSONAS | {"custom": Custom(450, 333, 2), "expert": EXPERT})[name], game_setup)
    for deal in range(25):
        game = GameState(game_setup, 9, deal)
        while game.result is None:
            if move := seated.move(game):
                keep, banks = DESCRIBED[name](game.view)
                keep, banks = with_endgame_sense(game.view, keep, banks) if endgame else (keep, banks)
                assert (move.keep, move.bank) == (keep.dice, banks), game.view
                assert move.why
            game.play(move)


def test_the_card_of_custom_shows_turns_that_can_occur():
    (chart,) = Custom(951, 39, 2).charts(setup().rules)
    assert [row[1] for row in chart.rows] == ["1000"] * 5 + ["950"] * 4
