import numpy as np
import pytest

from engine.duel.batch import play_batch
from engine.duel.bots import BOTS
from engine.duel.bots.custom import CardBot
from engine.duel.choices import Action, Choice
from engine.duel.told import tell
from engine.duel.variants import VARIANTS, Variant
from engine.errors import SettingError, UserError
from tests.engine.duel.support import outcome_in, settings_of, shipped


class Vandal(CardBot):
    """Plays as normie, and then wrecks what it was shown."""

    def choose(self, view):
        choice = BOTS["normie"](view.variant, view.table, view.hand, view.luck)
        view.foe.life = view.foe.row[0].health = view.hand.cards[0] = view.me.unplayed[1] = 0
        view.table.cards.clear()
        return choice


class Gambler(CardBot):
    def choose(self, view):
        return view.random.choice(view.choices)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_python_bot_plays_the_same_game(variant):
    python, compiled = (play_batch(shipped(variant), bot, "stronk", 4, 3, 20, "swap") for bot in (Vandal, "normie"))
    assert np.array_equal(python, compiled)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_python_variant_plays_the_same_game(variant):
    class Copy(type(VARIANTS[variant])):
        pass

    python = play_batch(settings_of(variant="mine.py:Copy", bank=10), "stronk", "idiot", 4, 0, 2, "swap", Copy)
    assert np.array_equal(python, play_batch(settings_of(variant, bank=10), "stronk", "idiot", 4, 0, 2, "swap"))


def test_a_random_python_bot_can_be_replayed():
    batch = play_batch(shipped("beta"), Gambler, Gambler, 2, 0, 10)
    for game in range(10):
        assert tell(shipped("beta"), Gambler, Gambler, 2, game).outcome == outcome_in(batch, game)


@pytest.mark.parametrize(
    ("choice", "spelled"), [(Choice(Action.PLAY, 0, 9), "PLAY(kind=0, slot=9)"), (None, "None"), ("draw", "'draw'")]
)
def test_an_illegal_choice_names_the_position(choice, spelled):
    class Cheat(CardBot):
        def choose(self, view):
            return choice

    with pytest.raises(UserError) as raised:
        play_batch(shipped("alpha"), "normie", Cheat, 1, 6, 1)
    for part in ("Cheat", "game 7, round 1, Black to take", "matches 5, hand [", spelled, "PASS(), DRAW(), MATCH()"):
        assert part in str(raised.value)


def test_unusable_classes_are_explained():
    class Idle(Variant):
        pass

    class Needy(Gambler):
        def __init__(self, level):
            self.level = level

    with pytest.raises(SettingError, match="variant: Idle must define strike"):
        play_batch(shipped("alpha"), "idiot", "idiot", 1, 0, 1, variant=Idle)
    with pytest.raises(SettingError, match=r"black: Needy\(\) must work without arguments"):
        tell(shipped("alpha"), "idiot", Needy, 1, 0)
    with pytest.raises(SettingError, match=r"variant: mine\.py:Delta is not built in"):
        tell(settings_of(variant="mine.py:Delta"), "idiot", "idiot", 1, 0)


def test_stronk_tries_every_slot_under_a_variant_that_tells_them_apart():
    class Corner(Variant):
        @staticmethod
        def strike(table, choice):
            table.sides[1 - table.seat].life -= table.sides[table.seat].row[table.slots - 1].attack

    settings = settings_of("gamma", slots=4)
    events = tell(settings, "stronk", "normie", 1, 0, variant=Corner).events
    assert next(event.slot for event in events if event.what == "play" and event.seat == 0) == 3
