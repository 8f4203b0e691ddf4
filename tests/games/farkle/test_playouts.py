"""Advice from games that are played out, against the exact advice and against cases that can be worked out."""

import pytest

from engine.errors import UserError
from engine.farkle.position import PlayerState, Start
from evolve import api
from evolve.commands import advise
from evolve.games.farkle.playouts import Playouts, after, built_in
from tests.support import setup

FAMILY = ["rules.piggyback=true", "rules.landing=exact", "rules.add_to_triple=true", "rules.opening=1000"]


def advice(line, *words):
    return api.run("advise", *line.split(), *words)


def by_move(found):
    return {(tuple(x["keep"]), x["bank"], x.get("take_over"), str(x.get("places"))): x for x in found["moves"]}


def printed(found):
    return " ".join(str(part) for part in advise.COMMAND.lines(found))


@pytest.mark.parametrize(
    "line",
    [
        "dice=[1,5,2,3,3,6] turn=300 scores=[400,1250] seat=2",
        "dice=[5,5,2] turn=250 scores=[1500,900] seat=1",
        "dice=[5,1,J] turn=250 scores=[0,0] seat=1 rules=kcd p1_dice={devils-head:2,odd:4} "
        "thrown=[odd,odd,devils-head]",
        "dice=[4,1,3] triple=[4,4,4] turn=400 scores=[500,0] seat=2 rules.add_to_triple=true",
        "offer=3 turn=500 scores=[1000,600] seat=2 rules.piggyback=true",
    ],
)
def test_for_two_it_comes_close_to_the_exact_advice(line):
    exact, played = (advice(line, "rules.target=3000", f"method={each}") for each in ("exact", "simulate"))
    assert by_move(exact).keys() == by_move(played).keys()
    for move, each in by_move(played).items():
        assert each["low"] - 0.025 < by_move(exact)[move]["win_share"] < each["high"] + 0.025
        assert (each["points"], each["dice_left"]) == tuple(by_move(exact)[move][x] for x in ("points", "dice_left"))
    assert by_move(exact)[next(iter(by_move(played)))]["cost"] < 0.003


def test_the_last_throw_of_a_game_of_four_has_the_shares_that_can_be_worked_out():
    found = advice("dice=[1,2] turn=400 scores=[10000,9000,10000,9500] seat=4 games=2000000")
    throw, bank = sorted(found["moves"], key=lambda move: move["bank"])
    assert (found["keep"], found["rules"]["players"]) == ([1], 4)
    assert throw["win_share"] == pytest.approx(1 / 3, abs=0.001)  # a 1 or a 5 wins
    assert bank["low"] == bank["win_share"] == bank["high"] == pytest.approx(1 / 3)  # three share the win
    assert found["moves"][1]["too_close"] and "cannot tell the best move apart from: keep 1 and" in printed(found)


def test_intervals_hold_for_moves_that_drop_out_too():
    start = Start(1, (PlayerState(10, True, 0), PlayerState(0, False, 0), PlayerState(20, True, 0)), 4, 4)

    def outcomes(seed, games):
        playouts = Playouts(setup(players=3, target=2000), player=built_in("greedy"), seed=seed)
        return playouts, playouts.moves(start, (1, 5, 5, 2), games)

    playouts, first = outcomes(1000, 4000)
    truth = {x.move: playouts.shares(after(playouts.game(start, (1, 5, 5, 2)), x.move), 400_000)[1] for x in first}
    found = [each for seed in range(40) for each in outcomes(seed, 4000)[1]]
    assert sum(each.games < 4000 for each in found) > 100
    assert 0.9 < sum(x.share.low <= truth[x.move].value <= x.share.high for x in found) / len(found) < 0.995


