"""The double oracle on small tables, with an oracle that looks at every strategy."""

import numpy as np
import pytest

from evolve.search.double_oracle import DoubleOracle, zero_sum

# Rock, paper, scissors, and a fourth that loses to all of them.
MARGINS = np.array([[0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]]) / 10


def _best(gains, mix):
    return int(np.argmax(gains[:, list(mix)] @ list(mix.values())))


def test_one_side_finds_the_mix_of_a_cycle():
    oracle = DoubleOracle([3], zero_sum(lambda rows, columns: MARGINS[np.ix_(rows, columns)]))
    for _ in range(4):
        oracle.tell([_best(MARGINS, mix) for mix in oracle.mixes])
    assert oracle.mixes == [pytest.approx({3: 0, 0: 0.25, 1: 0.5, 2: 0.25})]


def test_two_sides_answer_each_other_and_find_unlike_mixes():
    shares = np.array([[0.9, 0.2], [0.4, 0.5]])
    oracle = DoubleOracle([0, 0], zero_sum(lambda rows, columns: shares[np.ix_(rows, columns)]))
    for _ in range(3):
        for_second, for_first = oracle.mixes
        oracle.tell([_best(shares, for_first), _best(-shares.T, for_second)])
    assert oracle.mixes == [pytest.approx({0: 1 / 8, 1: 7 / 8}), pytest.approx({0: 3 / 8, 1: 5 / 8})]


def test_newcomers_wait_until_the_table_is_solved_and_light_members_can_be_dropped():
    oracle = DoubleOracle([0], zero_sum(lambda rows, columns: MARGINS[np.ix_(rows, columns)]))
    oracle.tell([1, 2], solve=False)
    assert oracle.mixes == [{0: 1, 1: 0, 2: 0}]
    oracle.tell([])
    oracle.prune(0.3)
    assert oracle.mixes == [{0: 0, 1: 1, 2: 0}]
