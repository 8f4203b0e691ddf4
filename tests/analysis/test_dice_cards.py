"""Cards for a set of dice: a person who reads one wins what it says."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import count, islice, product
from math import prod
from pathlib import Path

import numpy as np
import pytest

from engine.farkle.die import ORDINARY, Die
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.personas.answer import Answer, Opponent
from engine.farkle.personas.scripted import View
from engine.farkle.personas.seats import exact_share, new_seats
from engine.farkle.personas.solved import MaxScore, Optimal
from engine.farkle.policy import advantage, resting_worth
from engine.farkle.position import DRAW, PlayerState, minimum
from engine.farkle.rules import Setup
from engine.farkle.scoring import legal_keeps
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.told import Seated
from engine.farkle.states import state_of
from evolve import api
from evolve.analysis.strategy_card import card_reader, strategy_card
from evolve.files.dice_lists import written_out
from evolve.files.persona_file import Player, persona_text
from evolve.games.farkle.solutions import Solutions
from tests.analysis.card_readers import HandReader, ends_the_game
from tests.support import PERSONAS, setup

JOKER, ODD = Die("joker", (2, 1, 1, 1, 1, 1), True), Die("odd", (4, 1, 4, 1, 4, 1))
MINE = (ODD, JOKER, ODD, ORDINARY, ORDINARY, ODD)
SETUPS = {
    "kcd": setup("kcd", target=2000),
    "last turn": setup("kcd", target=1500, ending="equal_turns", min_bank=300),
    "must throw": setup("kcd", target=1500, ending="final_round", hot_dice="must_throw"),
    "must throw, no last turn": setup("kcd", target=1500, hot_dice="must_throw"),
    "penalty": setup("kcd", target=1000, farkle_penalty=200, penalty_after=2, score_floor=-200),
}
RIVAL = replace(PERSONAS["greedy"], dice=(ODD,) * 6)
ANSWER = Answer((Opponent(RIVAL),), dice=MINE)
FOUR_FACES, WILD = Die("four faces", (2, 1, 1, 1, 0, 0)), Die("wild", (1,) * 6, True)
# Each needs another part of the card: goals, a minimum's gains, a farkle's loss, a last turn's chances.
OTHERS = {
    "long final round": setup("kcd", target=4000, ending="final_round"),
    "minimums": setup("zilch", target=1500, farkle_penalty=0, opening=500),
    "high opening": setup("basic", target=2000, ending="equal_turns", opening=1000),
    "all at stake": setup("kcd", target=1000, ending="final_round", farkle_penalty=500, penalty_after=1, score_floor=0),
    "jokers": setup("basic", target=1000, ending="final_round", head_start=200),
}
ANSWERS = {
    "long final round": replace(ANSWER, dice=(ODD,) * 6),
    "minimums": Answer((Opponent(PERSONAS["max-score"]),), dice=(ODD,) * 6),
    "high opening": Answer((Opponent(PERSONAS["greedy"]),), dice=(WILD,) * 6),
    "all at stake": replace(ANSWER, dice=(JOKER,) * 6),
    "jokers": replace(ANSWER, dice=(WILD,) * 6),
}


def card_of(persona, game_setup, other_dice=()):
    return strategy_card(Player("card", persona), game_setup, Solutions(Path()), other_dice).as_json()


def read_moves(card, persona, game_setup):
    """Each view, with the persona's move and that of a person who reads the card."""
    person, seated, other = HandReader(card), Seated(persona, game_setup), Seated(RIVAL, game_setup)
    for deal in count():
        game = GameState(game_setup, 9, deal, [RIVAL.dice, persona.dice][:: 1 if deal % 2 else -1])
        while game.result is None:
            is_mine = game.seat == deal % 2
            move = (seated if is_mine else other).move(game)
            if move and is_mine and not (move.why == "this wins the game" or game.view.last_turn * move.bank):
                view, (choice, banks) = game.view, person.own_move(game.view)
                banks &= view.may_bank(choice) and not (view.last_turn and ends_the_game(view))
                played = game.legal_places(move.places)
                yield view, (played.points, played.left, move.bank), (choice.points, choice.left, banks)
            game.play(move)


