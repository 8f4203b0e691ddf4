"""Each fast path against the plain way to the same result."""

from collections import Counter
from functools import cache

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.farkle.dice import MOST_THROWS
from engine.farkle.die import Die
from engine.farkle.exact import pool
from engine.farkle.exact.best_turn import best_turns
from engine.farkle.exact.habits import habits
from engine.farkle.exact.lone_turn import lone_turn, stakes_under
from engine.farkle.exact.seat import board_grid, last_turn_grid, position_in
from engine.farkle.exact.solution import Best, Contest
from engine.farkle.exact.solve import solve, solve_all
from engine.farkle.exact.vectors import anywhere, fold, larger, load, only, repeat, store, total, zeros
from engine.farkle.personas import compile_persona
from engine.farkle.personas.classic import Custom, Fixed
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.seats import both_games, exact_share, new_seats, quick_shares
from engine.farkle.personas.solved import Optimal
from engine.farkle.simulate import memory, plans, preferences
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell_deals
from engine.farkle.states import states_down_to
from engine.farkle.style import bank_chance, decide, lasting_choice, plan
from engine.farkle.tables import compile_rules
from engine.threads import in_threads
from tests.engine.farkle import strategies
from tests.support import FIXED, PERSONAS, setup

QUICK_ERROR = 5e-6  # the bound in docs/methods.md
setups = strategies.setups(exact=True) | strategies.house_setups(exact=True, penalties=False)
positions = st.tuples(st.integers(0, 1), st.integers(0, 99), st.integers(0, 99), st.booleans())


def classes(throws, dice):
    return [throw for throw in range(throws.first_class[dice], throws.first_class[dice + 1]) if throws.chance[throw]]


def on_board(rules, position):
    """A grid, a seat, and the position's row and column."""
    seat, mine, other, last_turn = position
    grid = last_turn_grid(1, 16) if last_turn else board_grid(rules, states_down_to(compile_rules(rules), 0))
    return grid, seat, mine % len(grid.mine), other % len(grid.others)


def every_operation(values, out):
    one, two = load(values, 1, 8), load(values, 9, 8)
    mixed = only(one * 3, one > two) + only(two, one >= two) - only(larger(one, two), two < 2) / (one + 1)
    mixed += repeat(fold(mixed, 2), 4)
    store(out, 3, mixed)
    return total(mixed), anywhere(one > two), anywhere(one < zeros(values, 8))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_compiled_vectors_do_what_their_numpy_bodies_say(dtype):
    values, outs = np.random.default_rng(1).integers(0, 4, 17).astype(dtype), np.zeros((2, 12), dtype)
    assert numba.njit(every_operation)(values, outs[0]) == pytest.approx(every_operation(values, outs[1]))
    assert outs[0] == pytest.approx(outs[1])


def test_threads_may_be_nested():
    assert in_threads(lambda row: in_threads(lambda column: row * column, range(3)), range(99)) == [
        [0, row, 2 * row] for row in range(99)
    ]


@settings(max_examples=30)
@given(setups, strategies.personas, positions)
def test_a_lasting_choice_lasts(game_setup, persona, position):
    tables, style = compile_rules(game_setup.rules), compile_persona(persona, game_setup)
    made = plan(tables, style, position_in(*on_board(game_setup.rules, position)))
    for throw in np.flatnonzero(tables.throws.chance * tables.throws.left)[::3].tolist():
        choice, until = None, 0
        for turn in range(40):
            if turn >= until:
                choice, until = lasting_choice(tables, style, made, throw, turn)
            assert choice == decide(tables, style, made, throw, turn)


def plain_turn(tables, style, made, levels):
    """The chances of banking each level, where 0 is a farkle, and of winning on the spot."""
    throws, reach, ends = tables.throws, Counter({(0, tables.dice): 1.0}), Counter()
    for level in range(levels):
        for dice in range(1, 7):
            for throw in classes(throws, dice) if reach[level, dice] else ():
                share = reach[level, dice] * throws.chance[throw]
                if throws.wins[throw] or not throws.left[throw]:
                    ends["wins" if throws.wins[throw] else 0] += share
                    continue
                choice = decide(tables, style, made, throw, level)
                to, banks = level + int(throws.points[choice.option]), bank_chance(style, choice)
                ends["wins" if choice.wins else to] += share * banks
                reach[to, int(throws.left[choice.option])] += share * (1 - banks)
    return ends, sum(chance for (level, _), chance in reach.items() if level >= levels)


