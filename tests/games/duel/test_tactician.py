import random
import re
import shlex
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from engine.duel.batch import play_batch
from engine.duel.bots import BOTS
from engine.duel.bots.tactician import Tactician
from engine.duel.choices import Action, Choice, legal_choices
from engine.duel.settings import Card, Deck
from engine.duel.table import Hand, Phase
from engine.duel.told import tell
from engine.duel.variants import VARIANTS
from engine.errors import UserError
from evolve import api
from evolve.files.bot_file import Genes
from evolve.files.persona_file import Player
from evolve.games.duel.bots import GENES, shipped_bots
from evolve.games.duel.game import CardDuel
from tests.balance.support import quick, write
from tests.engine.duel.support import outcome_in, position, random_settings, settings_of, shipped

MIDDLE = {name: values[len(values) // 2] for name, values in GENES.items()}


def only(**weights):
    return Tactician(**dict.fromkeys(GENES, 0) | weights)


def any_bot(seed):
    rng = random.Random(seed)
    return Tactician(**{name: rng.choice([-1000, 1000, *values[::20]]) for name, values in GENES.items()})


def bot_file(name, **genes):
    return write(name, CardDuel(shipped("beta")).player_text(Player("any", Genes(MIDDLE | genes))))


def duel(*words):
    return api.run("duel", "seed=3", "workers=0", "track=false", "cards=false", *words)


def test_every_weight_is_a_gene_that_changes_some_game():
    def games(**genes):
        bot = Tactician(**MIDDLE | genes)
        return np.array([play_batch(shipped(f"{name}-balanced"), bot, bot, 1, 0, 50) for name in VARIANTS])

    assert list(GENES) == [each.name for each in fields(Tactician)]
    for name, values in GENES.items():
        assert not np.array_equal(games(**{name: values[0]}), games(**{name: values[-1]})), name


def test_any_weights_choose_legally_touch_nothing_and_play_alike_when_compiled(monkeypatch):
    for seed in range(60):
        bot, settings = any_bot(seed), random_settings(seed)

        def audited(variant, table, hand, luck, bot=bot):
            before = table.copy(), hand.copy()
            choice = bot(variant, table, hand, luck)
            assert (table.copy(), hand) == before and choice in legal_choices(table, hand)
            return choice

        batch = play_batch(settings, bot, any_bot(-seed), seed, 0, 2, "swap")
        with monkeypatch.context() as patch:
            patch.setitem(BOTS, "audited", audited)
            for game in range(2):
                assert tell(settings, "audited", any_bot(-seed), seed, game, "swap").outcome == outcome_in(batch, game)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_most_patient_bots_end_their_games(variant):
    bot = only(tempo=-1000)
    assert play_batch(shipped(f"{variant}-balanced"), bot, bot, 1, 0, 200).rounds.max() < 200


@pytest.mark.parametrize(
    ("weights", "slot"), [({"face": 50}, 2), ({"blocking": 50}, 0), ({"trading": 50}, 1), ({"tempo": -1}, None)]
)
def test_a_weight_does_what_it_is_named_for(weights, slot):
    table, viper = position("beta", {}, {0: (5, 9, 1), 1: (1, 3, 1)}, slots=3), Hand([0, 1, 0, 0, 0, 0])
    table.phase = Phase.MOVE
    expected = Choice(Action.PASS) if slot is None else Choice(Action.PLAY, 1, slot)
    assert only(**weights)(VARIANTS["beta"], table, viper, 0) == expected


def test_the_description_follows_the_weights_and_the_rules():
    game = CardDuel(shipped("gamma-balanced"))

    def habit(words, changes=None, **genes):
        text = game.changed(changes or {}).describe(Player("bot", Genes(vars(only(**genes)))))
        return text, int(re.search(rf"{words} (\d+)% of the time", text)[1])

    blocks = "rather than take an open slot"
    text, share = habit(blocks, tempo=10, blocking=90)
    assert "cares most for blocking attackers (blocking 90)." in text and share > 90
    text, share = habit(blocks, tempo=10, face=90, thrift=-30)
    assert "It avoids cheap cards (thrift -30)." in text and share < 10
    assert habit("to destroy a card when it can", {"variant": "alpha"}, tempo=10, trading=90)[1] == 100


def test_a_game_without_choices_is_described_by_the_weights_alone():
    game = CardDuel(settings_of(deck=Deck((Card("Wall", 0, 1, 0, 1),)), bank=0, round_limit=10_000, deck_size=2))
    assert game.describe(Player("bot", Genes(MIDDLE))).count("\n") == 1


@pytest.mark.parametrize(("variant", "least"), [("alpha", 0.6), ("beta", 0.57), ("gamma", 0.6)])
def test_a_shipped_champion_beats_normie(variant, least):
    result = duel(f"game={variant}-balanced", f"white={variant}-champion", "seats=swap", "games=20000")
    assert result["white"] == f"{variant}-champion" and result["white_share_low"] > least


@pytest.mark.full
@pytest.mark.parametrize("name", shipped_bots())
def test_the_command_in_a_shipped_champions_file_finds_it_again(name):
    text = shipped_bots()[name].read_text(encoding="utf-8")
    _, command, *words = shlex.split(text.splitlines()[0].removeprefix("# Found by: "))
    found = api.run(command, *words, "workers=0", "track=false")
    assert found["genes"] == CardDuel(shipped("alpha")).player(name, "white").persona


def test_balancing_names_a_shipped_champion_in_its_command():
    result = quick("game=beta", "search=grid", "space=none", "space.players=[Beta-Champion]")
    assert result["command"].endswith(" white=beta-champion black=beta-champion")


def test_a_file_plays_in_a_batch_a_told_game_and_a_designers_variant():
    write("same.py", "from engine.duel.variants import Beta\nclass Same(Beta):\n    pass")
    words = ["game=beta", f"black={bot_file('my bots/calm.yaml')}", "seats=swap", "games=20"]
    compiled, plain = duel(*words), duel(*words, "game.variant=same.py:Same")
    assert compiled["black"] == "calm" and compiled["numbers"] == plain["numbers"]
    assert compiled["numbers"] != duel(*words[:1], *words[2:])["numbers"]
    assert duel(*words, "replay=2")["outcome"]["starter"] == "black"


def test_balancing_takes_a_file_and_outlives_it():
    path = bot_file("calm.yaml")
    words = ["game=beta", "search=grid", "space=none", "space.life=[10,20]", f"players={path}"]
    result = quick(*words, f"ideal.skill={{strong:{path},weak:idiot}}")
    assert result["players"] == ["calm", "calm"] and "skill_calm_over_idiot" in result["winner"]["metrics"]
    assert duel(*shlex.split(result["command"])[2:], "games=2")["white"] == "calm"
    Path(path).unlink()
    again = api.run("balance", "resume=latest", "workers=0", "budget.seconds=1000")
    assert again["winner"] == result["winner"]
    assert duel(*shlex.split(again["command"])[2:], "games=2")["white"] == "calm"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("face: 50", "face: 1001", r"calm\.yaml.*genes\.face: 1001 is out of range"),
        ("face: 50", "face: 0.5", r"genes\.face"),
        ("face: 50\n", "fase: 50\n", "no gene fase"),
        ("game: duel", "needs_class: Pig", "a bot for Pig"),
    ],
)
def test_a_bad_file_is_refused(old, new, message):
    write("calm.yaml", Path(bot_file("calm.yaml")).read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        duel("white=calm.yaml")