@pytest.mark.parametrize("dice", [MINE, (ODD,) * 6], ids=["mixed", "alike"])
@pytest.mark.parametrize("name", ["kcd", "must throw"])
def test_the_card_of_max_score_misses_only_near_ties(name, dice):
    persona, game_setup = MaxScore(dice=dice), SETUPS[name]
    moves = list(islice(read_moves(card_of(persona, game_setup), persona, game_setup), 1000))
    assert sum(played[0] < view.keeps[0].points for view, played, _ in moves) > 50
    policy = best_mean_turn(game_setup.rules, dice).policy

    def worth(view, points, left, banks):
        level = (view.turn + points) // 50
        return 50 * (resting_worth(policy.stakes, level, 0, left) + advantage(policy, 3, level, left) * (not banks))

    lost = [worth(view, *played) - worth(view, *read) for view, played, read in moves]
    assert max(lost) < 50 and 0 <= np.mean(lost) < 0.5  # in points


def read_turn(person, start):
    """The chance of each bank, with 0 for a farkle, from every throw that a reader with `FOUR_FACES` can meet.

    The rarest turns are dropped.
    """
    rules, waiting, banked = start.rules, defaultdict(float, {(0, start.rules.dice): 1.0}), defaultdict(float)
    while waiting:
        turn, size = min(waiting)
        if (reached := waiting.pop((turn, size))) < 3e-5:
            continue
        for faces, chance in throws_of(size).items():
            if not (keeps := keeps_of(rules.melds, faces)):
                banked[0] += reached * chance
                continue
            view = start._replace(dice=faces, keeps=keeps, turn=turn, thrown=start.own_dice[:size])
            choice, banks = person.move(view)
            if banks:
                banked[turn + choice.points] += reached * chance
            else:
                waiting[turn + choice.points, view.dice_left(choice)] += reached * chance
    return banked


keeps_of = cache(legal_keeps)


@cache
def throws_of(size):
    chances = defaultdict(float)
    for faces in product([1, 2, 3, 4], repeat=size):
        chances[tuple(sorted(faces))] += prod(FOUR_FACES.weights[face - 1] / sum(FOUR_FACES.weights) for face in faces)
    return chances


