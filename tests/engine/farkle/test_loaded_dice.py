"""Loaded dice and jokers in the rules, the tables, the kernel and the told game."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from engine.errors import SettingError, UserError
from engine.farkle.choices import choices
from engine.farkle.dice import STAY_BITS, aliases_of, faces
from engine.farkle.die import JOKER, ORDINARY, Die
from engine.farkle.hands import hands_of
from engine.farkle.personas.classic import Custom, Fixed
from engine.farkle.personas.scripted import Scripted
from engine.farkle.scoring import legal_keeps, wins_at_once
from engine.farkle.simulate.game import GameState, Move
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell, tell_deals
from engine.farkle.tables import compile_rules, leading_throws
from engine.farkle.throws import NO_OPTION
from evolve import api
from evolve.commands import play
from tests.engine.farkle import brute_force, strategies
from tests.support import FIXED, PERSONAS, setup

J = JOKER
SIX = (
    Die("ones", (10, 1, 1, 1, 1, 1)),
    Die("joker", (2, 1, 1, 1, 1, 1), joker=True),
    Die("odd", (4, 1, 4, 1, 4, 1)),
    Die("no-twos", (3, 0, 1, 1, 3, 3)),
    ORDINARY,
    Die("fine", (999_983, 1_000_000, 17, 500_000, 3, 250_000)),
)
MIXED = (SIX[2], SIX[1], SIX[2], SIX[0], SIX[1], SIX[2])
ALWAYS_ONE = (Die("one", (1, 0, 0, 0, 0, 0)),) * 6
HOUSE = {
    "kcd": setup("kcd", target=3000),
    "zilch": setup("zilch", target=3000),
    "all": setup("facebook", target=3000, keep="all", hot_dice="must_throw", instant_win=("aaaaaa",)),
    "five": setup(
        target=3000,
        dice=5,
        no_meld=400,
        patterns={"aaabb": 1250, "22": 50, "2346": 300, "333": 0},
        instant_win=("6666",),
    ),
}
PLAIN = {name: PERSONAS[name] for name in (*FIXED, "master")} | {
    "expert": strategies.EXPERT,
    "greedy-for-dice": replace(strategies.EXPERT, dice_worth=(900, 900, 900, 2500, 4000, 20_000)),
    "custom": Custom(400, 300, 2),
}


def holding(persona, dice, count=6):
    return replace(persona, dice=dice[:count])


@pytest.mark.parametrize(
    ("throw", "points"),
    [((1, 1, J), 1000), ((1, 1, 1, J), 2000), ((1, 2, 3, 4, J), 500), ((5, J), 50), ((2, J, J), 200), ((J,) * 6, 0)],
)
def test_what_a_joker_is_worth(throw, points):
    keeps = legal_keeps(HOUSE["kcd"].rules.melds, throw)
    assert max((keep.points for keep in keeps), default=0) == points
    assert all(len(keep.dice) >= 3 for keep in keeps if J in keep.dice)


@pytest.mark.parametrize("name", HOUSE)
def test_every_throw_with_jokers_scores_as_by_brute_force(name):
    rules = HOUSE[name].rules
    keeps = brute_force.scorer(rules)
    for size in range(rules.dice):
        for others in combinations_with_replacement(range(1, 8), size):
            throw = (*others, J)
            assert dict(legal_keeps(rules.melds, throw)) == keeps(throw), throw
            assert wins_at_once(rules.melds, throw) == brute_force.wins(rules, throw), throw


def test_hands_are_numbered_by_size_and_then_by_the_dice_listed_first():
    hands = hands_of(6, MIXED)
    assert [[die.id for die in dice] for dice in hands.dice[:6]] == [
        [], ["odd"], ["joker"], ["ones"], ["odd", "odd"], ["odd", "joker"]
    ]  # fmt: skip
    assert (hands.whole, hands_of(6, SIX).whole, hands_of(5).whole) == (23, 63, 5)
    assert hands.number(MIXED) == hands.left(5, [0, 1], (1, 5)) == hands.whole
    with pytest.raises(SettingError, match=r"\[ones, ones\] are not among"):
        hands.number([SIX[0]] * 2)


@pytest.mark.parametrize("name", HOUSE)
@pytest.mark.parametrize("dice", [SIX, MIXED], ids=["six", "mixed"])
def test_the_tables_hold_every_choice_in_order(name, dice):
    rules, chance = HOUSE[name].rules, random.Random(1)
    dice, keeps = dice[: rules.dice], brute_force.scorer(rules)
    hands, tables, leading = hands_of(rules.dice, dice), compile_rules(rules, dice), leading_throws(rules, dice)

    def options(throws, hand, rolled):
        first = throws.class_of[int(throws.first_roll[hand]) + rolled]
        return first, [(throws.points[i] * tables.unit, throws.left[i]) for i in range(first, throws.end[first])]

    for hand in [*range(1, hands.whole), *[hands.whole] * 20] * 4:
        thrown = hands.dice[hand]
        rolled = chance.randrange(6 ** len(thrown))
        shown = faces(rolled, thrown)
        legal, expected = keeps(tuple(sorted(shown))), set()
        for size in range(1, len(shown) + 1):
            for places in combinations(range(len(shown)), size):
                if points := legal.get(tuple(sorted(shown[at] for at in places))):
                    rest = [die for at, die in enumerate(thrown) if at not in places]
                    expected.add((-points, len(rest), *[-rest.count(die) for die in hands.kinds], hands.number(rest)))
        expected = [(-each[0], each[-1] or hands.whole) for each in sorted(expected)]
        first, offered = options(tables.throws, hand, rolled)
        assert offered == (expected or [(0, 0)])
        assert [
            *dict.fromkeys((each.points, each.left) for each in choices(rules.melds, hands, hand, shown))
        ] == expected
        assert tables.throws.wins[first] == brute_force.wins(rules, tuple(sorted(shown)))
        most = {left: points for points, left in reversed(offered)}
        assert options(leading, hand, rolled)[1] == [each for each in offered if most[each[1]] == each[0]]
        if any(J in kept for kept in legal):
            assert tables.throws.best_single[first] == NO_OPTION


def test_a_class_has_the_chance_of_its_throws():
    rules = HOUSE["kcd"].rules
    hands, throws = hands_of(6, SIX), compile_rules(rules, SIX).throws
    assert np.bincount(throws.thrown, throws.chance)[1:] == pytest.approx(np.ones(63), abs=1e-12)
    farkles = np.bincount(throws.thrown, throws.chance * (throws.left == 0))
    assert farkles[hands.number(SIX[:2])] == pytest.approx(4 / 15 * 6 / 7)
    assert compile_rules(rules, (SIX[5], SIX[1], *SIX[2:5], SIX[0])).throws.points is throws.points


def test_aliases_give_every_ordered_throw_its_chance():
    hands = hands_of(6, SIX)
    (stays, alias), start = aliases_of(hands), 0
    shares = np.bincount(alias, 1 - stays / 2**STAY_BITS, len(stays)) + stays / 2**STAY_BITS
    for dice in hands.dice[1:]:
        chances = np.ones(1)
        for die in dice:
            chances = np.outer(chances, np.array(die.weights) / sum(die.weights)).ravel()
        drawn, start = shares[start : start + len(chances)] / len(chances), start + len(chances)
        assert abs(drawn - chances).sum() < 1e-8
        assert not drawn[chances == 0].any()


def test_each_die_shows_its_faces_at_their_weights():
    persona, seen = holding(PERSONAS["greedy"], SIX), Counter()
    for deal in range(250):
        for throw in tell(GameState(setup("kcd", target=10_000), 2, deal), persona, persona):
            seen.update(zip(throw.thrown, throw.dice, strict=True))
    for die in SIX:
        count = sum(seen[die, face] for face in range(1, 8))
        assert count > 4000
        for face, weight in zip(die.faces, die.weights, strict=True):
            share = weight / sum(die.weights)
            assert abs(seen[die, face] - count * share) <= 4 * math.sqrt(count * share * (1 - share))


def assert_told_as_in_the_kernel(game_setup, players, deals=8):
    batch = Pairing(game_setup, tuple(players), True, 7).play(range(deals))
    for kernel, told in zip(batch, tell_deals(game_setup, players, len(players), 7, range(deals)), strict=True):
        assert (kernel == told).all()
    return batch


@pytest.mark.parametrize("rules", HOUSE)
def test_a_told_game_is_the_game_of_the_kernel(rules):
    game_setup, count = HOUSE[rules], HOUSE[rules].rules.dice
    for persona in PLAIN.values():
        assert_told_as_in_the_kernel(game_setup, [holding(persona, SIX, count), holding(persona, MIXED, count)])


def test_each_seat_of_a_large_table_throws_its_own_dice():
    game_setup, sets = setup("kcd", target=3000, players=4), [SIX, (), MIXED, (SIX[1],) * 6]
    players = [
        holding(PLAIN[name], dice) for name, dice in zip(("master", "greedy", "expert", "risky"), sets, strict=True)
    ]
    assert_told_as_in_the_kernel(game_setup, players)
    game, starter = Pairing(game_setup, tuple(players), True, 7).game(3)
    assert starter == 2
    assert [Counter(each) for each in game.sets] == [Counter(each or [ORDINARY] * 6) for each in sets[2:] + sets[:2]]


@pytest.mark.parametrize("name", PLAIN)
def test_fair_dice_under_other_names_play_the_same_games(name):
    renamed = tuple(Die(f"fair-{number}", (number,) * 6) for number in range(1, 7))
    for game_setup in (HOUSE["kcd"], HOUSE["all"]):
        games = [
            Pairing(game_setup, (holding(PLAIN[name], dice),) * 2, False, 3).play(range(500)) for dice in ((), renamed)
        ]
        assert all((one == other).all() for one, other in zip(*games, strict=True))


def game_showing(dice, shown):
    """A game whose first throw has these faces, for dice that are all different."""
    rigged = tuple(
        replace(die, weights=tuple(int(face == each) for each in die.faces))
        for die, face in zip(dice, shown, strict=True)
    )
    return GameState(HOUSE["kcd"], 1, 0, [rigged, ()]), rigged


def test_a_hunter_sets_aside_the_die_listed_last_and_hunts_only_where_no_joker_scores():
    game, dice = game_showing(SIX, (1, 2, 1, 3, 6, 6))
    hunter = holding(PERSONAS["combo-hunter"], dice)
    assert next(tell(game, hunter, PERSONAS["greedy"])).places == (2,)
    game, dice = game_showing(SIX, (1, J, 5, 3, 6, 6))
    assert next(tell(game, holding(hunter, dice), PERSONAS["greedy"])).kept == (1, 5, 6, 6, J)


def test_a_human_chooses_among_dice_with_the_same_face():
    game, dice = game_showing(SIX, (1, 2, 1, 3, 6, 6))
    assert [each.places for each in game.choices] == [(0, 2), (2,), (0,)]
    for places in ([0, 0], [6], [1]):
        with pytest.raises(UserError):
            game.play(Move([1], False, places=places))
    assert game.play(Move([1], False, places=[0])).places == (0,)
    assert game.thrown == dice[1:]


class Class(Scripted):
    kind = "class"

    def bot(self):
        return self

    def describe(self, rules):
        return ""

    def choose(self, view):
        choice = view.choices[0]
        assert len(view.next_dice(choice)) == view.dice_left(choice)
        return choice, view.turn + choice.points >= 600


def test_a_python_class_plays_its_own_dice():
    players = [(holding(kind, SIX), holding(kind, MIXED)) for kind in (Class(), Fixed(600, 0))]
    games = [Pairing(HOUSE["kcd"], each, True, 5).play(range(15)) for each in players]
    assert all((one == other).all() for one, other in zip(*games, strict=True))


def test_a_turn_that_does_not_end_makes_its_game_unfinished():
    players = [holding(PERSONAS["point-maximizer"], ALWAYS_ONE), PERSONAS["greedy"]]
    games = assert_told_as_in_the_kernel(setup("kcd", endgame=False), players, deals=1)
    assert (games.winners.tolist(), games.turns.tolist()) == ([0, 0], [[1, 1], [0, 1]])
    assert not games.scores[0].any() and not games.farkles[0].any()
    assert Pairing(setup("kcd"), tuple(players), False, 1).play(range(9)).winners.tolist() == [1] * 9


def test_score_takes_jokers():
    result = api.run("score", dice=[1, "j", 1], rules="kcd")
    assert (result["dice"], result["points"], result["keeps"][0]["keep"]) == ([1, "J", 1], 1000, [1, 1, "J"])
    with pytest.raises(UserError, match="or J for a joker"):
        api.run("score", dice=[1, 7])


def test_play_says_which_dice_are_set_aside():
    result = api.run("play", rules="kcd", seed=3, p1_dice="2 devils-head, 2 lucky, 2 odd")
    mine = [throw for throw in result["throws"] if throw["player"] == "p1" and throw["kept"]]
    for throw in mine:
        assert not Counter(zip(throw["set_aside"], throw["kept"], strict=True)) - Counter(
            zip(throw["thrown"], throw["dice"], strict=True)
        )
    assert any("J" in throw["kept"] for throw in mine)
    assert "devils-head (J)" in "".join(map(str, play.COMMAND.lines(result)))