def test_the_seats_shares_add_up_and_the_advice_repeats():
    playouts = Playouts(setup(players=5, target=1000))
    shares = playouts.shares(Start(2, (PlayerState(0, False, 0),) * 5, 0, 6), 2000)
    assert sum(each.value for each in shares) == pytest.approx(1)
    line = "dice=[1,5,2] scores=[0,500,0] seat=3 turn=200 games=2000"
    assert advice(line) == advice(line) != advice(line, "seed=1") | {"seed": 0}


def test_those_who_follow_have_their_own_dice():
    """Seat 1 has reached the target, so of the others only seat 3, which follows the player, throws again."""
    line = "dice=[1,2] turn=2000 scores=[2000,0,1000] seat=2 rules.target=2000 games=2000 played_by=master"
    plain, leader, rival = (advice(line, *dice) for dice in ([], ["p3_dice={odd:6}"], ["p2_dice={odd:6}"]))
    assert plain["win_share"] == leader["win_share"] > rival["high"]
    assert (leader["p2_dice"], leader["p3_dice"]) == (["ordinary"] * 6, ["odd"] * 6)


def test_it_says_whether_to_take_over():
    table = "scores=[3000,4000,2000,1000] seat=3 games=4000"
    rich, poor = (advice(f"{table} {offer}", *FAMILY) for offer in ("turn=2500 offer=4", "turn=300 offer=1"))
    assert (rich["take_over"], poor["take_over"]) == (True, False)
    assert "2500 with 4 dice: take over" in printed(rich) and "300 with 1 die: start afresh" in printed(poor)
    assert not any(move["too_close"] for move in rich["moves"])


def test_a_landing_is_banked_and_a_set_that_passes_the_target_is_a_farkle():
    table = "scores=[9900,4000,2000,1000] seat=1 games=500"
    assert [(x["keep"], x["bank"]) for x in advice(f"{table} dice=[1,2,3,4,6,6]", *FAMILY)["moves"]] == [([1], True)]
    found = advice(f"{table} dice=[3,3,3,2,4,6]", *FAMILY)
    assert found["farkle"] and found["low"] < found["win_share"] < found["high"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dice=[1] scores=[0,0,0]", "seat: say which of the scores is yours"),
        ("dice=[1] scores=[0,0,0] seat=4", "only 3 seats"),
        ("dice=[1] scores=[0] seat=1", "2 to 8 seats"),
        ("dice=[1] scores=[0,0,0] seat=1 rules.players=4", "add rules.players=3"),
        ("dice=[1] rules.players=4 me=500", "give every seat's score"),
        ("dice=[1] scores=[0,10000,0] seat=1", "leaves seat 1 no last turn"),
        ("dice=[1] scores=[0,10000,0] seat=2", "no further turn"),
        ("dice=[1] scores=[0,30,0] seat=1", "scores: 30 cannot occur"),
        ("dice=[1] scores=[10050,0,0] seat=2 rules.landing=exact", "no score passes 10000"),
        ("dice=[1] scores=[0,0,0] seat=1 method=exact", "for two players"),
        ("dice=[1] scores=[0,0,0] seat=1 played_by=optimal", "cannot play games out"),
        ("dice=[1] scores=[0,0,0] seat=1 rules.min_bank=900000 turn_limit=30", "Raise turn_limit"),
        ("dice=[1] scores=[0,0,0] seat=1 p4_dice={odd:6}", "p4_dice: there are only 3 players"),
        ("dice=[1] scores=[0,0,0] seat=1 opened=[true]", "for each of the 3 seats"),
        ("dice=[1] scores=[0,500,0] seat=1 opened=[false,false,false]", "500 points has banked before"),
        ("offer=2 turn=500", "only under rules.piggyback"),
        ("offer=2 turn=500 scores=[0,0,500] seat=1 rules.piggyback=true rules.opening=500", "have not banked yet"),
        ("dice=[1,2,3,4] turn=200 triple=[2,2,2] scores=[0,0,0] seat=1 rules.add_to_triple=true", "cannot lie aside"),
    ],
)
def test_what_cannot_be_is_refused(line, message):
    with pytest.raises(UserError, match=message):
        advice(line)
