"""Piggybacking, exact landing, the last die's tries and adding to a triple, alone and in random mixes."""

import json
import math
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from engine.errors import BeyondExactError, UserError
from engine.farkle.choices import choices
from engine.farkle.dice import faces
from engine.farkle.die import ORDINARY, Die
from engine.farkle.exact.advice import advise, after_farkle, after_throwing
from engine.farkle.exact.habits import habits
from engine.farkle.exact.odds import odds
from engine.farkle.exact.solution import opening_shares
from engine.farkle.exact.solve import check_solvable, solve
from engine.farkle.hands import hands_under
from engine.farkle.personas.answer import Answer, Opponent, answer_shares
from engine.farkle.personas.classic import Fixed, Random
from engine.farkle.personas.seats import both_games, exact_share, new_seats, quick_shares
from engine.farkle.personas.solved import MaxScore, Optimal
from engine.farkle.position import PlayerState, Start, position_of
from engine.farkle.rules import Setup
from engine.farkle.scoring import legal_keeps, sets_beside
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.pairing import Pairing, play_on, play_together
from engine.farkle.simulate.told import Seated, tell, tell_deals
from engine.farkle.tables import compile_rules
from evolve import api
from evolve.settings.rules import preset
from tests.engine.farkle import strategies
from tests.engine.farkle.brute_force import wins
from tests.engine.farkle.turn_solver import first_player_win, sets_to_keep

REFERENCE = json.loads(Path(__file__).with_name("turns_reference.json").read_text(encoding="utf-8"))["tables"]
ALL_FOUR = {"piggyback": True, "landing": "exact", "last_die_tries": 2, "add_to_triple": True}
KCD = replace(preset("kcd"), target=1500)
ODD, WILD = Die("odd", (3, 1, 2, 1, 2, 1)), Die("wild", (1, 1, 1, 1, 1, 1), joker=True)
GAMES = 40_000


@pytest.mark.parametrize("entry", REFERENCE, ids=lambda entry: "-".join(list(entry["rules"])[2:]))
def test_solutions_agree_with_a_separate_solver(entry):
    Path("house.yaml").write_text(yaml.safe_dump(entry["rules"]), encoding="utf-8")
    (case,) = entry["cases"]
    result = api.run(case["command"], rules="house.yaml")
    assert {key: result[key] for key in case["expect"]} == pytest.approx(case["expect"], abs=1e-6)


@settings(max_examples=40)
@given(strategies.turn_setups(), strategies.personas, st.integers(2, 4))
def test_a_referee_accepts_every_throw(setup, persona, players):
    rules = replace(setup.rules, players=players, head_start=0)
    scores, opened, is_exact = [0] * players, [False] * players, rules.landing == "exact"
    turn, dice, triple, misses, offer = 0, rules.dice, (), 0, None
    for throw in islice(tell(GameState(replace(setup, rules=rules), 3, 0), *[persona] * players), 500):
        seat, shown = throw.seat, tuple(sorted(throw.dice))
        room = rules.target - scores[seat] if is_exact else math.inf
        if offer and rules.piggyback and (opened[seat] or not rules.opening) and offer[0] < room:
            assert throw.action in ("take_over", "start_afresh") and (throw.points, len(throw.thrown)) == offer
            (turn, dice), offer = offer if throw.action == "take_over" else (0, rules.dice), None
            continue
        offer, sets = None, sets_to_keep(rules, shown, triple)
        sets = {kept: own for kept, own in sets.items() if turn + own[0] <= room}
        assert len(shown) == dice and (throw.action == "win") == wins(rules, shown)
        if throw.action in ("throw", "bank"):
            points, grown = sets[throw.kept]
            assert (turn + points == room) == any(turn + own == room for own, _ in sets.values())
            turn, dice, triple, misses = turn + points, dice - len(throw.kept), grown, 0
            dice, triple = (dice, triple) if dice else (rules.dice, ())
            assert throw.turn == turn and (turn < room or throw.action == "bank")
        elif throw.action != "win":
            misses += 1
            assert not sets and throw.action == ("retry" if dice == 1 and misses < rules.last_die_tries else "farkle")
        if throw.action == "bank":
            least = max(rules.min_bank, 0 if opened[seat] else rules.opening)
            assert turn == room or (turn >= least and rules.may_bank(dice))
            assert throw.scores[seat] == scores[seat] + turn
            offer, opened[seat] = (turn, dice), True
        if throw.action in ("bank", "farkle"):
            scores[seat], turn, dice, triple, misses = throw.scores[seat], 0, rules.dice, (), 0
        assert list(throw.scores) == scores


