"""`solve`, `grade` and `advise` with loaded dice."""

from pathlib import Path

import pytest

from engine.errors import UserError
from engine.farkle.die import written_faces
from engine.farkle.personas.solved import Optimal
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import tell
from evolve import api
from evolve.commands import advise
from evolve.files.catalogue import Catalogue
from evolve.files.dice_lists import read_set
from tests.support import setup

RULES = ("rules=kcd", "rules.target=1000")
MINE, THEIRS = ["odd", "devils-head", "odd", "odd", "lucky", "odd"], ["lucky"] * 6
OWN = """
sure: [1, 0, 0, 0, 1, 0]
nearly: [1000000, 1, 1, 1, 1000000, 1]
two: [0, 1, 0, 0, 0, 0]
three: [0, 0, 1, 0, 0, 0]
four: [0, 0, 0, 1, 0, 0]
"""


def run(command, *words, **settings):
    quiet = {"method": "exact", "workers": 0, "track": False} if command == "match" else {}
    return api.run(command, *RULES, *words, **{"p1_dice": MINE, "p2_dice": THEIRS} | quiet | settings)


def test_a_grade_agrees_with_match_and_solve():
    grade = run("grade", "pool.members=[greedy]", persona="cautious", habits=100)
    swapped = {"p1_dice": THEIRS, "p2_dice": MINE}
    best = (run("solve")["first_player_win"] + 1 - run("solve", **swapped)["first_player_win"]) / 2
    assert grade["vs_optimal_ceiling"] == pytest.approx(best)
    assert run("match", p1="optimal", p2="optimal", seats="swap")["p1_share"] == pytest.approx(best)
    assert grade["vs_optimal"] == pytest.approx(run("match", p1="cautious", p2="optimal", seats="swap")["p1_share"])
    assert grade["pool_win_share"] == pytest.approx(run("match", p1="cautious", p2="greedy", seats="swap")["p1_share"])
    assert grade["pool_ceiling"] == pytest.approx(run("solve", against="greedy")["best_response"])
    assert grade["best_response"] == pytest.approx(run("solve", against="cautious", **swapped)["best_response"])
    assert sum(each["cost"] for each in grade["habits"]) == pytest.approx(best - grade["vs_optimal"], abs=1e-5)


def test_the_cache_tells_dice_apart_by_side_and_by_their_weights():
    def solved(weights, *words, **sides):
        Path("own.yaml").write_text(f"mine: {weights}")
        result = run("solve", *words, dice_file="own.yaml", **{"p1_dice": None, "p2_dice": None} | sides)
        return result["cached"], result.get("best_response") or result["first_player_win"]

    cases = [
        (weights, words, {side: {"mine": 6}})
        for weights in ([2, 1, 1, 1, 1, 1], [3, 1, 1, 1, 1, 1])
        for words in ([], ["against=greedy"])
        for side in ("p1_dice", "p2_dice")
    ]
    first, again = ([solved(weights, *words, **sides) for weights, words, sides in cases] for _ in range(2))
    assert len({share for _, share in first}) == len(cases)
    assert [(not cached, share) for cached, share in first] == again


def test_advice_sets_aside_the_dice_that_optimal_does():
    sets, compared = [read_set(each, Catalogue(), "") for each in (MINE, THEIRS)], 0
    players = Optimal(dice=sets[0], other_dice=sets[1]), Optimal(dice=sets[1], other_dice=sets[0])
    for deal in range(4):
        game = GameState(setup("kcd", target=1000), 2, deal, sets)
        view = game.view
        for throw in tell(game, *players):
            if view.seat == 1:
                faces, ids = written_faces(view.dice), [die.id for die in throw.thrown]
                # In another order than the game's.
                advice = run(
                    "advise", dice=faces[::-1], thrown=ids[::-1], turn=view.turn, me=view.me, opponent=view.opponent
                )
                made = sorted(ids[place] for place in throw.places), throw.action == "bank"
                same = [move for move in advice["moves"] if (sorted(move["set_aside"]), move["bank"]) == made]
                assert advice["farkle"] if throw.action == "farkle" else same[0]["cost"] < 1e-6
                for move in advice["moves"]:
                    shown = [(faces[-place], ids[-place]) for place in move["places"]]
                    assert shown == list(zip(move["keep"], move["set_aside"], strict=True))
                compared += 1
            view = game.view
    assert compared > 8


