import shlex
from pathlib import Path

import pytest

from evolve import api
from evolve.runs.record import Record
from evolve.runs.repeating import own_command
from tests.evolution.support import HERE

SMALL = ["rules.target=500", "pool.members=[greedy,risky]", "population=8", "finalists=4", "fresh_games=20"]
COARSE = "genome.genes.lead_modifier.grid=1000"


def outcome(result):
    return [result[key] for key in ("genes", "games", "generations")]


@pytest.mark.parametrize(
    "words",
    [
        ["algorithm=ga"],
        ["algorithm=cma", "start=[greedy]"],
        ["algorithm=random", "games=101"],
        ["algorithm=grid", COARSE],
        ["league=true", "league_every=2"],
        ["rules.players=3"],
        ["objective=[win_share,turns]", "games=10"],
        ["genome.genes.threshold.high=100", "genome.genes.lead_modifier.low=0", "widen=true"],
    ],
)
def test_a_search_uses_most_of_its_games_and_no_more(words):
    assert 48_000 < api.run("evolve", *SMALL, *words, "budget.games=60000", **HERE)["games"] <= 60_000


def test_self_play_ends_with_the_last_round_that_fits():
    words = ["rules.target=500", "pool=self", "population=8", "fresh_games=20", "self_play.every=2", "games=50"]
    result = api.run("evolve", *words, "self_play.tolerance=0", "budget.games=30000", **HERE)
    assert (result["stopped_by"], result["generations"] % 2) == ("games", 0)
    assert 0 < result["games"] <= 30_000


def test_the_least_budget_that_a_refusal_names_is_enough():
    with pytest.raises(api.UserError, match="too few") as refusal:
        api.run("evolve", *SMALL, "budget.games=10", **HERE)
    least = int(str(refusal.value).split("can take ")[1].partition(".")[0].replace(",", ""))
    result = api.run("evolve", *SMALL, f"budget.games={least}", **HERE)
    assert (result["generations"], result["games"] <= least) == (1, True)
    with pytest.raises(api.UserError, match="plays no games"):
        api.run("evolve", "budget.games=100000", fitness="exact", **HERE)


def test_a_run_that_got_more_games_is_repeated_by_its_command():
    first = api.run("evolve", *SMALL, "budget.games=10000", **HERE)
    longer = api.run("evolve", "budget.games=20000", resume=first["output_dir"])
    assert first["games"] <= 10_000 < longer["games"] <= 20_000
    assert f"played {longer['games']:,} games" in longer["notes"][-1]
    _, _, *words = shlex.split(own_command(Record.read(Path(longer["output_dir"]))))
    assert outcome(api.run("evolve", *words, workers=0, track=False)) == outcome(longer)
