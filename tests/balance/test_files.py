"""Deck, game settings, space and ideal files, and bad settings."""

import contextlib
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from engine.duel.settings import Card, Deck
from engine.errors import UserError
from evolve.balance.cast import Cast
from evolve.balance.ideal import read_ideal
from evolve.balance.layers import file_option, read_layers
from evolve.balance.space import read_space
from evolve.files import schema
from evolve.files.write import yaml_text
from evolve.games.card_files import deck_option, duel_settings, game_option, read_deck
from evolve.games.duel.game import CardDuel, settings_text
from evolve.games.ranges import read_values, stored_values
from evolve.settings.shipped import CONF, options
from tests.balance.support import PIG, job_of, write
from tests.engine.duel.support import random_settings, shipped

GAME = CardDuel(shipped("alpha"))


def space_of(path):
    layers = read_layers("space", file_option("space", Path(path)), "settings")
    return read_space(Cast(GAME), layers, {"players": "normie", "white": None, "black": None})


def ideal_of(path):
    return read_ideal(Cast(GAME), read_layers("ideal", file_option("ideal", Path(path)), "default"), [2])


READERS = {"deck": lambda path: deck_option(Path(path)), "game": duel_settings}
READERS |= {"space": lambda path: space_of(path).stored(), "ideal": lambda path: ideal_of(path).stored()}
CLEAN_AND_MESSY = {
    "deck": (
        "cards:\n- {name: Žába, attack: 1, health: 2, cost: 1, share: 1000}\n",
        "Cards:\n-   Name: „Z\u030ca\u0301ba“\n    ATTACK: '1'\n    health: 2,0\n    cost: 1\n    share: 1 000\n",
    ),
    "game": (
        "variant: gamma\ndeck_size: 20\nround_limit: 10000\nlead: alternate\ndeck: swarm\n",
        'Variant: GAMMA\nDeck-Size: "20"\nround limit: 10 000\nlead: Alternate\nDECK: Swarm\n',
    ),
    "space": (
        "deck_size: {min: 10, max: 20, step: 5}\nround_limit: [1000, 10000]\nplayers: idiot\ndeck: {Rat: {cost: 2}}\n",
        "DECK.rat.Cost: '2'\nPlayers: IDIOT\nRound-Limit: [10 000, '1000']\ndeck-size: 10 .. 20 .. 5\n",
    ),
    "ideal": (
        "rounds: {median: {value: 9.5, tolerance: 1.5}}\nfirst_share: 0.505\nalso_fair: [stronk]\n",
        "Rounds:\n\tMedian: {Value: 9,5, TOLERANCE: '1,5'}\nFirst-Share: 50,5 %\nalso fair: Stronk\n",
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", READERS)
def test_a_messy_file_means_the_same(kind, encoding):
    clean, messy = CLEAN_AND_MESSY[kind]
    read = READERS[kind]
    assert read(write("můj soubor (1).yaml", messy.replace("\n", "\r\n"), encoding)) == read(write("a.yaml", clean))


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("deck", "cards:\n- {name: A, attack: 1, health: 0, cost: 1}", r"line 2: cards\[0\].health: 0 is out of range"),
        ("deck", "cards:\n- {name: A, atack: 1}", "line 2: .*Did you mean attack"),
        ("deck", "version: 2\ncards: []", "line 1: .*format version 2"),
        ("deck", "- a", "not a deck file"),
        ("game", "variant: alpha\nlife: 1,000", "line 2: life: 1,000 is ambiguous"),
        ("game", "variant: alpha\nhand: 11", "line 2: hand: 11 is more than the deck holds"),
        ("game", "variant: alhpa", "line 1: .*Did you mean alpha"),
        ("game", "variant: alpha\ndeck: nowhere.yaml", "line 2: deck: 'nowhere.yaml' is no option and no file"),
        ("game", "target: 5000", "variant is missing"),
        ("space", "slots: 3\nSlots: 4", "line 2: Slots is given twice"),
        ("space", "hand: 1\nlife: [1,000, 20]", "line 2: space.life: .*ambiguous"),
        ("space", "hand: 1\nlife: 20..1,000", "line 2: space.life.max: 1,000 is ambiguous"),
        ("space", "hand: 1\nslots: 3..11", "line 2: space.slots.max: 11 is out of range; use 1 to 10"),
        ("space", "hand: 1\nlife: {min: 9, max: 3}", "line 2: space.life: the range is empty"),
        ("space", "hand: 1\nlife: {min: 3, max: 9, step: 0}", "line 2: space.life.step"),
        ("space", "hand: 1\nlife:", "line 2: space.life has no value"),
        ("space", "hand: 1\nlead: {min: white, max: alternate}", "line 2: space.lead is not a number"),
        ("space", "deck:\n  Ratt: {cost: 1}", "line 2: .*Did you mean deck.Rat.cost"),
        ("space", "extends: nothing", "line 1: space.extends"),
        ("ideal", "exhausted: 0\nfirst_share: 50", "line 2: .*50 is not a share"),
        ("ideal", "rounds:\n  medain: 9", "line 2: .*Did you mean rounds.median"),
        ("ideal", "rounds:\n  mean: {value: 9, at_most: 3}", "line 2: .*needs either a value"),
        ("ideal", "rounds:\n  mean: {value: 9, tolerance: 0}", "line 2: .*tolerance is above 0"),
        ("ideal", "skill: {strong: stronk}", "line 1: .*needs two players"),
        ("ideal", "also_fair: [stonk]", "line 1: .*Did you mean stronk"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(kind, text, message):
    with pytest.raises(UserError, match=rf"^bad\.yaml.*{message}"):
        READERS[kind](write("bad.yaml", text))


@pytest.mark.parametrize(
    ("group", "text"),
    [
        ("game", "variant: trap.py:Trap"),
        ("game", "Class: trap.py:Trap"),
        ("game", "needs_variant: Trap\nvariant: trap:Trap"),
        ("space", "players: [normie, trap.py:Trap]"),
        ("space", "variant: trap:Trap"),
        ("ideal", "skill: [{strong: trap.py:Trap, weak: normie}]"),
    ],
)
def test_a_data_file_runs_no_code(group, text):
    write("trap.py", "open('ran', 'w').close()")
    with pytest.raises(UserError, match=r"data\.yaml, line .*a file is data and runs no code"):
        job_of(f"{group}={write('data.yaml', text)}")
    assert not Path("ran").exists()


def test_a_file_expands_nothing_and_its_paths_are_its_own():
    write("my game/cards.yaml", "cards: [{name: '${oc.env:HOME}', attack: 1, health: 1, cost: 1}]")
    write("my game/game.yaml", "variant: beta\ndeck: cards.yaml")
    job = job_of("game=my game/game.yaml", "game.life=7", command="duel")
    assert job.game.settings == replace(shipped("beta"), life=7, deck=Deck((Card("${oc.env:HOME}", 1, 1, 1, 1),)))


@pytest.mark.parametrize("kind", READERS)
def test_no_edit_gives_a_traceback(kind):
    luck, pieces = (
        random.Random(kind),
        [*"[]{}:,-.%#'\n ", "null", "0", "-1", "1e999", "..", "each", "min", "x: ", "[]"],
    )
    texts = [(CONF / kind / f"{name}.yaml").read_text(encoding="utf-8") for name in options(kind)]
    texts = ["\n".join(line.partition("#")[0] for line in text.splitlines()).strip() for text in texts]
    readable = 0
    for _ in range(400):
        text = luck.choice([*texts, *CLEAN_AND_MESSY[kind]])
        for _ in range(luck.randint(1, 2)):
            at = luck.randrange(len(text) + 1)
            text = text[:at] + luck.choice(pieces) + text[at + luck.choice([0, 1, 2, 6]) :]
        with contextlib.suppress(UserError):
            readable += bool(READERS[kind](write("edited.yaml", text)))
    assert 0 < readable < 400


def test_what_is_written_reads_back_the_same():
    odd = Deck(tuple(Card(name, 1, 1, 0, 1) for name in ("=1+1", "null", "007", "a: b", "„x“", "Mr. X")))
    for settings in [*map(random_settings, range(30)), replace(shipped("beta"), deck=odd)]:
        assert duel_settings(write("game.yaml", settings_text(settings, "two\nlines"))) == settings
    for kind, names in {"space": ["everything", "articles"], "ideal": ["lively", "levels", "fair"]}.items():
        for stored in (READERS[kind](CONF / kind / f"{name}.yaml") for name in names):
            assert READERS[kind](write("stored.yaml", yaml_text(stored))) == stored


def test_every_shipped_deck_and_game_loads():
    assert all(read_deck(name).cards for name in options("deck"))
    for name in set(options("game")) - {"farkle"}:
        assert game_option(CONF / "game" / f"{name}.yaml")["variant"] == name.partition("-")[0]


def test_the_command_line_amends_a_space_and_an_ideal():
    write("space.yaml", "extends: articles\nHand: 1\ndeck: {Rat: {cost: [2, 1]}, each: {cost: 3}}")
    job = job_of("space=space.yaml", "space.slots.max=4", "space.hand=[0,2]", "ideal.rounds.median=12")
    free = {gene.name: list(gene.values) for gene in job.space.free.genes}
    assert (free["slots"], free["hand"], free["deck.Rat.cost"]) == ([3, 4], [0, 2], [1, 2])
    assert (len(free["matches"]), job.space.pinned["deck.Wolf.cost"]) == (11, 3)
    assert (job.ideal.value("rounds", "median"), job.ideal.value("rounds", "max")) == (12, 15)
    assert job_of("search=grid").space.free.grid_size == 3388
    assert {goal.number for goal in job_of("ideal.rounds=null").ideal.goals}.isdisjoint({"rounds"})


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("balance search=grid space=everything", "The grid has .* the limit is 1,000,000"),
        ("balance space=none challenge=false", "nothing is free"),
        ("balance space=none space.hand=[11,12]", "every combination is impossible.*more than the deck holds"),
        ("balance space.slotz=3", "Did you mean slots"),
        ("balance rules=basic", "rules= is for game=farkle"),
        ("balance game=farkle ideal=default", "ideal.exhausted is not a metric of farkle"),
        ("balance game=farkle rules.farkle_penalty=50000 players=optimal", "farkle_penalty"),
        ("balance ideal.result.draw=0.5", "add up to 1"),
        ("balance ideal.rounds.median=30", "rising order"),
        ("balance objective=similarity ideal.rounds.min=null", "needs a min, a median and a max"),
        ("balance population=4", "search.elites"),
        ("balance search=ga population=4", "search.elites"),
        ("balance search=cma search.rounds=0", "search.rounds"),
        ("balance search=cma search.sigma=2", "search.sigma"),
        ("balance search=nsga2", "Choose from: cma, evolve, ga, grid, mine, random"),
        ("duel game=farkle", "farkle match"),
        ("duel game.lfie=3", "Did you mean life"),
        ("duel white=genius", "white: 'genius' is not a bot"),
        ("duel games=10 replay=11", "past the batch"),
        (f"duel game={PIG} deck=swarm", "deck= is for the card duel"),
    ],
)
def test_bad_settings_are_refused_before_anything_starts(words, message):
    command, *settings = words.split()
    with pytest.raises(UserError, match=message):
        job_of(*settings, command=command)
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("kind", "written", "values"),
    [
        (int, "0..250..100", [0, 100, 200, 250]),
        (int, "-200..200..200", [-200, 0, 200]),
        (int, {"min": 1, "max": 3, "step": 5}, [1, 3]),
        (float, "0..1..0.3", [0, 0.3, 0.6, 0.9, 1]),
        (float, "0.1..0.7..0.2", [0.1, 0.3, 0.5, 0.7]),
        (float, "2..2", [2]),
    ],
)
def test_a_range_has_its_end_once_and_is_stored_whole(kind, written, values):
    read = partial(schema.read_value, kind)
    found = read_values(written, read, "size")
    assert list(found) == list(read_values(stored_values(found), read, "size")) == values