@settings(max_examples=30)
@given(strategies.turn_setups(), st.lists(strategies.personas, min_size=2, max_size=4), st.integers(0, 3))
def test_the_kernel_plays_the_told_games(setup, personas, kind):
    dice = [(), (), (ODD,) * 6, (WILD,) * 6 if setup.rules.piggyback else (WILD, ODD, ODD, *[ORDINARY] * 3)][kind]
    rules = replace(setup.rules, players=len(personas), head_start=0, instant_win=setup.rules.instant_win[:kind])
    own = [replace(strategies.EXPERT if kind == 3 else each, dice=dice[: rules.dice]) for each in personas]
    pairing = Pairing(Setup(rules, setup.endgame, 60), tuple(own), True, 7)
    told = tell_deals(pairing.setup, own, len(own), 7, range(4))
    assert all(np.array_equal(*both) for both in zip(pairing.play(range(4)), told, strict=True))


@pytest.mark.parametrize("changes", [{}, ALL_FOUR])
def test_games_are_played_on_from_any_moment(changes):
    setup, players = Setup(replace(KCD, players=3, **changes)), [strategies.EXPERT, Fixed(300, 2), MaxScore()]
    game, starts = GameState(setup, 1, 0), []
    for _ in tell(game, *players):
        starts += [game.start] if game.winners is None else []

    def winners(start, deal):
        game, seated = GameState(setup, 9, deal), [Seated(each, setup, explains=False) for each in players]
        game.resume(start)
        while game.winners is None:
            game.play(seated[game.seat].move(game))
        return game.winners

    assert {(each.turn > 0, each.is_offer) for each in starts} >= {(True, False), (bool(changes), bool(changes))}
    assert play_on(setup, players, starts, 9, range(6)).tolist() == [[winners(x, n) for n in range(6)] for x in starts]


def assert_simulation_agrees(setup, one, two):
    exact = odds(new_seats(one, setup)[0], new_seats(two, setup)[1])
    games = Pairing(setup, (one, two), False, 1).play(range(GAMES))
    assert exact.wins.sum() + exact.draw == pytest.approx(1, abs=1e-7)
    for winners, chance in enumerate([*exact.wins, exact.draw], 1):
        assert (
            abs((games.winners == winners).mean() - chance) <= 4.5 * math.sqrt(abs(chance - chance**2) / GAMES) + 1e-4
        )
    for sampled, mean in zip([*games.turns, *games.farkles], [*exact.turns, *exact.farkles], strict=True):
        assert abs(sampled.mean() - mean) <= 4.5 * sampled.std() / math.sqrt(GAMES) + 1e-4
    return exact.share(0)


@settings(max_examples=25)
@given(strategies.turn_setups(exact=True), strategies.personas, strategies.personas)
def test_simulation_agrees_with_the_exact_odds(setup, one, two):
    assert_simulation_agrees(setup, one, two)