@pytest.mark.parametrize("name", ["last turn", "must throw", "must throw, no last turn", "minimums", "all at stake"])
def test_the_stated_share_rests_on_the_turns_that_a_reader_of_the_text_plays(name):
    rules = replace((SETUPS | OTHERS)[name].rules, dice=5)
    persona = Answer((Opponent(PERSONAS["greedy"]),), dice=(FOUR_FACES,) * 5)
    person, seats = HandReader(card_of(persona, Setup(rules))), card_reader(persona, rules, Solutions(Path()))
    tables, states, last = seats[0].tables, seats[0].states, rules.penalty_after - 1 if rules.farkle_penalty else 0

    def start(seat, me, opponent, streak=0):
        least, scores = 50 * minimum(tables, me > 0), (me, opponent)[:: -1 if seat else 1]
        is_last = opponent >= rules.target
        return View((), (), 0, me, opponent, seat + 1, is_last, least, streak, 0, rules, scores, (), persona.dice)

    for seat, me, opponent, streak in [(0, 0, 0, 0), (0, rules.target - 400, 300, last), (1, 500, 900, last)]:
        mine, other = (PlayerState(score // 50, score > 0, own) for score, own in ((me, streak), (opponent, 0)))
        board = seats[seat].board
        at = board.turn_at[state_of(tables, states, mine), state_of(tables, states, other) % states.standings]
        banks = board.turns.banks[board.turns.start[at] : board.turns.end[at]]
        exact = {0: board.turns.farkle[at]} | {50 * level: p for level, p in enumerate(banks, board.turns.least[at])}
        read = read_turn(person, start(seat, me, opponent, streak))
        assert sum(abs(exact.get(points, 0) - read[points]) for points in exact | read) < 2e-3, (seat, me)
    for gap in (100, 1000) if rules.ending != "immediate" else ():
        lost = read_turn(person, start(1, rules.target - gap, rules.target))[0]
        assert seats[1].last_turns(32).win[1, gap // 50] == pytest.approx(1 - lost, abs=1e-3)


@pytest.mark.slow
def test_a_reader_of_the_text_wins_the_stated_share():
    game_setup, games = SETUPS["must throw"], 1000
    card, other, won = card_of(ANSWER, game_setup), Seated(RIVAL, game_setup), 0
    person = HandReader(card)
    for deal in range(games):
        game = GameState(game_setup, 9, deal, [RIVAL.dice, MINE][:: 1 if deal % 2 else -1])
        while game.result is None:
            if game.seat == deal % 2 and game.keeps:
                choice, banks = person.move(game.view)
                game.play(Move(choice.dice, banks, "", choice.places, choice))
            else:
                game.play(other.move(game) if game.keeps else None)
        won += {deal % 2: 1, DRAW: 0.5}.get(game.result, 0)
    assert won / games == pytest.approx(card["card_win_share"], abs=0.045)  # three standard errors


@pytest.mark.parametrize("name", [*SETUPS, *OTHERS])
def test_a_card_comes_within_two_points_of_the_best_answer(name):
    game_setup, answer = (SETUPS | OTHERS)[name], ANSWERS.get(name, ANSWER)
    card = card_of(answer, game_setup)
    (rival,) = answer.opponents_seats(game_setup.rules)
    assert card["win_share"] == pytest.approx(exact_share(new_seats(answer, game_setup), rival), abs=1e-6)
    assert 0 < card["win_share"] - card["card_win_share"] < 0.02
    if game_setup.rules.hot_dice == "may_bank":  # otherwise these exact odds take half a minute
        assert card["card_win_share"] > exact_share(new_seats(MaxScore(dice=answer.dice), game_setup), rival)


def test_the_card_of_a_champion_file_states_the_share_that_match_gives():
    Path("six.yaml").write_text(persona_text(Player("six", ANSWER), SETUPS["kcd"].rules), encoding="utf-8")
    rules = "rules=kcd", "rules.target=2000"
    card = api.run("card", *rules, persona="six.yaml")
    quiet = {"method": "exact", "seats": "swap", "track": False}
    match = api.run("match", *rules, p1="six.yaml", p2="greedy", p2_dice="6 odd", **quiet)
    assert card["win_share"] == pytest.approx(match["p1_share"], abs=1e-7)
    assert card["p1_dice"] == [die.id for die in MINE]
    assert "A joker (J)" in card["rules_in_words"]


def test_the_card_of_an_answer_names_the_opponents_dice_and_takes_others_as_advise_does():
    rules = setup("kcd", target=1000).rules
    both = replace(ANSWER, opponents=(*ANSWER.opponents, Opponent(PERSONAS["greedy"])))
    Path("six.yaml").write_text(persona_text(Player("six", both), rules), encoding="utf-8")
    words = "card", "rules=kcd", "rules.target=1000", "persona=six.yaml"
    assert "The opponent throws 6 × odd; or ordinary dice." in api.run(*words)["rules_in_words"]
    card = api.run(*words, p2_dice="6 weighted")
    best = api.run("solve", *words[1:3], against="greedy", p1_dice=written_out(MINE), p2_dice="6 weighted")
    assert "The opponent throws 6 × Weighted die." in card["rules_in_words"]
    assert card["win_share"] == pytest.approx(best["best_response"], abs=1e-6)
    assert any("solved anew" in note for note in card["notes"])


def test_optimal_play_has_a_card_where_solving_is_quick_or_anyone_has_their_own_dice():
    game_setup = setup("kcd", target=1000)
    assert 0.48 < card_of(Optimal(), game_setup)["card_win_share"] < 0.5
    slow = card_of(Optimal(), setup("zilch"))
    assert (slow["charts"], slow["win_share"], slow["against"]) == ([], 0.5, "optimal")
    card = card_of(Optimal(), game_setup, RIVAL.dice)
    assert "The opponent throws 6 × odd." in card["rules_in_words"]
    assert card["card_win_share"] < card["win_share"] < 0.5


def test_a_plain_card_lists_the_dice_and_says_which_to_leave():
    card = card_of(replace(PERSONAS["combo-hunter"], dice=MINE), SETUPS["kcd"])
    assert card["charts"][0]["rows"][1] == ["B: 1 × joker", "J 29", *["14"] * 5]
    assert all(words in " ".join(card["instructions"]) for words in ("listed first", "no joker could score"))


def test_dice_that_never_farkle_have_no_table():
    sure = (Die("sure", (1, 0, 0, 0, 1, 0)),) * 6
    assert "fit on no card" in card_of(replace(ANSWER, dice=sure), SETUPS["kcd"])["instructions"][0]
