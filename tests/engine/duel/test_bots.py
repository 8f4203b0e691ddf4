from collections import Counter

import pytest

from engine.duel import game
from engine.duel.batch import play_batch
from engine.duel.bots import BOTS
from engine.duel.bots.custom import CardBot
from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.machine import advance
from engine.duel.table import Hand, Phase
from engine.duel.told import tell
from engine.duel.variants import VARIANTS
from engine.random import draw
from tests.engine.duel.support import position, random_settings, settings_of, shipped, tally_of


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("better", "worse"), [("stronk", "normie"), ("normie", "idiot")])
def test_skill_pays(variant, better, worse):
    assert tally_of(play_batch(shipped(variant), better, worse, 1, 0, 2000, "swap")).read("white_share").low > 0.63


def test_the_metrics_expose_the_known_faults():
    batches = {variant: play_batch(shipped(variant), "normie", "normie", 1, 0, 5000) for variant in VARIANTS}
    empty = {variant: batch.empty_rounds.sum() / batch.rounds.sum() for variant, batch in batches.items()}
    first = {variant: (batch.result == 0).mean() for variant, batch in batches.items()}
    assert empty["beta"] > 0.12 > 0.01 > max(empty["alpha"], empty["gamma"])
    assert first["gamma"] > 0.95 > 0.7 > max(first["alpha"], first["beta"])


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_chooses_legally_and_touches_nothing(name, monkeypatch):
    bot, phases = BOTS[name], set()

    def audited(variant, table, hand, luck):
        before = table.copy(), hand.copy()
        choice = bot(variant, table, hand, luck)
        assert (table.copy(), hand) == before
        assert choice in legal_choices(table, hand)
        phases.add(table.phase)
        return choice

    monkeypatch.setitem(BOTS, "audited", audited)
    for seed in range(12):
        tell(random_settings(seed), "audited", "idiot", seed, seed, "swap")
    assert phases == {Phase.TAKE, Phase.MOVE, Phase.STRIKE}


class Hoarder(CardBot):
    def choose(self, view):
        return Choice(Action.DRAW if Choice(Action.DRAW) in view.choices else Action.PASS)


def test_nothing_that_a_bot_is_given_shows_the_other_hand_or_a_deck(monkeypatch):
    """Every bot is a function of these four arguments. Here only the hidden cards differ between games."""
    given, shuffles = [], set()

    def spy(variant, table, hand, luck):
        given.append((table.copy(), hand.copy(), luck))
        return Choice(Action.PASS)

    def watched_advance(variant, table, hand, choice, shuffle):
        shuffles.add(shuffle)
        advance(variant, table, hand, choice, shuffle)

    monkeypatch.setitem(BOTS, "spy", spy)
    monkeypatch.setattr(game, "advance", watched_advance)
    settings = settings_of(hand=0, black_extra_cards=2, round_limit=3)
    games = [tell(settings, "spy", Hoarder, key, 0) for key in range(10)]
    assert len({told.events[-1].table.sides[1].hand for told in games}) > 5
    seen = [(table, hand) for table, hand, _ in given]
    assert seen == seen[:9] * 10
    assert not shuffles & {luck for *_, luck in given}


def test_idiot_is_uniform():
    table, hand = position("alpha", {0: (1, 1, 1), 1: (1, 1, 1)}, {2: (1, 1, 1), 4: (1, 1, 1)}), Hand([0] * 6)
    table.phase = Phase.STRIKE
    picks = Counter(BOTS["idiot"](VARIANTS["alpha"], table, hand, draw(1, n)) for n in range(2000))
    assert list(picks.values()) == pytest.approx([500] * 4, abs=70)


def test_stronk_takes_a_win_that_normie_misses():
    table, viper = position("gamma", {}, {0: (1, 9, 1)}, life=4), Hand([0, 1, 0, 0, 0, 0])
    table.sides[0].in_hand, table.sides[0].in_deck = 1, 9
    table.sides[1].matches = 0
    advance(VARIANTS["gamma"], table, viper, Choice(Action.PASS), 0)
    normie, stronk = (BOTS[name](VARIANTS["gamma"], table, viper, 1) for name in ("normie", "stronk"))
    assert (normie, stronk) == (Choice(Action.PLAY, 1, 0), Choice(Action.PLAY, 1, 1))