@settings(max_examples=6)
@given(strategies.turn_setups(exact=True, most=500), strategies.personas)
def test_solved_personas_get_the_shares_of_their_solutions(setup, persona):
    try:
        check_solvable(setup.rules)
    except BeyondExactError:
        reject()
    rules, theirs = setup.rules, new_seats(persona, setup)
    solved, answered = opening_shares(rules, solve(rules)), opening_shares(rules, solve(rules, theirs))
    assert assert_simulation_agrees(setup, Optimal(), Optimal()) == pytest.approx(solved[0], abs=1e-6)
    for mine, least, most in (
        (Optimal(), solved, answered),
        (Answer((Opponent(persona),), setup.endgame), answered, answered),
    ):
        for seat, game in enumerate(both_games(new_seats(mine, setup), theirs)):
            assert least[seat] - 1e-6 <= game.share(seat) <= most[seat] + 1e-6


@pytest.mark.parametrize(
    "changes",
    [
        ALL_FOUR | {"ending": "final_round", "opening": 200, "hot_dice": "must_throw", "instant_win": ("234",)},
        {"piggyback": True, "ending": "equal_turns", "min_bank": 150, "target": 200},
        {"piggyback": True, "ending": "final_round", "hot_dice": "must_throw", "target": 150},
        {"piggyback": True, "opening": 100, "farkle_penalty": 100, "penalty_after": 2, "score_floor": -100},
        {"piggyback": True, "landing": "exact", "farkle_penalty": "all", "penalty_after": 1, "head_start": 100},
        {"landing": "exact", "last_die_tries": 3, "keep": "all", "farkle_penalty": 50, "score_floor": -50},
        {"landing": "exact", "add_to_triple": True, "ending": "equal_turns", "target": 600, "min_bank": 250},
    ],
)
def test_the_solver_agrees_with_plain_value_iteration(changes):
    small = {"dice": 5, "triple_ones": 300, "triple_per_pip": 50, "of_a_kind": "add", "target": 400}
    rules = replace(preset("basic"), **small | changes)
    top = 14 if rules.ending == "immediate" or rules.landing == "exact" else 45
    assert opening_shares(rules, solve(rules))[0] == pytest.approx(first_player_win(rules, top), abs=1e-6)


@pytest.mark.parametrize("persona", [strategies.EXPERT, Random(0.5)])
def test_the_costs_of_habits_add_up_to_the_shortfall(persona):
    setup = Setup(replace(KCD, ending="equal_turns", min_bank=300, **ALL_FOUR | {"piggyback": False}))
    seats, optimal = new_seats(persona, setup), new_seats(Optimal(), setup)
    found = habits(list(zip(seats, both_games(seats, optimal), strict=True)), optimal[0].style.policy)
    assert sum(each.cost for each in found) == pytest.approx(0.5 - exact_share(seats, optimal), abs=1e-5)
    assert quick_shares(seats, (Fixed(300, 2),), setup) == pytest.approx(
        exact_share(seats, new_seats(Fixed(300, 2), setup)), abs=1e-5
    )


def test_an_answer_to_a_blend_lies_between_the_answers_to_its_parts():
    rules, parts = replace(KCD, target=800, piggyback=True), (Fixed(100, 2), strategies.EXPERT)
    alone = [answer_shares(Answer((Opponent(each),)), rules)[0] for each in parts]
    both = answer_shares(Answer(tuple(map(Opponent, parts))), rules)
    assert all(most - 0.01 < share < most for share, most in zip(both, alone, strict=True))


@pytest.mark.parametrize("changes", [ALL_FOUR, {"piggyback": True, "ending": "final_round"}])
def test_optimal_makes_the_moves_that_are_advised(changes):
    rules = replace(KCD, **changes)
    solution, seated, seen = solve(rules), Seated(Optimal(), Setup(rules)), set()
    for game in (GameState(Setup(rules), 5, deal) for deal in range(6)):
        while game.winners is None:
            at, offer, hand = (rules, solution, game.position), game.offer, game.hand
            moves = [] if offer else advise(*at, game.turn, game.dice, triple=game.hands.triples[hand])
            throw = game.play(seated.move(game))
            seen.add(throw.action)
            if offer:
                gain = after_throwing(*at, offer.points, hand) - after_throwing(*at, 0, game.hands.whole)
                assert gain * (1 if throw.action == "take_over" else -1) > -1e-7
            elif throw.kept:
                shares = {(each.keep, each.bank): each.win_share for each in moves}
                assert shares[throw.kept, throw.action == "bank"] > moves[0].win_share - 1e-6
            else:
                assert not moves
    assert seen >= {"take_over", "start_afresh", "bank", "throw", "farkle"}


