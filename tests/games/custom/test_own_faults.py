"""A designer's game that is careless gets the right result, or is refused with the cause."""

import os
import sys
import textwrap
from pathlib import Path
from random import Random

import pytest

from engine.random import stream
from evolve import api
from evolve.commands import load
from evolve.games.custom import conformance
from evolve.output.terminal import metric_text, rounded
from tests.balance.support import quick, write
from tests.support import farkle, farkle_json, read_csv

GAME = """\
import os, sys, time, random as global_random
from decimal import Decimal
from fractions import Fraction
import numpy as np
{top}
class Game:
    bots = ["only"]
    {parts}
    def __init__(self, size=1):
        self.size = size; {init}
    def play(self, first, second, random):
        luck, is_rare, more = random.random(), random.random() < 0.005, {{}}
{play}
        return {{"result": "first_wins" if luck < 0.552 else "second_wins", "rounds": 3, **more}}
"""
WORDS = ["seed=1", "games=2000", "track=false"]
WORKERS = [0, pytest.param(1, marks=pytest.mark.slow)]


def game(play="", top="", init="", parts=""):
    text = GAME.format(top=top, init=init, parts=parts, play=textwrap.indent(play, " " * 8))
    return f"game={write('game.py', text)}:Game"


def duel(*words, workers=0):
    return api.run("duel", *WORDS, *words, workers=workers)


def share(changed=lambda luck, random: luck):
    """That of the first seat, worked out without the product."""
    streams = (Random(stream(1, "duel") % 2**64 << 64 | deal) for deal in range(2000))
    return sum(changed((each.random(), each.random())[0], each) < 0.552 for each in streams) / 2000


@pytest.mark.parametrize("workers", WORKERS)
def test_the_same_dict_may_be_returned_again(workers):
    play = 'STATS.update(result="first_wins" if luck < 0.552 else "second_wins", rounds=3); return STATS'
    assert duel(game(play, "STATS = {}"), workers=workers)["first_share"] == pytest.approx(share())


@pytest.mark.parametrize("workers", WORKERS)
def test_the_order_of_a_set_of_strings_is_the_same_in_every_process(workers):
    play = 'more["place"] = list(set("abcdefghij")).index(first if is_rare else "a")'
    words = ["duel", game(play, parts='bots = list(set("bcdefghij"))'), *WORDS]
    one, other = (
        farkle_json(*words, f"workers={count}", env=os.environ | {"PYTHONHASHSEED": seed})
        for seed, count in (("1", 0), ("2", workers))
    )
    assert (one["white"], one["numbers"]) == (other["white"], other["numbers"])


@pytest.mark.parametrize(
    ("play", "top", "message"),
    [
        ("if is_rare: luck = global_random.random()", "", "global generator of `random`"),
        ("if is_rare: luck = np.random.rand()", "", r"global generator of `numpy\.random`"),
        ("if is_rare: luck = global_random.random()", "global_random.seed(5)", "global generator of `random`"),
        ('more["x"] = luck < 0.05 and OWN.random() + 2 or 2', "OWN = np.random.default_rng()", "on the same dice"),
        ('more["x"] = OWN.random()', "OWN = global_random.Random(1)", "on the same dice"),
        ('more["x"] = START', "START = global_random.Random().getrandbits(40)", "on the same dice"),
    ],
)
def test_luck_from_elsewhere_is_refused(play, top, message):
    with pytest.raises(api.UserError, match=message):
        duel(game(play, top))


