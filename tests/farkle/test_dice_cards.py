"""Cards for a set of dice: a person who reads one wins what it says."""

from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

from engine.farkle.die import ORDINARY, Die
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.seat import Seat
from engine.farkle.personas.answer import Answer, Opponent, answer_shares
from engine.farkle.personas.classic import Fixed
from engine.farkle.personas.seats import exact_share, new_seats
from engine.farkle.personas.solved import MaxScore, Optimal
from engine.farkle.policy import advantage, resting_worth
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import Seated
from evolve import api
from evolve.analysis.hand_card import CardSeat, gain_table, need_bands
from evolve.analysis.strategy_card import strategy_card
from evolve.files.dice_lists import written_out
from evolve.files.persona_file import Player, persona_text
from evolve.games.farkle.solutions import Solutions
from tests.farkle.card_readers import HandReader, ends_the_game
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


def card_of(persona, game_setup, other_dice=()):
    return strategy_card(Player("card", persona), game_setup, Solutions(Path()), other_dice)


def read_moves(card, persona, game_setup, seated_for):
    """Each view, with the move of a style and that of a person who reads the card."""
    person, other = HandReader(card), Seated(RIVAL, game_setup)
    for deal in count():
        game = GameState(game_setup, 9, deal, [RIVAL.dice, persona.dice][:: 1 if deal % 2 else -1])
        while game.result is None:
            is_mine = game.seat == deal % 2
            move = (seated_for(game) if is_mine else other).move(game)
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
    seated = Seated(persona, game_setup)
    moves = list(islice(read_moves(card_of(persona, game_setup), persona, game_setup, lambda game: seated), 1000))
    assert sum(played[0] < view.keeps[0].points for view, played, _ in moves) > 50
    policy = best_mean_turn(game_setup.rules, dice).policy

    def worth(view, points, left, banks):
        level = (view.turn + points) // 50
        return 50 * (resting_worth(policy.stakes, level, 0, left) + advantage(policy, 3, level, left) * (not banks))

    lost = [worth(view, *played) - worth(view, *read) for view, played, read in moves]
    assert max(lost) < 50 and 0 <= np.mean(lost) < 0.5  # in points


@pytest.mark.parametrize("name", SETUPS)
def test_the_stated_share_is_that_of_the_printed_numbers(name):
    game_setup, rules = SETUPS[name], SETUPS[name].rules
    card, table = card_of(ANSWER, game_setup), gain_table(replace(rules, min_bank=0), MINE)
    policy = Solutions(Path()).policy(rules, ANSWER)
    seats = tuple(CardSeat(rules, MINE, table, policy, seat) for seat in range(2))
    assert card["card_win_share"] == pytest.approx(exact_share(seats, new_seats(RIVAL, game_setup)), abs=1e-9)
    seated = Seated(Fixed(0, 0, dice=MINE), game_setup)

    def seated_for(game):
        """With the style whose turn the exact odds took for this position."""
        seat = seats[game.seat]
        needs = game.tables.target - np.array([game.position.me.score, game.position.opponent])
        caution = seat.cautions[tuple(np.searchsorted(need_bands(rules)[:-1], needs))]
        seated.style = seat.style if game.position.last_turn else seat.by_caution[caution].style
        return seated

    for view, played, read in islice(read_moves(card, ANSWER, game_setup, seated_for), 500):
        assert played == read, view
    # The engine finds the same chances for a last turn.
    ours, engines = (each.last_turns(32) for each in (seats[1], Seat(rules, seats[1].style, 1, MINE)))
    assert np.array(ours) == pytest.approx(np.array(engines), abs=1e-12)


@pytest.mark.parametrize("name", SETUPS)
def test_a_card_comes_closer_to_the_best_answer_than_playing_for_points(name):
    game_setup = SETUPS[name]
    card = card_of(ANSWER, game_setup)
    for_points = exact_share(new_seats(MaxScore(dice=MINE), game_setup), new_seats(RIVAL, game_setup))
    assert [card["win_share"]] == pytest.approx(answer_shares(ANSWER, game_setup.rules), abs=1e-6)
    assert for_points < card["card_win_share"] < card["win_share"]
    # A stated limit: before a final round the answer steers its score, which no caution can express.
    assert (card["win_share"] - card["card_win_share"] < 0.02) == (game_setup.rules.ending != "final_round")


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


def test_optimal_play_has_a_card_once_anyone_has_their_own_dice():
    game_setup = setup("kcd", target=1000)
    assert not card_of(Optimal(), game_setup)["charts"]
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
