import numpy as np
import pytest

from evolve.stats.series import chance_to_lead, games_to_lead


def _leads(wins, losses, most):
    """The chance of leading after each number of games, from the whole distribution of the lead."""
    lead = np.ones(1)
    for games in range(1, most + 1):
        lead = np.convolve(lead, [losses, 1 - wins - losses, wins])
        yield lead[games + 1 :].sum()


@pytest.mark.parametrize(("wins", "losses"), [(0.96, 0.04), (0.7, 0.3), (0.55, 0.45), (0.2, 0.1), (0.3, 0.0)])
def test_the_games_to_lead_agree_with_the_distribution_of_the_lead(wins, losses):
    chances = list(_leads(wins, losses, 400))
    assert [chance_to_lead(games, wins, losses) for games in (1, 2, 50)] == pytest.approx(np.take(chances, [0, 1, 49]))
    assert games_to_lead(wins, losses) == 1 + np.argmax(np.array(chances) >= 0.95)


def test_a_tiny_edge_takes_as_long_as_the_normal_law_says_and_none_takes_for_ever():
    assert games_to_lead(0.5005, 0.4995) == pytest.approx((1.6449 / 0.001) ** 2, rel=0.001)
    assert games_to_lead(0.4, 0.4) is games_to_lead(0.5 + 1e-9, 0.5 - 1e-9) is None
