import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.duel.batch import play_batch
from evolve.games.duel.game import CardDuel
from evolve.matches.scheduler import Match
from evolve.matches.tally import QUANTILES, Tally
from tests.engine.duel.support import shipped


def tally_of(rounds):
    return Tally.of({"result": np.zeros(len(rounds), int), "rounds": np.array(rounds)}, swap=False)


@given(st.lists(st.integers(-5, 30), min_size=2, max_size=120), st.integers(0, 1000))
def test_statistics_are_numpys_however_the_games_were_split(rounds, cut):
    cut = 1 + cut % (len(rounds) - 1)
    tally = tally_of(rounds[:cut]) + tally_of(rounds[cut:])
    assert tally == tally_of(rounds)
    for name, share in QUANTILES.items():
        value, low, high, _ = tally.read("rounds", name)
        assert low <= value == np.percentile(rounds, round(100 * share), method="averaged_inverted_cdf") <= high
    assert (tally.read("rounds", "min").value, tally.read("rounds", "max").value) == (min(rounds), max(rounds))
    assert tally.read("rounds").value == pytest.approx(np.mean(rounds))


@pytest.mark.parametrize("unit", [1e-200, 5e-8, 1e200])
def test_a_mean_and_its_interval_scale_with_the_numbers(unit):
    numbers = np.array([1.0, 2.0, 2.0, 7.0])
    usual, scaled = (tally_of(each).read("rounds")[:3] for each in (numbers, unit * numbers))
    assert np.divide(scaled, unit) == pytest.approx(usual)


@pytest.mark.parametrize(("statistic", "truth"), [("mean", 499.5), ("median", 499.5), ("p95", 949.5)])
def test_intervals_cover_the_truth_about_95_times_in_100(statistic, truth):
    luck = np.random.default_rng(1)
    readings = [tally_of(luck.integers(0, 1000, 300)).read("rounds", statistic) for _ in range(400)]
    assert 0.92 <= np.mean([each.low <= truth <= each.high for each in readings]) <= 0.985


def test_the_interval_of_a_share_covers_the_truth_when_a_pair_shares_its_luck():
    luck, covered = np.random.default_rng(1), []
    for _ in range(400):
        # The shuffles favour a seat, and white is 10 points better in either.
        first_wins = luck.uniform(0.1, 0.9, (150, 1)) + np.array([0.1, -0.1])
        results = (luck.random((150, 1)) > first_wins).ravel()
        reading = Tally.of({"result": results}, swap=True).read("white_share")
        covered.append(reading.low <= 0.6 <= reading.high)
    assert 0.92 <= np.mean(covered) <= 0.985


@pytest.mark.parametrize("seats", ["fixed", "swap"])
def test_shares_follow_the_player_or_the_seat_as_named(seats):
    batch = play_batch(shipped("beta"), "normie", "idiot", 3, 0, 600, seats)
    game = CardDuel(shipped("beta"))
    match = Match({}, (game.named["normie"], game.named["idiot"]), seats == "swap", 3, range(600))
    tally = Tally.of(game.play(match), match.swap)
    white, black = ((batch.result == seat ^ batch.swapped).mean() for seat in (0, 1))
    assert (tally.read("white_win").value, tally.read("black_win").value) == pytest.approx((white, black))
    assert tally.read("white_share").value == pytest.approx((1 + white - black) / 2)
    assert tally.read("first_wins").value == pytest.approx((batch.result == 0).mean())
    assert tally.read("comeback").value == pytest.approx(batch.comeback.mean())
