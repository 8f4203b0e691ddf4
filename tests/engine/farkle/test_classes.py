"""Users' classes: compiled, plain and told, they play the same games."""

import hashlib
import itertools
import json
import random
import sys
import threading
import types
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.errors import BeyondExactError, UserError
from engine.farkle.die import ORDINARY, Die
from engine.farkle.personas.seats import both_games, new_seats
from engine.farkle.simulate import compiled_classes
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell_deals
from engine.generic import cache
from evolve.files import watchdog
from evolve.files.user_code import UserCode
from evolve.files.user_modules import load_module
from evolve.settings.players import ClassPersona
from tests.engine.farkle.strategies import EXPERT
from tests.support import PERSONAS, setup

HERE = Path(__file__).parent
LOADED, JOKER = Die("loaded", (3, 1, 1, 1, 2, 1)), Die("joker", (1, 1, 1, 1, 1, 1), joker=True)
MIXED = (LOADED, LOADED, JOKER, ORDINARY, ORDINARY, ORDINARY)
PENALTY = {"farkle_penalty": 500, "penalty_after": 2, "opening": 500, "min_bank": 200, "hot_dice": "must_throw"}
COURSE = {"piggyback": True, "landing": "exact", "last_die_tries": 2, "ending": "final_round"}
# The players, with their dice if those are not ordinary, and the rules.
TABLES = {
    "usual": (["Chaser", "greedy"], {}),
    "two classes": (["Weigher", "ByFaces"], PENALTY),
    "state": (["Moody", "Moody", "random"], PENALTY | {"head_start": 100}),
    "jokers": ([("Loader", MIXED), ("ByFaces", MIXED[::-1])], {"no_meld": 300}),
    "not compiled": (["Careful", "Generator", "Moody", "greedy"], {"instant_win": ("aaaaa",)}),
    "course": (["Moody", "Lander", "Chaser", "greedy"], COURSE | {"add_to_triple": True}),
    "eight": (["Moody", EXPERT, "random", "Chaser"] * 2, {"piggyback": True, "dice": 5, "instant_win": ("aaaaa",)}),
    "triples": ([("Lander", MIXED), ("Weigher", (LOADED,) * 6)], {"add_to_triple": True, "last_die_tries": 3}),
    "overflow": (["Overflowing", "greedy"], {"target": 10_000}),
}
# What the release played, at the tables that it had.
RELEASED = {
    "usual": "3d9a2d4de26ec32b",
    "two classes": "4d94aec24b6607a6",
    "state": "26f130d9ab2881c7",
    "jokers": "73cd036a8a38afcb",
    "not compiled": "ff7afe2fe1830df7",
    "overflow": "e40ce8f3a3e539a2",
}


def named(name, dice=(), file=HERE / "classes.py"):
    if not isinstance(name, str) or name in PERSONAS:
        return PERSONAS.get(name, name)
    return ClassPersona(UserCode.named(f"{file}:{name}"), dice=dice, compile=True)


def written(tmp_path, text):
    (file := tmp_path / "bot.py").write_text(text)
    return named("Bot", file=file)


def seated(name):
    players, rules = TABLES[name]
    game = setup(**{"target": 3000, "players": len(players)} | rules)
    return game, tuple(named(*each) if isinstance(each, tuple) else named(each) for each in players)


def digest(games):
    return hashlib.sha256(json.dumps([each.tolist() for each in games]).encode()).hexdigest()[:16]


def plain(players):
    return tuple(replace(each, compile=False) if isinstance(each, ClassPersona) else each for each in players)


def play(persona, deals=range(20), **rules):
    return Pairing(setup(**rules), (persona, PERSONAS["greedy"]), True, 3).play(deals)