def test_advice_on_a_whole_set_needs_no_list_and_names_the_dice():
    advice = run("advise", dice=[1, "j", 3, 2, 1, 4])
    assert (advice["keep"], advice["set_aside"]) == ([1, 1, "J"], ["odd", "lucky", "devils-head"])
    assert "keep 1 1 J (odd, lucky, devils-head) and bank" in str(next(advise.COMMAND.lines(advice)))
    assert {each["set_aside"][0] for each in advice["moves"] if each["keep"] == [1]} == {"odd", "lucky"}
    assert "set_aside" not in api.run("advise", *RULES, dice=[1, 2])


def test_advice_for_an_answer_is_against_its_opponents():
    timid = {"kind": "fixed", "threshold": 0, "risk_dice": 6}
    Path("mine.yaml").write_text(f"kind: answer\ndice: {MINE}\nopponents: [{timid}]")
    farkle = {"dice": [2, 3], "thrown": ["odd", "lucky"], "turn": 200}
    advised = api.run("advise", *RULES, persona="mine.yaml", **farkle)["win_share"]
    assert advised == pytest.approx(run("solve", against=timid, p2_dice=None)["best_response_second"])
    other = api.run("advise", *RULES, persona="mine.yaml", p2_dice=THEIRS, **farkle)
    assert other["win_share"] == pytest.approx(run("solve", against=timid)["best_response_second"])
    assert any("solved anew" in note for note in other["notes"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dice": [1, 5]}, "thrown: say which of your dice"),
        ({"dice": [1, 5], "thrown": ["odd"]}, "one die for each of the 2 faces"),
        ({"dice": [1, 5], "thrown": ["lucky", "lucky"]}, "not among the player's dice"),
        ({"dice": [1, 5], "thrown": ["odd", "oddd"]}, "oddd"),
        ({"dice": [1, 5], "thrown": ["devils-head", "odd"]}, "its face 1 is a joker, written J"),
        ({"dice": ["J", 5], "thrown": ["odd", "odd"]}, "die 1 is odd, which never shows J$"),
        ({"dice": ["J"] * 6}, "never shows J. List the faces in the order of your dice"),
        ({"dice": ["J", 5], "p1_dice": None}, "Give your dice with p1_dice="),
    ],
)
def test_a_throw_that_cannot_occur_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        run("advise", **settings)


@pytest.mark.parametrize(
    ("words", "dice", "message"),
    [
        (["solve"], {"sure": 6}, r"\[6 sure\].*no bound"),
        (["match", "p1=max-score"], {"sure": 6}, r"\[6 sure\].*no bound"),
        (["solve"], {"nearly": 6}, r"\[6 nearly\], turns last too long"),
        (["solve"], {"two": 2, "three": 2, "four": 2}, r"2 four\], even the best turn scores less than once"),
        (["solve", "rules.min_bank=20000"], None, "reaches rules.min_bank"),
        (["solve", "rules.target=11450"], ["odd", "even", "lu", "ci", "fer", "pie"], r"11400 points.*63 hands"),
        (["grade", "rules.target=18450"], {"odd": 3, "even": 3}, r"18400 points.*15 hands"),
    ],
)
def test_what_is_past_the_limits_is_refused_by_name(words, dice, message):
    Path("own.yaml").write_text(OWN)
    with pytest.raises(UserError, match=message):
        run(*words, dice_file="own.yaml", p1_dice=dice)


def test_dice_that_never_farkle_still_have_exact_odds():
    Path("own.yaml").write_text(OWN)
    result = run("match", p1="optimal", dice_file="own.yaml", p1_dice={"sure": 6})
    assert (result["p1_win"], result["p1_farkles_per_game"]) == (pytest.approx(1), 0)
