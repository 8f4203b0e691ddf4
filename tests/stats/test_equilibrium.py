import numpy as np
import pytest

from evolve import api
from evolve.search.zero_sum import equilibrium
from evolve.stats.equilibrium import cycles, margins
from tests.support import read_csv

# Rock beats scissors by 3 points, scissors paper by 1, and paper rock by 2; the fourth loses to all.
SHARES = [[None, 0.48, 0.53, 0.9], [0.52, None, 0.49, 0.6], [0.47, 0.51, None, 0.6], [0.1, 0.4, 0.4, None]]
_GENES = ("threshold", "lead_modifier", "risk_dice")
_CYCLE = {"steady": (300, 0, 1), "bold": (1000, -600, 1), "wary": (300, 600, 2)}  # at target 1000


@pytest.mark.parametrize("scale", [1, 1e-5])
def test_a_known_mixed_equilibrium_comes_back(scale):
    assert equilibrium(scale * margins(SHARES)) == pytest.approx([1 / 6, 3 / 6, 2 / 6, 0])


def test_no_player_beats_the_equilibrium_of_a_random_table():
    margin = margins(np.random.default_rng(1).random((30, 30)))
    mix = equilibrium(margin)
    assert (mix.sum(), (margin @ mix).max()) == pytest.approx((1, 0), abs=1e-9)
    assert mix.min() >= 0


def test_a_cycle_counts_only_wins_beyond_sampling_error():
    assert cycles(margins(SHARES), np.zeros((4, 4))) == [(0, 2, 1)]
    assert cycles(margins(SHARES), np.full((4, 4), 0.003)) == [(0, 2, 1)]
    # The narrowest win is 2.2 standard errors, which would do for one pair but not for six.
    assert cycles(margins(SHARES), np.full((4, 4), 0.0045)) == []


def test_a_tournament_gives_its_equilibrium_and_cycle():
    members = [
        {"name": name, "kind": "custom", **dict(zip(_GENES, genes, strict=True))} for name, genes in _CYCLE.items()
    ]
    words = ["rules.target=1000", "pool.members=[random]"]
    exact = api.run("tournament", *words, method="exact", **{"pool.add": members})
    place = {name: index for index, name in enumerate(exact["names"])}
    ((a, b, c),) = exact["cycles"]
    leads = [exact["matrix"][place[one]][place[other]] - 0.5 for one, other in ((b, c), (c, a), (a, b))]
    assert min(leads) > 0
    assert [exact["equilibrium"][name] for name in (a, b, c, "random")] == pytest.approx(
        [*np.divide(leads, sum(leads)), 0]
    )
    assert read_csv(f"{exact['output_dir']}/cycles.csv")[0]["a"] == a
    assert api.run("tournament", *words, games=200, seed=1, **{"pool.add": members})["cycles"] == []