@pytest.mark.parametrize("name", TABLES)
def test_compiled_plain_and_told_games_are_the_same(name):
    game, players = seated(name)
    classes = [each for each in players if isinstance(each, ClassPersona)]
    notes = [each.note(game.rules) for each in classes]
    assert any(notes) == (name == "not compiled"), notes
    deals = range(5, 5 + 80 // len(players))
    told = digest(tell_deals(game, players, len(players), 7, deals))
    assert [digest(Pairing(game, each, True, 7).play(deals)) for each in (players, plain(players))] == [told, told]
    assert RELEASED.get(name, told) == told


def test_a_game_that_fails_compiled_is_played_plain(monkeypatch):
    game, players = seated("overflow")
    assert players[0].compiled(game.rules)
    made, bot = [], ClassPersona.bot
    monkeypatch.setattr(ClassPersona, "bot", lambda self: made.append(self) or bot(self))
    games = Pairing(game, players, True, 7).play(range(100))
    assert 0 < len(made) < 100
    assert digest(games) == digest(tell_deals(game, players, 2, 7, range(100)))


def test_games_are_cut_off_alike():
    game, players = seated("usual")
    games = Pairing(game := replace(game, turn_limit=11), players, True, 7).play(range(30))
    assert 0 < np.count_nonzero(games.winners) < 60
    assert digest(games) == digest(tell_deals(game, players, 2, 7, range(30)))


SHARING = """
SEEN = []
class Bot:
    made = 0
    def __init__(self, seen=[]):
        {start}
    def choose(self, view):
        self.seen.append(view.turn)
        return view.keeps[0], {banks}
"""


@pytest.mark.parametrize(
    ("start", "banks", "reason"),
    [
        ("self.seen = SEEN", "len(self.seen) % 3 == 0", "line 8: this may change a constant that all games share"),
        ("self.seen = seen", "len(self.seen) % 3 == 0", "line 8: this may change a constant that all games share"),
        ("self.seen = []; Bot.made += 1", "True", "constructor changes something that all games share"),
        ("self.seen = []; seen.append(0); self.n = len(seen)", "self.n > 99", "constructor changes something"),
        ("self.seen = []; self.n = __import__('time').time_ns()", "self.n > 99", "constructor gives another bot"),
        ("self.seen = []", "[*view][2] > 300", "line 9: the view is used as a tuple"),
        ("self.seen = []", "view.turn > 9000 and 1", "may answer other than True or False"),
    ],
)
def test_what_compiled_code_would_play_otherwise_runs_plain(tmp_path, start, banks, reason):
    persona = written(tmp_path, SHARING.format(start=start, banks=banks))
    assert reason in persona.note(setup().rules) and not persona.compiled(setup().rules)


def test_a_constructor_that_seldom_gives_another_bot_runs_plain(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled_classes, "_BOTS_SECONDS", 60)
    monkeypatch.setattr(sys, "bots_made", itertools.count(1), raising=False)  # as hidden as the system's entropy
    start = "self.seen = []; self.n = next(__import__('sys').bots_made) % 50 == 0"
    assert "gives another bot" in written(tmp_path, SHARING.format(start=start, banks="self.n")).note(setup().rules)


def test_a_constructor_that_draws_is_refused_although_its_bots_are_alike(tmp_path):
    start = "self.seen = []; self.n = __import__('random').random() < 1e-9"
    with pytest.raises(UserError, match="Bot draws from a global generator"):
        play(written(tmp_path, SHARING.format(start=start, banks="view.turn > 300")))


# Its limit matters too seldom for the trial games to show a wrong one.
LIMITED = """
import os
import shared_limits
def banks(view, limit):
    return view.turn >= (limit if view.opponent > view.me + 2000 and len(view.keeps[0].dice) > 2 else 400)
def made(limit):
    class Made:
        def choose(self, view):
            return view.keeps[0], banks(view, limit)
    return Made
def above(limit):
    return lambda view: banks(view, limit)
def bold(view):
    return banks(view, 9000)
def shy(view):
    return banks(view, 0)
Low, High = made(0), made(9000)
class Both:
    def __init__(self, parts=(Low, High)):
        self.parts = [each() for each in parts]
    def choose(self, view):
        return self.parts[view.seat - 1].choose(view)
def Lows(): return Both((Low, Low))
def Highs(): return Both((High, High))
"""


@pytest.fixture
def limits(monkeypatch):
    """A module that is installed, and so does not lie beside the class."""
    monkeypatch.setitem(sys.modules, "shared_limits", module := types.ModuleType("shared_limits"))
    return module


def games_of(persona):
    return digest(play(persona, range(300), target=3000))


@pytest.mark.parametrize("names", [("Low", "High"), ("Lows", "Highs")])
def test_classes_that_one_function_makes_are_compiled_apart(tmp_path, limits, names):
    (file := tmp_path / "bots.py").write_text(LIMITED)
    personas = [named(each, file=file) for each in names]
    assert all(each.compiled(setup(target=3000).rules) for each in personas)
    assert len(set(games := [*map(games_of, personas)])) == 2 and games == [*map(games_of, plain(personas))]


def test_two_classes_of_one_name_in_one_bot_run_plain(tmp_path, limits):
    (file := tmp_path / "bots.py").write_text(LIMITED)
    assert "Two classes or functions have the name `Made`" in named("Both", file=file).note(setup().rules)


@pytest.mark.parametrize(
    ("start", "parameter", "banks"),
    [
        ("rule = above(int(os.environ['LIMIT']))", "", "rule(view)"),
        ("rule = bold if int(os.environ['LIMIT']) else shy", "", "rule(view)"),
        ("", ", limit=int(os.environ['LIMIT'])", "banks(view, limit)"),
        ("", "", "banks(view, shared_limits.LIMIT)"),
    ],
)
def test_code_on_disk_is_not_used_once_a_value_has_changed(tmp_path, monkeypatch, limits, start, parameter, banks):
    text = f"{LIMITED}{start}\nclass Bot:\n  def choose(self, view{parameter}): return view.keeps[0], {banks}"
    games = set()
    for limits.LIMIT in (0, 9000):
        monkeypatch.setenv("LIMIT", str(limits.LIMIT))
        monkeypatch.setattr(cache, "_programs", {})  # these two as in a new process
        load_module.cache_clear()
        persona = replace(written(tmp_path, text), state=str(limits.LIMIT))
        assert persona.compiled(setup(target=3000).rules)
        games |= {games_of(persona)}
        assert games_of(*plain([persona])) in games
    assert len(games) == 2


def test_the_key_of_compiled_code_holds_no_address(tmp_path):
    text = "import abc, enum, numpy.random, dataclasses\nclass Mood(enum.Enum): CALM = 1\n"
    text += "@dataclasses.dataclass\nclass Bot(abc.ABC):\n  seen: list = dataclasses.field(default_factory=list)"
    code = written(tmp_path, text).code
    found = repr([*cache.constants(code.load(), code.texts, set())])
    assert "CALM" in found and " at 0x" not in found


ASKING_FOR_KINDS = """
from engine.farkle.personas.scripted import Offer, View
class Bot:
    def choose(self, view):
        is_view = isinstance(view, View) and isinstance(view, tuple) and not isinstance(view, Offer)
        return view.keeps[0], view.turn >= (300 if is_view and hasattr(view, "me") else 2000)
"""


def test_a_compiled_class_is_given_what_passes_for_a_view(tmp_path):
    persona = written(tmp_path, ASKING_FOR_KINDS)
    assert persona.compiled(setup().rules), persona.note(setup().rules)
    assert digest(play(persona)) == digest(play(*plain([persona])))


LATE = """
import random
import numpy as np
class Bot:
    def choose(self, view):
        if view.turn == 1150 and 0 < view.opponent < 1200:  # which it never meets in its trial against itself
            {fault}
        return view.keeps[0], view.turn >= 1200
"""


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("view.keeps[70]", r"Bot.choose failed \(throw \[.*turn so far 1150.*IndexError.*bot.py, line 7\)"),
        ("return [2], True", r"Bot: keeping \[2\] is illegal \(throw \[.*turn so far 1150"),
        ("return None", r"Bot.choose returned None.*turn so far 1150"),
        ("while True: x = [i for i in range(10**5) if i * view.me < 0]", r"did not end within 1 s.*line 7"),
    ],
)
def test_a_late_mistake_of_a_compiled_class_is_told_as_in_plain_python(tmp_path, monkeypatch, fault, message):
    monkeypatch.setattr(watchdog, "MOST_SECONDS", 1)
    persona = written(tmp_path, LATE.format(fault=fault))
    assert persona.compiled(setup().rules), persona.note(setup().rules)
    with pytest.raises(UserError, match=message):
        play(persona, range(300))


