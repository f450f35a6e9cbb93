import numpy as np
import pytest

from testbed.results.noise import Estimate, beats


@pytest.mark.parametrize(("count", "low", "high"), [(6, 1, 6), (8, 1, 8), (9, 2, 8), (21, 6, 16)])
def test_the_interval_matches_the_sign_test_tables(count, low, high):
    assert Estimate.of(range(count, 0, -1)) == (low, (count + 1) / 2, high)


def test_a_steady_but_tiny_difference_is_a_tie():
    assert not beats([1.0] * 9, [1.02] * 9)
    assert beats([1.0] * 9, [1.04] * 9)


def test_noise_ties_and_a_quarter_slower_does_not():
    rng = np.random.default_rng(1)

    def wins(cost):
        """Both meet the same slow spells. Each has its own jitter, and a rare spell of its own."""
        shared = rng.choice([1, 1.8], 9)
        own = rng.lognormal(0, 0.03, (2, 9)) * rng.choice([1, 1.8], (2, 9), p=[0.98, 0.02])
        return beats(shared * own[0], cost * shared * own[1])

    assert sum(wins(1) for _ in range(1000)) < 25
    assert sum(wins(1.25) for _ in range(1000)) > 950
