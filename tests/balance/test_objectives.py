from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from evolve.balance.goals import Evaluation, Side
from evolve.balance.scorers import number_similarity, range_similarity, table_similarity
from evolve.matches.tally import Tally
from tests.balance.support import job_of

GAMES = 2000
IDEAL_ROUNDS = (5, 8, 9, 10, 10, 10, 10, 11, 12, 15)
checked = cache(job_of)


def tally(first=995, second=995, draws=10, rounds=IDEAL_ROUNDS, exhausted=0):
    """Whatever is left of the games is infinite."""
    columns = {
        "result": np.repeat(range(4), [first, second, draws, GAMES - first - second - draws]),
        "rounds": np.resize(rounds, GAMES),
        "exhausted": np.arange(GAMES) < exhausted,
        "stalemate": np.zeros(GAMES, bool),
    }
    return Tally.of(columns, swap=False)


def score(*words, change=0.0, sides=None, **games):
    job = checked(*words)
    return job.scorer.score(job.ideal, Evaluation(tally(**games), sides or {}), change)


def test_the_articles_formulas():
    assert (number_similarity(0, 0), number_similarity(8, 10), number_similarity(0, 3)) == (1, 0.8, 0)
    wanted = {"min": 5, "median": 10, "max": 15}
    assert range_similarity(wanted, {"min": 4, "median": 5, "max": 30}) == pytest.approx(0.35 + 0.12 + 0.075)
    assert table_similarity({"a": 0.5, "b": 0.5, "c": 0}, {"a": 0.9, "b": 0, "c": 0.1}) == pytest.approx(0.6)
    assert table_similarity({"a": 1}, {"b": 1}) == 0


def test_similarity_misleads_as_documented():
    assert score("objective=similarity") == pytest.approx(1)
    assert score("objective=similarity", first=1200, second=800, draws=0) == pytest.approx(0.97, abs=0.005)
    assert score("objective=similarity", first=2000, second=0, draws=0) == pytest.approx(0.83, abs=0.005)
    assert score("objective=similarity", exhausted=1) == pytest.approx(1 - 0.15 / 3)


def test_one_bad_metric_loses_to_any_game_that_meets_every_goal():
    barely = score(first=1000, second=960, draws=39, rounds=[11], exhausted=20)
    assert score() == pytest.approx(1)
    assert 0.5 <= barely < 0.7
    for fault in ({"first": 1016, "second": 974}, {"exhausted": 21}, {"rounds": [12]}, {"rounds": [4, 10, 10, 16]}):
        assert 0.01 <= score(**fault) < 0.5
    assert score(first=1400, second=590) < score(first=1200, second=790) < score(first=1050, second=940)


@pytest.mark.parametrize(
    "games",
    [
        {"first": 2000, "second": 0, "draws": 0},
        {"first": 900, "second": 900},
        {"first": 400, "second": 400, "draws": 1200},
        {"rounds": [1]},
    ],
)
def test_a_degenerate_game_loses_to_any_other(games):
    awful = score(first=1800, second=100, draws=10, rounds=[150], exhausted=GAMES)
    assert score(**games) < 0.01 <= awful
    assert score("ideal=fair", **games) <= 0.01


def test_an_outlier_moves_no_quantile():
    assert score(rounds=[*IDEAL_ROUNDS * 199, *IDEAL_ROUNDS[:-1], 16]) == pytest.approx(1, abs=1e-4)


def test_small_change_decides_only_among_rules_that_meet_the_goals():
    words, worse = ["objective.small_change=1"], {"first": 1010, "second": 980}
    assert score(*words, change=0.1, **worse) > score(*words, change=0.2)
    assert score(change=0.1, **worse) < score(change=0.2)
    assert score(*words, change=0, first=1100, second=890) < score(*words, change=1)


def test_other_levels_and_skill_count():
    stronks, lopsided = Side(("stronk", "stronk"), False), tally(first=440, second=1550)
    assert score("ideal=levels") < score("ideal=levels", sides={stronks: lopsided}) < 0.5
    assert score("ideal=levels", sides={stronks: tally(first=1040, second=950)}) > 0.5
    assert (
        score("ideal=strict", sides={stronks: tally(900, 900, 200)})
        < 0.5
        < score("ideal=strict", sides={stronks: tally()})
    )
    words, pair = ["ideal.skill.strong=stronk", "ideal.skill.weak=normie"], Side(("stronk", "normie"), True)
    assert score(*words, sides={pair: replace(tally(), exact={"white_share": 0.59})}) < 0.5
    assert score(*words, sides={pair: replace(tally(), exact={"white_share": 0.7})}) == pytest.approx(1)


@pytest.mark.parametrize(
    "words",
    [
        ("game=farkle", "ideal.result.first_wins=0.55", "ideal.result.second_wins=0.45"),
        ("ideal.first_share=0.55",),
        ("ideal.result=null", "ideal.first_share=0.55"),
    ],
)
def test_the_later_way_to_say_how_fair_counts(words):
    goals = {goal.name: goal.ideal for goal in checked(*words).ideal.goals}
    assert goals["first_share"] == 0.55
    assert ("draw" in goals) == (len(words) == 1)


def test_similarity_aims_at_the_share_of_the_verdict_and_knows_a_degenerate_game():
    words = "objective=similarity", "ideal.first_share=0.6"
    assert score(*words, first=1194, second=796) > score(*words)
    assert checked(*words).scorer.fault(tally(first=0, second=0, draws=GAMES)) == "100.0% of games are draws"


def test_similarity_aims_at_the_middle_of_a_bounded_share():
    words = "objective=similarity", "ideal.first_share.at_least=0.58", "ideal.first_share.at_most=0.62"
    assert score(*words, first=1194, second=796) > max(score(*words), score(*words, first=1400, second=590))


def test_a_list_with_null_measures_change_by_its_numbers():
    space = checked("space=none", "game.bank=12", "space.bank=[20,null,10]").space
    assert space.free.decode(space.start) == (10,)
    assert [space.change((bank,)) for bank in (10, 20, None)] == [0.2, 0.8, 1]
