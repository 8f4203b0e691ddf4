"""The master: its strength, its genome and its files."""

from dataclasses import replace
from pathlib import Path

import pytest

from engine.errors import UserError
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.pairing import Pairing
from engine.farkle.simulate.told import tell, tell_deals
from evolve import api
from evolve.evolution.genomes.expert import ExpertGenome, MasterGenome
from evolve.files.persona_file import read_player
from tests.engine.farkle.strategies import EXPERT
from tests.support import PERSONAS, setup

MASTER = PERSONAS["master"]


def test_the_shipped_master_is_within_a_fifth_of_a_point_of_optimal_play():
    result = api.run("match", "p1=master", "p2=optimal", "method=exact", "seats=swap", track=False)
    assert 0.498 <= result["p1_share"] < 0.5


@pytest.mark.parametrize("ending", ["equal_turns", "final_round", "immediate"])
def test_masters_at_a_table_play_the_same_games_compiled_and_told(ending):
    game_setup = setup(target=3000, players=3, ending=ending, farkle_penalty=500, penalty_after=2)
    players = (MASTER, PERSONAS["greedy"], replace(MASTER, closing=900))
    compiled = Pairing(game_setup, players, False, 7).play(range(30))
    for kernel, told in zip(compiled, tell_deals(game_setup, players, 1, 7, range(30)), strict=True):
        assert (kernel == told).all()


def test_a_told_master_names_its_gain_or_its_goal():
    throws = [throw for deal in range(20) for throw in tell(GameState(setup(target=1500), 3, deal), MASTER, MASTER)]
    for words, action in (("a gain of", "throw"), ("no gain", "bank"), ("reaches its goal", "bank")):
        assert {throw.action for throw in throws if words in throw.why} == {action}


def test_a_search_starts_from_the_shipped_master_and_ends_no_worse():
    small = ["rules.target=1500", "pool.members=[greedy]", "generations=2", "population=4", "fresh_games=400"]
    result = api.run("evolve", "genome=master", "start=[master]", "fitness=exact", *small, workers=0, seed=1)
    start = api.run("match", "p1=master", "p2=greedy", "rules.target=1500", "method=exact", "seats=swap")
    assert result["exact_win_share"] >= start["p1_share"] - 1e-5
    assert read_player(Path(result["output_dir"], "champion.yaml")).persona.kind == "master"


def test_each_genome_expresses_only_its_own_kind():
    genes = {name: value for name, value in MasterGenome().genes(MASTER).items() if isinstance(value, int)}
    assert MasterGenome().persona(genes) == MASTER
    assert MasterGenome().genes(EXPERT) is None
    assert ExpertGenome().genes(MASTER) is None


@pytest.mark.parametrize(
    ("setting", "words"),
    [("margin=[1,2]", "margin.*six numbers"), ("dice_worth=[0,1,1,1,1,1]", "dice_worth.*0 is out of range")],
)
def test_a_bad_number_is_refused_by_name(setting, words):
    with pytest.raises(UserError, match=words):
        api.run("card", "persona=master", f"personas.master.{setting}")
