"""However seats, dice and rules are mixed, the command that a view shows gives what the view has."""

import random
import shlex
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from engine.farkle.die import Die
from evolve import api
from evolve.files.dice_lists import as_set
from evolve.games.farkle.log_rows import Noted, log_rows
from evolve.games.summary import ALL_PLAYERS
from evolve.lab.command import check
from evolve.lab.matches import Batch, odds
from evolve.lab.memory import Kept
from evolve.lab.reproduce import card_line, matchup_line, tournament_line
from evolve.lab.review_sheet import Reviewed, review_line
from evolve.lab.running import jobs_of, run_line
from evolve.lab.settings import uploaded
from evolve.lab.tab_state import EVERYONE, TabState, given
from evolve.lab.views.card import strongest_sheet
from evolve.lab.work import ChildProcess
from evolve.output.csv_file import write_csv
from evolve.runs.session import Watcher
from evolve.settings.compose import Launch, composer
from evolve.settings.rules import preset
from tests.lab.support import Tab, serving
from tests.system.support import QUICK

CARRIER = b"kind: fixed\nthreshold: 400\nrisk_dice: 2\ndice: {weighted: 2, odd: 4}\n"
NAMES = ["custom", "greedy", "carrier", "combo-hunter"]
OUTPUTS, SEEDS = Path("outputs"), range(6)


class NoMemory:
    keep = None

    def kept(self, key, default):
        return Kept(default)


def drawn_tab(seed, players, holders):
    """A tab with a die of the user's own, a persona that brings its dice, and choices drawn from all of them."""
    Path("dice.yaml").write_text("my die: [5, 1, 1, 1, 3, 1]\n")
    with composer(Launch("lab", ["dice_file=dice.yaml", "port=0"], False)) as hydra:
        job = check(next(iter(hydra.jobs())).config)
    tab, draw = TabState(job.settings, job.lineup, NoMemory()), random.Random(seed)
    tab.add_entries(uploaded("carrier.yaml", CARRIER))
    tab.set_rules(replace(preset(draw.choice(["default", "kcd"])), target=1000, players=players))
    tab.change(swap=draw.random() < 0.5)
    kinds = [tab.catalogue.die(name, "") for name in ("my die", "devils-head", "lucky", "ordinary")]
    for seat in range(players):
        tab.seat(seat, draw.choice(NAMES))
    for holder in holders:
        tab.set_dice(holder, draw.choice([None, None, (), as_set(draw.choices(draw.sample(kinds, 2), k=6))]))
    return tab


def result_of(line, *more):
    Path("dice.yaml").unlink(missing_ok=True)  # a command needs no file
    return api.run(*shlex.split(str(line))[1:], *more)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_batch(seed):
    matchup = drawn_tab(seed, 3 + seed, range(3 + seed)).matchup
    (batch := Batch(OUTPUTS, matchup, seed, 200)).play(Watcher())
    shown = batch.so_far.result.as_json()
    match = result_of(matchup_line("match", matchup, games=200, seed=seed), "workers=0")
    keys = ["turns", "over_all_seats", *(f"{key}_share" for key in ALL_PLAYERS[: 3 + seed])]
    assert [shown[key] for key in keys] == [match[key] for key in keys]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_exact_odds(seed):
    matchup = drawn_tab(seed, 2, range(2)).matchup
    shown = odds(OUTPUTS, matchup, None, Watcher()).summary
    assert shown["p1_win"] == result_of(matchup_line("match", matchup, method="exact"))["p1_win"]


def test_the_odds_of_optimal_come_from_a_solution_for_both_sets():
    tab = drawn_tab(0, 2, [])
    tab.seat(0, "optimal")
    tab.seat(1, "carrier")
    tab.set_dice(0, (tab.catalogue.die("my die", ""),) * 6)
    with closing(ChildProcess()) as child:
        shown = odds(OUTPUTS, tab.matchup, None, Watcher(), child).summary
    assert len(cached := set(OUTPUTS.rglob("*.npz"))) == 2  # its shares and its moves
    assert shown["p1_win"] == result_of(matchup_line("match", tab.matchup, method="exact"))["p1_win"]
    assert set(OUTPUTS.rglob("*.npz")) == cached


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tournament(seed):
    tab = drawn_tab(seed, 2, [EVERYONE, *NAMES[: seed % 2 * 4]])
    entries, dice = [tab.entries[name] for name in NAMES], list(map(tab.chosen_dice, NAMES))
    players = [given(entry.player, chosen) for entry, chosen in zip(entries, dice, strict=True)]
    (ran,) = run_line(OUTPUTS, line := tournament_line(tab.setup, entries, dice, games=100, seed=seed), Watcher())
    (job,) = jobs_of(OUTPUTS, line, Watcher())
    assert [each.player.persona for each in job.members] == [each.persona for each in players]
    assert job.settings.setup == tab.setup
    assert ran.result.matrix == result_of(line, "workers=0")["matrix"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_card(seed):
    tab = drawn_tab(seed, 2, [0])
    entry, dice = tab.entries[["max-score", "carrier"][seed % 2]], tab.chosen_dice(0)
    shown = strongest_sheet(OUTPUTS, tab.setup, [given(entry.player, dice)], Watcher())
    assert shown.as_json().items() <= result_of(card_line(tab.setup, entry, [dice])).items()


def test_a_review_knows_a_die_that_only_the_third_players_file_defines():
    sets = [(), (), (Die("heirloom", (3, 1, 1, 1, 1, 1)),) * 6]
    throws = [
        Noted({"game": 1, "player": name}, (1, 1, 1, 2, 3, 4), (1, 1, 1), "bank", [kind] * 6, [kind] * 3)
        for name, kind in (("A", "ordinary"), ("B", "ordinary"), ("C", "heirloom"))
    ]
    game = Reviewed(throws, replace(preset("default"), players=3), "ABC", sets)
    write_csv(Path("game.csv"), log_rows(throws, game.rules), "comma")
    (job,) = jobs_of(OUTPUTS, review_line(game, None, 1), Watcher())
    assert list(map(as_set, job.games[0].end.sets)) == sets


def test_a_sweep_with_one_job_resumed_shows_a_line_for_each_champion(window, tmp_path):
    first, second = api.sweep("evolve", *QUICK, "generations=1", "seed=1,2", track=False)["jobs"]
    longer = api.run("evolve", resume=first["output_dir"], generations=12)
    with serving("lab", tmp_path) as (_, address), window.new_page() as page:
        lines = Tab(page, address, "study").command(".champions").inner_text().splitlines()
    repeated = [api.run(*shlex.split(line)[1:], track=False)["genes"] for line in lines]
    assert repeated == [longer["genes"], second["genes"]] and longer["genes"] != first["genes"]
