import pytest

from evolve import api
from evolve.evolution.results import DiceResult, EvolveResult, SelfPlayResult, TradeOffResult
from tests.evolution.support import HERE

SMALL = {"rules.target": 500, "population": 4, "generations": 1, "games": 10, "fresh_games": 20, "widen": False, **HERE}
POOL = {"pool.members": ["greedy"], "holdout": ["max-score"]}


@pytest.mark.parametrize(
    ("search", "kind", "settings"),
    [
        ("pool", EvolveResult, POOL),
        ("self-play", SelfPlayResult, {"pool": "self", "self_play.every": 1}),
        ("trade-off", TradeOffResult, POOL | {"objective": ["turns", "win_share"]}),
        ("dice", DiceResult, POOL | {"inventory": {"lucky": 1}}),
    ],
)
def test_a_result_says_its_kind_of_search_and_reads_back_whole(search, kind, settings):
    printed = api.run("evolve", **SMALL | settings)
    result = EvolveResult.from_json(printed)
    assert (type(result), result.search, result.as_json()) == (kind, search, printed)
