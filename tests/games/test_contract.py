"""What every game must do."""

import pickle
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from evolve import api
from evolve.commands import load
from evolve.files import schema
from evolve.files.persona_file import Player
from evolve.games import registry
from evolve.games.game import typed
from evolve.games.ranges import trial_genes
from evolve.launch import prepare
from evolve.matches.scheduler import play
from evolve.runtime.workers import Workers
from evolve.settings.compose import Launch
from evolve.settings.shipped import options
from tests.support import ROOT, read_csv

# The settings that choose each, and a change to one of its own.
GAMES = {
    "farkle": (["rules.target=1000"], {"target": 500}),
    "farkle for three": (["rules.target=1000", "rules.players=3"], {"target": 500}),
    "duel": (["game=gamma", "game.life=8"], {"life": 3}),
    "custom": ([f"game={ROOT / 'examples/pig.py'}:Pig", "game.target=20"], {"target": 10}),
    "rules": ([f"game={ROOT / 'examples/pig_rules.py'}:Pig", "game.target=20"], {"target": 10}),
    "rules for three": (
        [f"game={ROOT / 'examples/pig_rules.py'}:Pig", "game.target=20", "game.players=3"],
        {"target": 10},
    ),
}
# Any other registered game is chosen by its key, and has its first whole number raised.
GAMES = {key: ([f"game={key}"], None) for key in registry.GAMES if key in options("game")} | GAMES
HERE = ["seed=1", "workers=0", "track=false"]


@pytest.fixture(params=GAMES)
def name(request):
    return request.param


@pytest.fixture
def words(name):
    return [*GAMES[name][0], *HERE]


def job_of(*words):
    return prepare(load("match"), Launch("match", words)).jobs[0].job


@pytest.fixture
def game(words):
    return job_of(*words).game


@pytest.fixture
def players(game):
    return [game.usual_pool()[0], Player("evolved", game.with_genes(trial_genes(game.genes)[1]))]


def tally_of(game, match, measure="summary"):
    return play(game.playable(match.players, measure=measure), [match], Workers())[0]


def test_the_suite_covers_every_registered_game():
    modules = {*registry.GAMES.values(), "evolve.games.custom.rules"}  # a game from its rules is chosen as a class
    assert {type(job_of(*words).game).__module__ for words, _ in GAMES.values()} == modules


def test_a_seed_fixes_the_games_however_they_are_split_or_sent(game, players):
    match, playable = game.match(players, 7, 60), game.playable(players)
    whole = playable.tally(match, playable.play(match))
    sent = pickle.loads(pickle.dumps(playable))
    one, two = (sent.tally(part, sent.play(part)) for part in map(match.on, (match.deals[:9], match.deals[9:])))
    assert one + two == whole != tally_of(game, game.match(players, 8, 60))


def test_shares_add_up_and_do_not_depend_on_what_else_is_measured(game, players):
    match = game.match(players, 7, 300)
    summary = game.summary(tally_of(game, match))
    assert sum(summary[f"p{seat + 1}_share"] for seat in range(game.seats)) == pytest.approx(1)
    assert tally_of(game, match, "results").read("p1_share").value == pytest.approx(summary["p1_share"])
    assert all(game.ratio(tally_of(game, match), metric)[1] > 0 for metric in game.metrics)


def test_a_player_against_itself_has_an_even_share(game, players):
    tally = tally_of(game, game.match([players[1]] * 2, 7, 60))
    assert tally.read("p1_share").value == pytest.approx(1 / game.seats)


def test_a_player_comes_back_from_its_file_and_from_a_stored_job(game, players):
    evolved = replace(players[1], origin=game.origin())
    Path("evolved.yaml").write_text(game.player_text(evolved), encoding="utf-8")
    read = game.player("evolved.yaml", "p1")
    assert (read, typed(read), game.origin_notes([read])) == (evolved, "evolved.yaml", [])
    assert game.genes_of(read) == trial_genes(game.genes)[1]
    assert [game.player(game.stored_player(each), "p1") for each in players] == players
    assert all(map(game.describe, players))


def test_a_change_of_settings_reaches_the_games_and_leaves_the_game_as_it_was(name, game, players):
    changes = GAMES[name][1] or next({key: value + 1} for key, value in game.own.items() if type(value) is int)
    match, before = game.match(players, 7, 60), game.columns()
    changed = game.changed(changes)
    assert game.columns() == before != changed.columns()
    assert changed.own == game.own | changes
    assert tally_of(changed, match) == tally_of(game, match._replace(changes=changes)) != tally_of(game, match)
    assert changed.origin_notes([replace(players[1], origin=game.fields())])


def test_its_stored_settings_and_its_file_make_it_again(words):
    job = job_of(*words)
    assert load("match").check(schema.as_data(job.settings)).game.columns() == job.game.columns()
    Path("own.yaml").write_text(job.game.settings_text("A comment."), encoding="utf-8")
    command, *own = job.game.batch_words(Path("own.yaml"), job.players[:2], [])
    result = api.run(command, *shlex.split(" ".join(own)), "games=6", *HERE)
    stated = schema.flatten(job.game.fields())
    assert {key for key, value in stated.items() if schema.flatten(result)[key] != value} <= {"rules.name"}


def test_play_tells_the_games_that_match_counts(words):
    batch = api.run("match", *words, games=6, seats="swap", per_game=True)
    rows = read_csv(Path(batch["output_dir"], "games.csv"))
    told = [api.run("play", *words, seats="swap", replay=number) for number in range(1, 7)]
    assert [(each["starter"], each["result"]) for each in told] == [(row["starter"], row["result"]) for row in rows]
    assert batch["p1_win"] == pytest.approx(sum(each["result"] == "p1" for each in told) / 6)
    assert all(list(load(command).lines(result)) for command, result in (("match", batch), ("play", told[0])))


@pytest.mark.parametrize("name", ["duel", "custom", "rules"])
def test_match_plays_the_games_of_duel(words, game):
    one, two = (each.name for each in game.usual_pool()[:2])
    match, duel = (
        api.run("match", *words, p1=one, p2=two, games=50),
        api.run("duel", *words, white=one, black=two, games=50),
    )
    assert (match["p1_share"], match["over_all_seats"]) == (duel["white_share"], duel["over_all_seats"])
    assert match["mean_rounds"] == duel["rounds"]["mean"]
    with pytest.raises(api.UserError, match="'greedy' is not a bot"):
        api.run("match", *words, p2="greedy")
