import numpy as np
import pytest

from evolve.stats.seeds import contrasts, seeds_needed


def test_five_seeds_that_never_overlap_are_a_real_difference():
    results = {"c": [1, 2, 3, 4, 5], "a": [11, 12, 13, 14, 15], "b": [2.5, 3.5, 4.5, 5.5, 6.5]}
    ab, ac, bc = contrasts(results)
    assert [(each.better, each.worse, each.is_real) for each in (ab, ac, bc)] == [
        ("a", "b", True),
        ("a", "c", True),
        ("b", "c", False),
    ]
    assert (ab.p, ac.effect, bc.effect) == pytest.approx((3 * 2 / 252, 1, 19 / 25))
    assert ac.gap == 10


def test_too_few_seeds_can_tell_nothing():
    assert [seeds_needed(pairs) for pairs in (1, 3, 10)] == [4, 5, 6]
    for results in ({"a": [5, 5, 5], "b": [1, 1, 1]}, {"a": [5], "b": [1]}):
        (pair,) = contrasts(results)
        assert not (pair.can_tell or pair.is_real)


def test_equal_methods_are_seldom_told_apart():
    draws = np.random.default_rng(1).exponential(size=(300, 3, 8)).round(1)
    false = [any(pair.is_real for pair in contrasts(dict(zip("abc", each, strict=True)))) for each in draws]
    assert 0 < np.mean(false) <= 0.05
