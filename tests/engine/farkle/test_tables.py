"""How house rules and tables of more than two are played."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.farkle.personas.classic import ComboHunter, Fixed, PointMaximizer
from engine.farkle.personas.solved import MaxScore
from engine.farkle.rules import Setup
from engine.farkle.scoring import legal_keeps
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.lanes import LANES
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell, tell_deals
from evolve.files.persona_file import Player
from evolve.games.farkle.matches import CandidateMatches, FarkleMatches
from evolve.games.farkle.summary import summarise
from evolve.matches.paired import play_paired
from evolve.matches.scheduler import Match, play
from evolve.runtime.workers import Workers
from tests.engine.farkle import strategies
from tests.support import PERSONAS, setup, tally_of

GREEDY, RISKY, CAUTIOUS = (PERSONAS[name] for name in ("greedy", "risky", "cautious"))
MIXED = (GREEDY, RISKY, strategies.EXPERT, PERSONAS["random"], CAUTIOUS, PERSONAS["risk-averse"], MaxScore(), GREEDY)
ENDINGS = ("immediate", "equal_turns", "final_round")


@st.composite
def tables(draw):
    """Random house rules, and a random persona for each seat."""
    rules, size = draw(strategies.house_rules()), draw(st.integers(2, 8))
    rules = replace(rules, players=size, head_start=int(rules.head_start / size))
    players = draw(st.lists(strategies.personas, min_size=size, max_size=size))
    return Setup(rules, draw(st.booleans()), draw(st.sampled_from([7, 300]))), tuple(players)


def turns_of(game, players):
    return [list(throws) for _, throws in groupby(tell(game, *players), lambda throw: throw.turn_number)]


def all_throws(game_setup, players, deals):
    return [throw for deal in range(deals) for throw in tell(GameState(game_setup, 3, deal), *players)]


@settings(max_examples=60)
@given(tables(), st.booleans())
def test_the_kernel_plays_the_told_games_under_any_rules_at_any_table(table, swap):
    pairing = Pairing(*table, swap, 7)
    deals = range(LANES - 1, LANES + 1) if swap else range(LANES - 4, LANES + 4)
    told, played = tell_deals(*table, pairing.rotations, 7, deals), pairing.play(range(deals.stop))
    assert [each[..., -len(told.winners) :].tolist() for each in played] == [each.tolist() for each in told]


@pytest.mark.parametrize("persona", [strategies.EXPERT, MaxScore(), PERSONAS["combo-hunter"], PERSONAS["random"]])
def test_hot_dice_that_must_be_thrown_play_alike_near_the_target(persona):
    game_setup = setup(target=400, ending="immediate", hot_dice="must_throw", dice=5, min_bank=400)
    told = tell_deals(game_setup, (persona, persona), 1, 7, range(300))
    played = Pairing(game_setup, (persona, persona), False, 7).play(range(300))
    assert [each.tolist() for each in played] == [each.tolist() for each in told]


@settings(max_examples=30)
@given(tables())
def test_equal_players_in_every_rotation_have_the_even_share(table):
    game_setup, (persona, *others) = table
    size = 1 + len(others)
    tally = tally_of(Pairing(game_setup, (persona,) * size, True, 5), range(50))
    finished = Fraction(round((1 - tally.read("infinite").value) * tally.games), tally.games)
    assert Fraction(tally.parts_won(), tally.parts_at_stake()) == finished / size
    assert [tally.read(f"p{each + 1}_share").value for each in range(size)] == pytest.approx([finished / size] * size)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("size", [3, 5, 8])
def test_the_ending_says_who_still_plays_and_the_highest_score_wins(ending, size):
    game_setup = setup(target=1500, ending=ending, players=size, head_start=100)
    for deal in range(25):
        game = GameState(game_setup, 3, deal)
        assert game.scores == tuple(range(0, 100 * size, 100))
        ends = [turn[-1] for turn in turns_of(game, MIXED[:size])]
        assert [end.seat for end in ends] == [turn % size for turn in range(len(ends))]
        first = next(end for end in ends if max(end.scores) >= 1500)
        further = {"immediate": 0, "equal_turns": size - 1 - first.seat, "final_round": size - 1}[ending]
        assert len(ends) == first.turn_number + further
        assert game.winners == sum(1 << seat for seat, score in enumerate(game.scores) if score == max(game.scores))


def test_on_a_last_turn_a_persona_takes_the_lead_and_then_follows_its_own_rule_unless_it_is_the_last():
    game_setup, seen = setup(target=1000, ending="final_round", players=4), set()
    for deal in range(300):
        turns = turns_of(GameState(game_setup, 3, deal), [Fixed(600, 0)] * 4)
        for later, turn in enumerate(reversed(turns[-3:])):
            before = list(turns[-2 - later][-1].scores)
            mine = before.pop(turn[0].seat)
            for throw in (each for each in turn if each.kept):
                leads, is_content = mine + throw.turn > max(before), throw.turn >= 600
                assert (throw.action == "bank") == (leads and (is_content or not later))
                seen.add((leads, is_content, bool(later)))
    assert len(seen) == 8


@pytest.mark.parametrize("swap", [False, True])
def test_shares_are_those_of_the_games_with_equal_leaders_splitting_the_win(swap):
    # A low target and no endgame sense give many ties.
    pairing = Pairing(setup(target=100, players=5, endgame=False, head_start=0), MIXED[:5], swap, 2)
    games, tally = pairing.play(range(3000)), tally_of(pairing, range(1000)) + tally_of(pairing, range(1000, 3000))
    assert tally == tally_of(pairing, range(3000))
    leads = games.scores == games.scores.max(axis=0)
    shares, row = leads / leads.sum(axis=0), summarise(tally, pairing.setup)
    assert leads.sum(axis=0).max() >= 3
    assert row["draw"] == pytest.approx((leads.sum(axis=0) > 1).mean())
    assert (row["games"], row["turns"], row["even_share"]) == (len(games.winners), games.turns.sum(), 0.2)
    for place, own in enumerate(shares):
        assert (row[f"p{place + 1}_share"], row[f"p{place + 1}_win"]) == pytest.approx((own.mean(), (own == 1).mean()))
        if swap:
            by_seat = [shares[(place + starter) % 5, starter::5].mean() for starter in range(5)]
            assert row[f"seat{place + 1}_share"] == pytest.approx(np.mean(by_seat))


@pytest.mark.parametrize(("head_start", "scores"), [(900, [0, 900, 1800, 2700]), (-900, [2700, 1800, 900, 0])])
@pytest.mark.parametrize("swap", [False, True])
def test_head_starts_are_no_part_of_a_mean_turn(swap, head_start, scores):
    pairing = Pairing(setup(target=3000, players=4, head_start=head_start), (GREEDY,) * 4, swap, 2)
    assert list(pairing.game(1)[0].scores) == scores
    row = summarise(tally_of(pairing, range(40)), pairing.setup)
    for player in range(4):
        banked = []
        for number in range(row["games"]):
            game, starter = pairing.game(number + 1)
            ends = (turn[-1] for turn in turns_of(game, pairing.players))
            banked += [end.turn * (end.action == "bank") for end in ends if (end.seat + starter) % 4 == player]
        assert row[f"p{player + 1}_mean_turn"] == pytest.approx(np.mean(banked))


def test_intervals_at_a_table_cover_the_share_95_times_in_100():
    pairing = Pairing(setup(target=1000, players=4), (RISKY, GREEDY, GREEDY, CAUTIOUS), True, 11)
    truth = tally_of(pairing, range(10**6, 10**6 + 300_000)).read("p1_share").value
    shares = [tally_of(pairing, range(at, at + 200)).read("p1_share") for at in range(0, 200_000, 200)]
    assert 0.93 < np.mean([share.low <= truth <= share.high for share in shares]) < 0.97


@pytest.mark.parametrize("size", [2, 3, 8])
@pytest.mark.parametrize("kind", [FarkleMatches, CandidateMatches])
def test_small_matches_played_together_give_what_each_gives_alone(size, kind):
    game, players = kind(setup(target=1000, players=size), Path("outputs")), [Player("", each) for each in MIXED]
    matches = [
        Match({}, (players[key % 8], players[key % 5]), key % 290 > 3, key, table_size=size).on(range(key, key + deals))
        for key, deals in enumerate([1, 40, 7] * 100 + [20_000, 3])
    ]
    assert game.tallies(matches) == [game.tally(match, game.play(match)) for match in matches]


@pytest.mark.parametrize("size", [2, 3, 8])
def test_paired_players_have_their_own_shares_and_the_spread_of_their_difference(size):
    game = FarkleMatches(setup(target=1000, players=size, turn_limit=3 * size), Path("outputs"))
    one, two, other = Player("one", GREEDY), Player("two", CAUTIOUS), Player("other", RISKY)
    match = Match({}, (one, other), True, 4, table_size=size).on(range(60))
    (joint,) = play_paired(game, [one, two], [[match]], Workers(), lambda done: None)
    own = [match._replace(players=(each, other)) for each in (one, two)]
    tallies = play(game, own, Workers())
    assert np.array(joint.shares) == pytest.approx(np.array([each.read("p1_share") for each in tallies]))
    assert joint.unfinished.tolist() == [round(each.read("infinite").value * each.games) for each in tallies]
    by_deal = [play(game, [each.on(range(deal, deal + 1)) for deal in range(60)], Workers()) for each in own]
    first, second = np.array([[tally.read("p1_share").value for tally in each] for each in by_deal])
    assert (joint.deals, joint.games_per_deal) == (60, size)
    assert joint.squares(0, 1) == pytest.approx(60 * np.var(first - second))


def test_a_match_for_another_table_is_not_played():
    game = FarkleMatches(setup(players=3), Path("outputs"))
    with pytest.raises(ValueError, match="a table of 3"):
        play(game, [Match({}, (Player("", GREEDY),) * 2, True, 0, range(6))], Workers())


@pytest.mark.parametrize("dice", [5, 6])
@pytest.mark.parametrize("persona", [Fixed(0, 6), strategies.EXPERT, MaxScore()])
def test_hot_dice_that_must_be_thrown_are_not_banked_even_to_win(dice, persona):
    game_setup = setup(target=600, min_bank=600, ending="immediate", hot_dice="must_throw", dice=dice)
    throws = all_throws(game_setup, (persona, persona), 150)
    hot = [place for place, throw in enumerate(throws) if throw.kept and len(throw.kept) == len(throw.dice)]
    assert any(throws[place].turn >= 600 for place in hot)
    assert all(throws[place].action == "throw" and len(throws[place + 1].dice) == dice for place in hot)
    assert max(len(throw.dice) for throw in throws) == dice


@pytest.mark.parametrize(("persona", "looks"), [(Fixed(0, 6), False), (MaxScore(), True)])
def test_only_a_solved_persona_looks_for_a_smaller_set_that_wins(persona, looks):
    game_setup, actions = setup(target=600, min_bank=600, ending="immediate", hot_dice="must_throw"), set()
    for throw in all_throws(game_setup, (persona, persona), 300):
        best, *smaller = legal_keeps(game_setup.rules.melds, throw.dice) or [None]
        if smaller and len(best.dice) == len(throw.dice) and throw.turn - throw.points + smaller[0].points >= 600:
            actions.add(throw.action)
    assert actions == {"bank" if looks else "throw"}


def test_a_person_cannot_bank_hot_dice_that_must_be_thrown():
    games = (GameState(setup(hot_dice="must_throw"), 1, deal) for deal in range(999))
    game = next(game for game in games if game.keeps and len(game.keeps[0].dice) == 6)
    with pytest.raises(UserError, match="hot dice must be thrown"):
        game.play(Move(game.dice, True))


def test_with_five_dice_a_persona_means_five_where_it_says_six():
    five = setup(target=2000, dice=5, endgame=False)
    for six, same in ((ComboHunter(300, 2, 6), ComboHunter(300, 2, 5)), (Fixed(900, 6), Fixed(900, 5))):
        assert all_throws(five, (six, six), 10) == all_throws(five, (same, same), 10)
    throws = all_throws(five, [PointMaximizer(300, 0)] * 2, 30)
    assert {throw.action for throw in throws if len(throw.kept) == len(throw.dice)} == {"throw"}


def test_a_throw_that_wins_at_once_does_so_whatever_the_scores_and_even_as_a_farkle():
    game_setup, wins = setup(target=3000, players=3, min_bank=500, instant_win=("2233",)), []
    for deal in range(60):
        game = GameState(game_setup, 3, deal)
        *before, last = throws = list(tell(game, *MIXED[:3]))
        shown = [throw.dice.count(2) >= 2 and throw.dice.count(3) >= 2 for throw in throws]
        assert [throw.action == "win" for throw in throws] == shown
        if shown[-1]:
            assert (game.result, game.scores) == (last.seat, before[-1].scores if before else (0, 0, 0))
            assert sum(game.farkles) == sum(throw.action == "farkle" for throw in before)
            wins.append((game.scores[last.seat] < max(game.scores), not legal_keeps(game_setup.rules.melds, last.dice)))
    assert (True, True) in wins


@pytest.mark.parametrize(
    ("changes", "fall"),
    [
        ({"farkle_penalty": "all", "penalty_after": 2}, lambda score: 0),
        ({"farkle_penalty": 500, "penalty_after": 1, "score_floor": -300}, lambda score: max(score - 500, -300)),
        ({"farkle_penalty": 1000, "penalty_after": 4}, lambda score: score - 1000),
    ],
)
def test_a_penalty_comes_when_it_is_due_and_undoes_no_first_bank(changes, fall):
    game_setup, reopened = setup(target=5000, opening=500, players=3, turn_limit=150, **changes), 0
    for deal in range(80):
        scores, streaks, opened = [0] * 3, [0] * 3, set()
        for *_, end in turns_of(GameState(game_setup, 3, deal), [Fixed(350, 0)] * 3):
            streaks[end.seat] = streaks[end.seat] + 1 if end.action == "farkle" else 0
            if end.action == "bank":
                assert end.turn >= 500 or end.seat in opened
                reopened += end.turn < 500 and scores[end.seat] <= 0
                scores[end.seat] += end.turn
                opened.add(end.seat)
            elif streaks[end.seat] == changes["penalty_after"]:
                scores[end.seat], streaks[end.seat] = fall(scores[end.seat]), 0
            assert list(end.scores) == scores
    assert reopened