def test_a_last_die_is_thrown_again_where_its_set_would_pass_the_target():
    rules, me = replace(KCD, last_die_tries=3, landing="exact"), PlayerState(20, True, 0)
    at = rules, solve(rules), position_of(compile_rules(rules), 0, me, me)
    # A 5 lands, and a 1 is too much.
    assert after_throwing(*at, 450, 1) == pytest.approx(1 - (5 / 6) ** 3 * (1 - after_farkle(*at)), abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "triple", "throw", "points"),
    [
        ("kcd", (4, 4, 4), (4, 5, 6), {(4, 5): 450, (4,): 400, (5,): 50}),
        ("kcd", (4, 4, 4, 4), (4, 4), {(4, 4): 2400, (4,): 800}),
        ("kcd", (1, 1, 1), (1, 2, 3), {(1,): 1000}),
        ("kcd", (2, 2, 2), (3, 7), {(7,): 200}),
        ("basic", (2, 2, 2), (2, 2, 3), {}),
        ("basic", (1, 1, 1), (1, 2), {(1,): 100}),
        ("playmonster", (6, 6, 6), (6,), {(6,): 400}),
    ],
)
def test_dice_that_join_a_triple_add_what_all_would_score_at_once(rules, triple, throw, points):
    assert dict(legal_keeps(replace(preset(rules), add_to_triple=True).melds, throw, triple)) == points


def test_a_joker_counts_towards_the_triple_that_it_scores_in():
    sets = sets_beside(replace(KCD, add_to_triple=True).melds, True, ())
    assert [sets[kept][1] for kept in [(2, 2, 7), (2, 2, 2, 7), (1, 5, 7, 7), (1, 2, 3, 4, 7), (1, 1, 5)]] == [
        *[(2, 2, 2), (2, 2, 2, 2), (1, 1, 1), (), ()]
    ]


@pytest.mark.parametrize("keep", ["any", "all"])
def test_the_table_of_throws_has_the_choices_of_different_dice_beside_a_triple(keep):
    rules, dice = (
        replace(KCD, add_to_triple=True, keep=keep),
        (WILD, ODD, ODD, Die("even", (1, 2) * 3), ORDINARY, ORDINARY),
    )
    hands, throws = hands_under(rules, dice), compile_rules(rules, dice).throws
    assert hands.whole > 63
    for hand, step in product(range(1, hands.whole + 1), range(6)):
        rolled = (step * 7919 + hand) % int(throws.ways[hand])
        first = throws.class_of[throws.first_roll[hand] + rolled]
        listed = {(throws.points[at] * 50, throws.left[at]) for at in range(first, throws.end[first])} - {(0, 0)}
        assert listed == {
            (x.points, x.left) for x in choices(rules.melds, hands, hand, faces(rolled, hands.dice[hand]))
        }