@pytest.mark.parametrize("draw", ["random.random()", "np.random.rand()", "LUCK.random()"])
def test_a_global_generator_is_refused(tmp_path, draw):
    with pytest.raises(UserError, match="Bot draws from a global generator"):
        play(written(tmp_path, LATE.format(fault=draw) + "LUCK = np.random.default_rng(1)"), range(300))


def test_a_generator_without_a_seed_is_refused(tmp_path):
    with pytest.raises(UserError, match="Bot makes a random generator without a fixed seed"):
        play(written(tmp_path, LATE.format(fault="pass") + "    def __init__(self): self.luck = random.Random()"))


def test_a_draw_of_another_thread_is_not_blamed_on_the_class(monkeypatch):
    persona, threads, bot = named("Careful"), [threading.Thread(target=random.random)], ClassPersona.bot
    expected = digest(play(persona))

    def disturbed(self):
        while threads:
            (thread := threads.pop()).start()
            thread.join()
        return bot(self)

    monkeypatch.setattr(ClassPersona, "bot", disturbed)
    assert digest(play(persona)) == expected and not threads


@pytest.mark.parametrize(
    ("rules", "dice"), [({}, ()), (PENALTY | {"last_die_tries": 2, "instant_win": ("aaaaa",)}, (LOADED,) * 5)]
)
def test_a_class_has_the_exact_odds_of_the_persona_that_it_copies(rules, dice):
    game = setup(target=1500, dice=5, **rules)
    other, both = (
        new_seats(PERSONAS["conservative"], game),
        (named("Greedy", dice), replace(named("greedy"), dice=dice)),
    )
    mine, built_in = ([[*x.wins, *x.turns, *x.farkles] for x in both_games(new_seats(p, game), other)] for p in both)
    assert np.array(mine) == pytest.approx(np.array(built_in), abs=1e-8)