def test_a_game_may_seed_a_global_generator_itself():
    result = duel(game("global_random.seed(random.random()); luck = global_random.random()"))
    assert result["first_share"] == pytest.approx(share(lambda luck, random: Random(random.random()).random()))


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"top": "sys.exit(0)"}, r"cannot be loaded: it calls sys\.exit\(0\)"),
        ({"init": "exit()"}, r"line 10: it calls sys\.exit\(None\)"),
        ({"play": "if is_rare: sys.exit(0)"}, r"line 13: it calls sys\.exit\(0\)"),
        ({"play": "if is_rare: os._exit(0)"}, "ended the process that played it"),
        ({"play": "input()"}, "line 13: EOFError"),
        ({"init": "sum(iter(int, 1))"}, "line 10: a game of Game did not end within 1 s"),
        ({"play": "while is_rare: pass"}, "line 13: a game of Game did not end within 1 s"),
        ({"play": "if is_rare: time.sleep(1e6)"}, "line 13: a game of Game did not end within 1 s"),
        ({"play": 'more["x"] = 10**400'}, r"x the value 1\.00e\+400; keep a metric within"),
        ({"play": 'more["x"] = np.nan'}, "x the value NaN"),
    ],
)
def test_a_game_that_does_not_return_a_result_is_named(parts, message, monkeypatch):
    monkeypatch.setattr(conformance, "MOST_SECONDS", 1 if "within 1 s" in message else 60)
    with pytest.raises(api.UserError, match=message):
        duel(game(**parts))


@pytest.mark.parametrize("workers", WORKERS)
def test_a_sweep_goes_on_past_an_exit_a_loop_and_global_luck(workers):
    faults = "sys.exit(0)", "luck = global_random.random()", "time.sleep(1e6)"
    faults = faults if workers else faults[:2]  # the loop takes its ten seconds
    play = "\n".join(f"if is_rare and self.size == {size}: {each}" for size, each in enumerate(faults))
    done = farkle("duel", "-m", game(play), "game.size=0,1,2,3", *WORDS, f"workers={workers}", code=1)
    assert f"{len(faults)} of 4 jobs failed" in done.stderr and f"{share():.2%}" in done.stdout
    assert all(each in done.stderr for each in ("sys.exit(0)", "global generator", "within 10 s")[: len(faults)])


def test_what_a_game_prints_goes_to_standard_error():
    done = farkle("duel", game('print("hello")'), "games=2", "track=false", "format=json")
    assert "hello" in done.stderr and "hello" not in done.stdout


METRICS = "more = dict(huge=1e200 * self.size, tiny=5e-8 * self.size, third=Fraction(1, 3), cent=Decimal('0.01'))"


def test_metrics_of_any_size_and_type_are_printed():
    printed = farkle("duel", game(METRICS), *WORDS).stdout
    for mean in ("1e+200", "5e-08", "0.33", "0.01"):
        assert f"{mean} ({mean}–{mean})" in printed


def test_metrics_of_any_size_are_balanced():
    aims = ["ideal.tiny={value:1e-7,tolerance:1e-10}", "ideal.huge=3e200"]
    result = quick(game(METRICS, parts="ideal = {'tiny': 1}"), "search=grid", "space.size=[2]", *aims)
    assert "huge is 2e+200, and should be 3e+200" in result["verdict"]
    assert result["winner"]["metrics"]["tiny"]["met"] and list(load("balance").lines(result))
    assert {row["tiny"] for row in read_csv(Path(result["output_dir"], "population.csv"))} == {"1e-07"}


def test_a_trade_off_too_large_to_measure_is_refused():
    play = 'x = 0 if first == "only" else first["x"]; more = dict(a=1e200 * x, b=-1e200 * x)'
    words = [game(play, parts="genes = {'x': '1..9'}"), "objective=[a,b]", "generations=1", "population=8"]
    with pytest.raises(api.UserError, match="Scale the metrics down"):
        api.run("evolve", *words, games=10, seed=1, workers=0, track=False)


def test_small_numbers_keep_their_digits():
    assert list(map(metric_text, (0, 12.345678, -0.012345, 5e-8, 1e200))) == [
        "0.00",
        "12.35",
        "-0.0123",
        "5e-08",
        "1e+200",
    ]
    assert [rounded(each, 6) for each in (0, 0.12345678, 5.1234e-8)] == [0, 0.123457, 5.12e-8]


def test_an_edited_module_beside_the_game_is_read_again():
    words = game('more["x"] = edited_helper.X', "import edited_helper")
    for value in (1, 2):
        write("edited_helper.py", f"X = {value}")
        assert duel(words)["numbers"]["x"]["mean"] == sys.modules["edited_helper"].X == value
