import numpy as np
import pytest

from testbed.results.noise import FEWEST_ROUNDS, MARGIN, Estimate


def test_a_figure_is_the_mean_so_that_a_slow_round_counts():
    estimate = Estimate.of([1, 1, 1, 1, 1, 7])
    assert estimate.low < estimate.value == 2 < estimate.high


@pytest.mark.parametrize(("count", "low", "high"), [(6, 1, 6), (8, 1, 8), (9, 2, 8), (21, 6, 16)])
def test_the_interval_of_a_median_matches_the_sign_test_tables(count, low, high):
    assert Estimate.of_median(range(count, 0, -1)) == (low, (count + 1) / 2, high)


def test_too_few_rounds_give_no_verdict():
    assert Estimate.of([2] * (FEWEST_ROUNDS - 1)).verdict(MARGIN) == "unsure"
    assert Estimate.of([2] * FEWEST_ROUNDS) == (2, 2, 2)


def test_what_slows_both_entrants_does_not_widen_their_ratio():
    machine = [1, 2, 1.1, 1.9, 1.5, 1]
    ratio = Estimate.of([1.05 * each for each in machine], machine)
    assert ratio == pytest.approx((1.05,) * 3)


@pytest.mark.parametrize(
    ("estimate", "verdict", "is_decisive"),
    [
        ((1.02, 1.05, 1.08), "slower", True),
        ((1.001, 1.03, 1.06), "slower", False),
        ((0.92, 0.95, 0.98), "faster", True),
        ((0.99, 1.0, 1.01), "same", True),
        ((1.005, 1.01, 1.015), "same", True),
        ((0.97, 1.0, 1.03), "unsure", False),
        ((1.005, 1.015, 1.025), "unsure", False),
        ((0.9, 1.26, 1.76), "unsure", False),
    ],
)
def test_verdicts(estimate, verdict, is_decisive):
    ratio = Estimate(*estimate)
    assert (ratio.verdict(MARGIN), ratio.is_decisive(MARGIN)) == (verdict, is_decisive)


def looks(rng, change, rounds=40):
    """The ratio after each round. Both meet the machine's slow spells, and have their own noise."""
    old, new = rng.choice([1, 1.8], rounds) * rng.lognormal(0, 0.012, (2, rounds))
    ends = range(FEWEST_ROUNDS, rounds + 1)
    return (Estimate.of([*change * new[:end]], [*old[:end]]) for end in ends)


def test_the_interval_holds_at_every_look_at_once():
    """Student's interval would miss at some look in about a third of these races."""
    rng = np.random.default_rng(1)
    misses = sum(any(not r.low <= 1.1 <= r.high for r in looks(rng, 1.1)) for _ in range(200))
    assert 1 <= misses <= 14


@pytest.mark.parametrize(("change", "right"), [(1, "same"), (1.03, "slower"), (0.95, "faster")])
def test_stopping_at_the_first_decisive_look_gives_the_right_verdict(change, right):
    rng = np.random.default_rng(2)
    ends = [next(r for r in looks(rng, change, 80) if r.is_decisive(MARGIN)) for _ in range(100)]
    assert sum(ratio.verdict(MARGIN) == right for ratio in ends) >= 97