@pytest.mark.parametrize("personas", [strategies.personas, strategies.experts, st.just(Optimal())])
@settings(max_examples=20)
@given(setups, st.data(), positions)
def test_a_turn_ends_as_deciding_every_throw_would_have_it(personas, game_setup, data, position):
    tables, levels = compile_rules(game_setup.rules), 32
    grid, seat, mine, other = position = on_board(game_setup.rules, position)
    player = new_seats(data.draw(personas), game_setup)[seat]
    turn_at, turns = player.turns_in(grid) if grid.last_turn else player.board
    row = turn_at[mine, other]
    banks = Counter(dict(enumerate(turns.banks[turns.start[row] : turns.end[row]], turns.least[row])))
    ends, beyond = plain_turn(tables, player.style, plan(tables, player.style, position_in(*position)), levels)
    banks["wins"] = turns.wins[row]
    if grid.last_turn and player.style.policy.by_score:  # it does not tell the banks that win apart
        for each in (banks, ends):
            each["wins"] += sum(each.pop(level) for level in [*each] if level != "wins" and level > other)
    assert [banks[level] for level in range(1, levels)] == pytest.approx(
        [ends[at] for at in range(1, levels)], abs=1e-12
    )
    assert (turns.farkle[row], banks["wins"]) == pytest.approx((ends[0], ends["wins"]), abs=beyond + 1e-12)
    assert turns.farkle[row] + turns.scores[row] == pytest.approx(1, abs=1e-12)


@settings(max_examples=10)
@given(strategies.rules(exact=True), st.integers(0, 999), st.booleans())
def test_the_best_turn_is_the_best_of_every_option(rules, seed, rising):
    throws, random, top, count = compile_rules(rules).throws, np.random.default_rng(seed), 24, 19
    banked, least = random.random((count, top + 1)), random.integers(1, 9, count)
    banked[:, 0], banked[:, -1] = 0, 1
    if rising:
        banked.sort()
    start = np.arange(count) * (top + 1)
    stakes = stakes_under(rules, (), banked.ravel(), start, start, least, top)

    @cache
    def worth(row, level, dice):
        if level >= top or not dice:
            return float(dice > 0)
        throwing = sum(
            throws.chance[throw]
            * max(worth(row, level + throws.points[at], throws.left[at]) for at in range(throw, throws.end[throw]))
            for throw in classes(throws, dice)
        )
        return max(throwing, banked[row, level] * (level >= least[row]))

    found = best_turns(rules, (), stakes, np.arange(count))
    assert found[::6] == pytest.approx([worth(row, 0, 6) for row in range(0, count, 6)], abs=1e-12)
    assert best_turns(rules, (), stakes, np.arange(count), short=True) == pytest.approx(found, abs=1e-12)
    by_hand = [[worth(6, level, dice) for level in range(1, top)] for dice in range(1, 7)]
    assert lone_turn(rules, (), stakes, 6, top)[1:, 1:top] == pytest.approx(np.array(by_hand), abs=1e-12)


@pytest.mark.parametrize(
    ("changes", "dice"),
    [
        ({}, ()),
        ({"opening": 500, "min_bank": 300, "ending": "immediate"}, ()),
        ({"add_to_triple": True, "last_die_tries": 2}, ()),
        ({"hot_dice": "must_throw"}, ()),
        ({"dice": 5}, ()),
        ({}, (Die("sixes", (1, 1, 1, 1, 1, 5)), Die("joker", (1, 1, 1, 1, 1, 1), True)) * 3),
    ],
)
def test_an_answer_from_the_short_tree_is_the_same(changes, dice):
    game_setup = setup(target=2500, **changes)
    contests = [Contest(dice, new_seats(PERSONAS["greedy"], game_setup))]
    (usual,), (short,) = (solve_all(game_setup.rules, contests, lowest=lowest) for lowest in (0, None))
    assert short.waiting == pytest.approx(usual.waiting, abs=1e-12)