def test_personas_take_over_where_that_brings_more_points_than_a_fresh_turn():
    rules = replace(KCD, target=1_000_000, piggyback=True)
    setup, least = Setup(rules, turn_limit=2), MaxScore().take_over_at(rules)
    standings, fresh = (PlayerState(0, True, 0),) * 2, api.run("solve", rules="kcd")["best_mean_turn"]
    for dice in range(1, 6):
        starts = [Start(1, standings, least[dice - 1] // 50 - less, dice) for less in (0, 1)]
        banked = play_together(setup, False, [([MaxScore()] * 2, 1, range(100_000))], starts).scores[1].reshape(2, -1)
        error = 4 * banked.std() / math.sqrt(banked.shape[1])
        assert banked[0].mean() + error > fresh > banked[1].mean() - error


@pytest.mark.parametrize(
    ("take_at", "score", "takes"),
    [(None, 0, False), ((400,) * 6, 0, True), ((450,) * 6, 0, False), ((400,) * 6, 1150, False)],
)
def test_an_expert_has_thresholds_of_its_own_and_no_use_for_points_beyond_a_win(take_at, score, takes):
    game = GameState(setup := Setup(replace(KCD, piggyback=True)), 1, 0)
    game.resume(Start(1, (PlayerState(8, True, 0), PlayerState(score // 50, True, 0)), 8, 2, True))
    assert Seated(replace(strategies.EXPERT, take_at=take_at), setup).move(game).take_over == takes


def test_a_class_decides_for_itself():
    Path("bots.py").write_text(
        "class Plain:\n"
        "    def choose(self, view):\n"
        "        assert all(keep.points <= view.room for keep in view.keeps) and len(view.triple) in (0, 3, 4, 5)\n"
        "        assert {each.dice for each in view.choices} == {each.dice for each in view.keeps}\n"
        "        return view.keeps[0], view.turn >= 200\n"
        "class Odd(Plain):\n"
        "    def take_over(self, offer):\n"
        "        assert offer.scores[offer.seat - 1] == offer.me and offer.points > 0\n"
        "        return offer.dice % 2 == 1\n"
        "class Vague(Plain):\n"
        "    def take_over(self, offer):\n"
        "        return 'yes'\n"
    )
    words = [f"rules.{key}={value}" for key, value in ALL_FOUR.items()]
    throws = api.run("play", *words, p1="bots.py:Odd", p2="bots.py:Plain", seed=1)["throws"]
    own, usual = ([each for each in throws if each["player"] == key and not each["dice"]] for key in ("p1", "p2"))
    assert {(each["dice_left"] % 2, each["action"]) for each in own} == {(1, "take_over"), (0, "start_afresh")}
    assert usual and all("threshold" in each["why"] for each in usual)
    with pytest.raises(UserError, match=r"Vague.take_over returned 'yes' \(offer of \d+ with"):
        api.run("play", *words, p1="bots.py:Vague", seed=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rules.landing=exact rules.target=1025", "rules.landing: no melds add up to exactly the target, 1025"),
        ("rules.landing=exact rules.head_start=25", "rules.landing: .* from a head start of 25"),
        ("rules.landing=exact rules.target=50 rules.single_five=150", "rules.landing: no melds add up"),
        ("rules.last_die_tries=4", "rules.last_die_tries: 4 is out of range"),
        ("rules.piggyback=true p1_dice={lucky:6}", "rules.piggyback: .* alike, but they are lucky, ordinary"),
        ("rules.piggyback=true p1_dice={lucky:1,odd:5} p2_dice={lucky:1,odd:5}", "rules.piggyback: .* alike"),
        ("rules.piggyback=true rules=zilch method=exact", "rules.piggyback.* Set rules.score_floor"),
        ("rules.piggyback=true rules=facebook p1=optimal", "rules.piggyback .* 750 states"),
        ("rules.piggyback=true rules.target=15000 p1=optimal", r"\(12500 points\) under rules.piggyback"),
        ("rules.piggyback=true rules=playmonster rules.last_die_tries=2 p1=optimal", "rules.piggyback .* never finish"),
        ("rules.landing=exact rules.single_five=150 method=exact", "rules.landing=exact.* stuck"),
    ],
)
def test_what_cannot_work_is_refused_by_name(words, message):
    with pytest.raises(UserError, match=message):
        api.run("match", *words.split(), track=False)


def test_methods_that_take_turns_to_start_afresh_refuse_piggybacking():
    check_solvable(rules := replace(KCD, piggyback=True))
    with pytest.raises(BeyondExactError, match="piggyback"):
        _ = new_seats(Fixed(300, 2), Setup(rules))[0].board
