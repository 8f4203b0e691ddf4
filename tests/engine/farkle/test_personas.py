"""Each persona against its description, written out a second time in the plainest way."""

import math
from fractions import Fraction

import pytest

from engine.farkle.personas import compile_persona
from engine.farkle.personas.classic import Custom
from engine.farkle.position import PlayerState, Position
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import Seated
from engine.farkle.style import plan
from engine.farkle.tables import compile_rules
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
    seated = Seated((PERSONAS | {"custom": Custom(450, 333, 2)})[name], game_setup)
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


@pytest.mark.parametrize("genes", [(951, 39, 2), (0, -(10**6), 2, 1), (10**6, 10**6, 2, 7)])
def test_the_shift_of_custom_is_rounded_up_exactly(genes):
    game, persona = setup(), Custom(*genes)
    tables, style = compile_rules(game.rules), compile_persona(persona, game)
    for lead in (-(10**6), -199, -1, 0, 1, 7, 199):
        position = Position(0, PlayerState(lead, True, 0), 0, False)
        points = persona.threshold - Fraction(persona.lead_modifier * lead * 50, persona.lead_divisor or 10_000)
        assert plan(tables, style, position).shift == math.ceil(points / 50)
