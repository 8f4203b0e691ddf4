from collections import Counter

import pytest
from hypothesis import given, settings
from scipy.stats import chisquare

from engine.farkle.dice import faces, roll
from engine.farkle.die import ORDINARY
from engine.farkle.scoring import all_throws, farkle_counts, legal_keeps, wins_at_once
from engine.farkle.tables import compile_rules
from engine.random import draw, stream
from evolve import api
from evolve.settings.rules import preset
from evolve.settings.shipped import options
from tests.engine.farkle import strategies
from tests.engine.farkle.brute_force import scorer, wins


def assert_scores_as_brute_force(rules):
    keeps = scorer(rules)
    assert len(all_throws(rules.dice)) == {5: 461, 6: 923}[rules.dice]
    tables = compile_rules(rules)
    throws = tables.throws
    for throw in all_throws(rules.dice):
        assert dict(legal_keeps(rules.melds, throw)) == keeps(throw), throw
        rolled = sum((face - 1) * 6**place for place, face in enumerate(throw))
        first = throws.class_of[int(throws.first_roll[len(throw)]) + rolled]
        options = {(throws.points[at] * tables.unit, throws.left[at]) for at in range(first, throws.end[first])}
        offers = {(points, len(throw) - len(dice) or rules.dice) for dice, points in keeps(throw).items()}
        assert options == (offers or {(0, 0)}), throw
        assert throws.wins[first] == wins_at_once(rules.melds, throw) == wins(rules, throw), throw


@pytest.mark.parametrize("name", options("rules"))
def test_every_keep_of_every_throw_matches_brute_force(name):
    assert_scores_as_brute_force(preset(name))


@settings(max_examples=50)
@given(strategies.rules() | strategies.house_rules())
def test_any_rules_score_as_brute_force(rules):
    assert_scores_as_brute_force(rules)


@pytest.mark.parametrize(
    ("rules", "dice", "points"),
    [
        ("default", [4, 3, 3, 3, 4, 3], 600),
        ("basic", [4, 3, 3, 3, 4, 3], 300),
        ("kcd", [4, 3, 3, 3, 4, 3], 600),
        ("playmonster", [4, 3, 3, 3, 4, 3], 1500),
        ("cardgames", [4, 3, 3, 3, 4, 3], 1500),
        ("zilch", [4, 3, 3, 3, 4, 3], 1500),
        ("zilch", [2, 2, 3, 3, 6, 6], 1500),
        ("zilch", [2, 2, 3, 3, 4, 6], 500),
        ("basic", [1, 1, 1, 1, 1], 1200),
        ("default", [1, 1, 1, 5], 1050),
        ("default", [2, 3, 4, 6], 0),
        ("default", 152336, 150),
        ("default", "1 5 2 3 3 6", 150),
    ],
)
def test_throws_that_are_easily_got_wrong(rules, dice, points):
    assert api.run("score", rules=rules, dice=dice)["points"] == points


@pytest.mark.parametrize(("name", "of_six"), [("default", 1440), ("cardgames", 1080), ("zilch", 0)])
def test_farkle_counts(name, of_six):
    assert list(farkle_counts(preset(name).melds).values()) == [4, 16, 60, 204, 600, of_six]


def test_the_score_table_has_every_throw():
    table = api.run("score")["table"]
    assert len(table) == 923
    assert max(table, key=lambda row: row["points"]) == {"dice": [1] * 6, "points": 8000}


@pytest.mark.parametrize("dice", range(1, 7))
def test_every_face_is_thrown_equally_often(dice):
    key = stream(1, "fair")
    throws = [faces(roll(draw(key, n // 12), n % 4, n % 3, 6**dice), (ORDINARY,) * dice) for n in range(30_000)]
    for place in range(dice):
        counts = Counter(throw[place] for throw in throws)
        assert sorted(counts) == [1, 2, 3, 4, 5, 6]
        assert chisquare(list(counts.values())).pvalue > 0.001
    following = Counter((one[0], two[-1]) for one, two in zip(throws[::2], throws[1::2], strict=True))
    assert len(following) == 36
    assert chisquare(list(following.values())).pvalue > 0.001