def test_answers_that_are_solved_together_are_those_solved_alone():
    game_setup = setup(target=1000, opening=300)
    opponents = [new_seats(strategies.EXPERT, game_setup), None, new_seats(PERSONAS["random"], game_setup)]
    contests = [Contest(against=each or Best()) for each in opponents]
    for against, together in zip(opponents, solve_all(game_setup.rules, contests), strict=True):
        assert together.to_move == pytest.approx(solve(game_setup.rules, against).to_move, abs=1e-12)


@settings(max_examples=20)
@given(strategies.setups(exact=True), strategies.personas)
def test_the_habits_of_any_persona_add_up(game_setup, persona):
    seats, optimal = new_seats(persona, game_setup), new_seats(Optimal(), game_setup)
    found = habits(list(zip(seats, both_games(seats, optimal), strict=True)), optimal[0].style.policy)
    assert sum(each.cost for each in found) == pytest.approx(0.5 - exact_share(seats, optimal), abs=1e-5)


def quick_and_exact(persona, opponents, game_setup):
    seats = new_seats(persona, game_setup)
    exact = [exact_share(seats, new_seats(each, game_setup)) for each in opponents]
    return quick_shares(seats, tuple(opponents), game_setup), np.array(exact)


@settings(max_examples=40)
@given(
    setups,
    strategies.personas,
    st.lists(strategies.personas | st.just(Optimal()), min_size=1, max_size=10),
)
def test_quick_shares_are_near_the_exact_ones(game_setup, persona, opponents):
    quick, exact = quick_and_exact(persona, opponents, game_setup)
    assert np.where(np.isnan(quick), exact, quick) == pytest.approx(exact, abs=QUICK_ERROR)


@pytest.mark.parametrize("persona", [Custom(600, -400, 1), strategies.EXPERT])
@pytest.mark.parametrize("rules", [{}, {"target": 4050, "ending": "final_round", "opening": 500, "head_start": 250}])
def test_quick_shares_cover_the_usual_pool(persona, rules):
    quick, exact = quick_and_exact(persona, [*(PERSONAS[name] for name in FIXED), strategies.EXPERT], setup(**rules))
    assert quick == pytest.approx(exact, abs=QUICK_ERROR)


def test_quick_shares_leave_out_rare_scorers_and_large_tables(monkeypatch):
    game_setup, rare, greedy = setup(target=1000, ending="final_round"), Fixed(30_000, 0), PERSONAS["greedy"]
    assert np.isnan(quick_and_exact(greedy, [rare, greedy], game_setup)[0]).tolist() == [True, False]
    assert np.isnan(quick_and_exact(rare, [greedy], game_setup)[0]).all()
    monkeypatch.setattr(pool, "_MOST_BYTES", 10_000)
    assert np.isnan(quick_and_exact(greedy, [Custom(600, 400, 1)], game_setup)[0]).all()


def same_as_told(game_setup, one, two):
    told = tell_deals(game_setup, (one, two), 1, 5, range(12))
    for _ in range(2):  # the second time, every preference is remembered
        played = Pairing(game_setup, (one, two), False, 5).play(range(12))
        assert [each.tolist() for each in played] == [each.tolist() for each in told]


@settings(max_examples=25)
@given(strategies.setups(), strategies.experts, strategies.experts)
def test_experts_play_from_memory_as_they_do_when_told(game_setup, one, two):
    same_as_told(game_setup, one, two)


@pytest.mark.parametrize("rules", [{}, {"single_five": 55}, {"single_five": 51, "full_straight": 9000}])
def test_an_expert_remembers_no_turn_or_throw_that_is_too_large(rules):
    bold = Expert((300, 300, 500, 3000, 8000, 20000), (200, 100, 150, 300, 700, 1000))
    same_as_told(setup(**rules), bold, strategies.EXPERT)


def test_no_turn_of_a_listed_or_remembered_persona_reaches_the_cap_of_a_packed_plan():
    assert MOST_THROWS * max(preferences._MOST_POINTS, memory._MOST_POINTS) < plans._TURN_MASK - 1