@pytest.mark.parametrize(("name", "dice"), [("Superstitious", ()), ("Weigher", MIXED[1:])])
def test_exact_odds_agree_with_its_games(name, dice):
    game = setup(target=1500, dice=5, **({} if dice else {"opening": 500, "hot_dice": "must_throw"}))
    players = named(name, dice), PERSONAS["greedy"]
    exact = both_games(*(new_seats(each, game) for each in players))
    games = Pairing(game, players, True, 1).play(range(100_000))
    for seat, odds in enumerate(exact):
        assert (games.winners[seat::2] == 1 << seat).mean() == pytest.approx(odds.wins[seat], abs=0.005)
        assert games.farkles[0, seat::2].mean() == pytest.approx(odds.farkles[seat], rel=0.02)


@pytest.mark.parametrize(
    ("banks", "why"),
    [
        ("view.turn > 500 or (view.turn == 31_950 and view.chance < 0.5)", "it reads view.chance"),
        ("getattr(view, 'scores')[0] > 500", "it reads view.scores"),
        ("view.farkles_in_a_row > 0", "it reads view.farkles_in_a_row"),
        ("view.turn > 500 or (view.turn == 31_950 and self.seen.append(1) is None)", "it changes its own attributes"),
        ("view.seat == 2", "it reads view.seat"),
        ("view.turn > view.rules.starts[1]", "it reads view.rules.head_start"),
        ("view[3] > 500", "it is not compiled"),
    ],
)
def test_exact_methods_refuse_whatever_may_depend_on_more_than_the_turn(tmp_path, banks, why):
    text = "class Bot:\n  def __init__(self): self.seen = []\n  def choose(self, view): return view.keeps[0], "
    with pytest.raises(BeyondExactError, match=f"Python class Bot: {why}"):
        new_seats(written(tmp_path, text + banks), setup(**PENALTY, ending="immediate"))
