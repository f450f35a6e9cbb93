"""The tuned calculator's Monte Carlo."""

import os
import platform
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from brute_force_equity import (
    any_two,
    brute_force,
    cards,
    deals,
    hands,
    matchup_of,
    shares_and_weights,
)
from support import slow, write
from testbed import C_SRC, InputError, Settings
from testbed.games import load_c
from testbed_equity import calculating, equity
from testbed_equity.calculators import plain
from testbed_equity.calculators.tuned import native
from testbed_equity.calculators.tuned.counting import count
from testbed_equity.calculators.tuned.sampling import sample
from testbed_equity.reading import read_question
from testbed_equity.rules import Matchup

ACES, KINGS = any_two("AsAhAdAc"), any_two("KsKhKdKc")
BROADWAY = any_two(" ".join(face + suit for face in "AKQJT" for suit in "shdc"))

SMALL = {
    "given hands": matchup_of("AsKs", "QhQd", "7s6s", spare="2s9sQsAh7d8d5cTc3h"),
    "random hands": matchup_of("random", "AsKs", "random", board="Qs7s2d", spare="2s9sQhAh7d8dJc"),
    "two rivers": matchup_of("AsKs", "QhQd", board="2s7s8d3c", spare="9s9d"),
    "ranges and a random hand": matchup_of(
        "AsKs,AhKh:0.25,7d7c", "random", "AsAh:0.5,8s9s,KhKs", board="Qs7s2h", spare="2sJh"
    ),
    "a range and a given hand": matchup_of("AsAh,AsKd,7c2d", "AsKs", spare="7h2hKc9s4s"),
    # Redrawing only the second player would give the first aces half the time, not 1 time in 6.
    "a blocked range": matchup_of(
        "AsAh,3c2d", "AsKs,AsKh,AhKs,AhKh,KsKh", board="Qd9c7h4s8d", spare=""
    ),
    "aces or kings four ways": matchup_of(
        ACES | KINGS, ACES | any_two("KsKhKdKc", 0.1), ACES | KINGS, KINGS, spare="2s3s4s5h6h9h"
    ),
    # One of the three must go without aces, and the weights say who.
    "tiny weights": matchup_of(
        ACES | hands("7c2d:1e-6"),
        ACES | hands("KsKh:3e-6"),
        ACES | hands("QsJs:6e-6"),
        board="Ts9s4h",
        spare="Kd8d2s",
    ),
    "nine players": matchup_of(
        *(f"As{face}h,Ah{face}d:0.5,{face}c{face}s:0.01" for face in "KQJT98765"),
        board="2c3d4hAd",
        spare="",
    ),
    "short deck": matchup_of(
        "As6s,9h9d", "random", board="7s8s9c", spare="Ts7h7dKsJh", variant="short-deck"
    ),
    "short deck, trips": matchup_of(
        "JsTh", "9h9d,Ac6c", board="7s8s9c", spare="Ts7hKsQh", variant="short-deck-trips"
    ),
    "omaha": matchup_of(
        "AsAhKsQh,AsJsTh9h:0.3", "random", board="Qs7h2h", spare="3s7d7s8c", variant="omaha"
    ),
    "omaha5": matchup_of("AsAhKsQh3d", "JsTs9h8h7d", spare="2s7s7hQdKh4h6c", variant="omaha5"),
    "omaha6": matchup_of(
        "AsAhKsQh3d3c", "random", board="Qs7h2h", spare="3s7d7s8c9hThJd4s5s", variant="omaha6"
    ),
    "omaha-hilo": matchup_of(
        "As2sKhKd,As3h4d9c", "Ah2h5s9d", "Ad2dQsQh,KhQhJc3h", spare="7s8h6dTs", variant="omaha-hilo"
    ),
}

DEAL = """
    void deal(int players, const int *sizes, const uint64_t *hands, const double *weights,
              uint64_t board, uint64_t dead, int by_face, uint64_t tracked, int count,
              uint64_t *out)
"""
DEAL_WITH_GIVEN_TRACKING = """{
    struct matchup matchup = matchup_of(players, sizes, hands, weights, board, dead);
    struct dealer dealer = {0};
    struct tracking tracking = track_nothing(by_face);
    uint64_t random = 1;
    for (; tracked; tracked &= tracked - 1)
        track(&tracking, lowest_card(tracked));
    dealer_seat(&dealer, &matchup);
    use_tracking(&dealer, &tracking);
    uint32_t picks[MOST_PLAYERS][LANES];
    for (; count-- && dealer_deal(&dealer, 1, picks, &random); out += players)
        for (int turn = 0; turn < players; turn++)
            out[dealer.players[turn]] = dealer.ranges[turn].hands[picks[turn][0]];
    proposal_free(&dealer.proposal);
}"""


def assert_near(found, chances, trials):
    """A share of the pot varies no more than a coin with the same mean does."""
    chances = np.clip(chances, 0, 1)
    error = np.sqrt(chances * (1 - chances) / trials)
    assert np.all(np.abs(np.array(found) - chances) <= 4.5 * error + 1e-12), (found, chances)


@pytest.mark.parametrize("matchup", SMALL.values(), ids=SMALL)
def test_it_is_unbiased(matchup):
    trials = 400_000
    found, right = sample(matchup, trials, seed=1), brute_force(matchup)
    assert_near(found.equities, right.equities, trials)
    for field in ("wins", "ties"):
        chances = np.array(getattr(right, field)) / right.cases
        assert_near(np.array(getattr(found, field)) / trials, chances, trials)


def test_each_deal_is_as_likely_as_its_weights_say_whatever_is_tracked():
    write("deal.h", DEAL + ";")
    source = write("deal.c", f'#include "games/equity/planning.h"{DEAL}{DEAL_WITH_GIVEN_TRACKING}')
    ffi, library = load_c(source, flags=[f"-I{C_SRC}", "-O1"])
    matchup = matchup_of(
        ACES | hands("AsKs,AhKh,AdKd,QsJs:0.5,KsQh:0.3"),
        hands("AsKs,AhKh:0.2,AsQs,AhQh,AcJs:0.1,KsKh,KhKd:0.6,JsJh:0.1"),
        any_two("AsAhKsKdQsJh", 0.7) | hands("AdAc:0.1"),
        board="Kc2d3d",
    )
    weights = {
        tuple(sum(1 << card for card in hand) for hand in holes): weight
        for holes, weight, _ in deals(matchup.ranges, set(range(52)), 2)
    }
    draws = 200_000
    chances = np.array(list(weights.values())) / sum(weights.values())
    for by_face, tracked in product([False, True], ["", "As", "KsAh", "AsKhQsJs"]):
        out = ffi.new("uint64_t[]", 3 * draws)
        tracked_set = sum(1 << card for card in cards(tracked))
        library.deal(*native.c_arguments(matchup), by_face, tracked_set, draws, out)
        found = Counter(zip(*[iter(ffi.unpack(out, len(out)))] * 3, strict=True))
        assert found.keys() <= weights.keys()
        assert_near([found[deal] / draws for deal in weights], chances, draws)


@pytest.mark.parametrize(
    "name", ["given hands", "random hands", "two rivers", "ranges and a random hand", "omaha-hilo"]
)
def test_neighbouring_seeds_spread_no_more_than_independent_trials_and_as_the_margins_say(name):
    trials = 2000
    shares, weights = shares_and_weights(SMALL[name])
    mean = np.average(shares[:, 0], weights=weights)
    variance = np.average((shares[:, 0] - mean) ** 2, weights=weights)

    tallies = [sample(SMALL[name], trials, seed) for seed in range(500)]
    errors = np.array([tally.equities[0] - mean for tally in tallies])
    margins = np.array([tally.margins[0] for tally in tallies])
    assert np.mean(errors**2) < 1.2 * variance / trials
    assert 0.92 < np.mean(np.abs(errors) <= margins) < 0.98


WIDE = "22+,A2s+,KTs+,QTs+,JTs,ATo+,KQo"
TIGHT = "TT+,AQ+"
STREETS = {"before the flop": "", "flop": "Ks7h2h", "turn": "Ks7h2h9d", "river": "Ks7h2h9dJh"}
# One for each way to deal: no ranges, listed deals, drawn deals, and several boards on each deal.
DEALT = {
    "given": ("holdem", "JsTs", "random"),
    "listed": ("holdem", "AK:0.3,JJ", "QQ+,AJs"),
    "drawn": ("holdem", WIDE, WIDE, "JJ-88"),
    "overlapping": ("holdem", *[TIGHT] * 4, "QQ+,AK"),
    "omaha-hilo": ("omaha-hilo", "AsAh3s[2-5]", "KdQdJc[T,9]"),
}


@pytest.mark.parametrize("board", STREETS.values(), ids=STREETS)
@pytest.mark.parametrize("kind", [slow(kind) if kind == "omaha-hilo" else kind for kind in DEALT])
def test_the_margin_covers_the_exact_answer_95_times_in_100(kind, board):
    variant, *ranges = DEALT[kind]
    matchup = read_question(ranges, board, "", variant).matchup
    truth = count(matchup).equities
    tallies = [sample(matchup, 40_001, seed) for seed in range(400)]
    errors = np.abs(np.array([tally.equities for tally in tallies]) - truth)
    margins = np.array([tally.margins for tally in tallies])
    # Of 400, a true 95% falls outside these limits for about one player in 4,000.
    covered = (errors <= margins).mean(axis=0)
    assert covered.min() > 0.905
    # A margin allows for two more wins and losses, which only matters if it is tiny anyway.
    assert all((covered < 0.99) | (margins.mean(axis=0) < 1e-3))


@pytest.mark.slow
def test_a_seed_gives_one_result_on_any_number_of_workers(monkeypatch):
    monkeypatch.setattr(calculating, "_BRIEF_SECONDS", 0.002)
    first, *others = (
        equity(*DEALT["overlapping"][1:], trials=10**6, by="combo", settings=Settings(jobs=jobs))
        for jobs in (1, 2, 3)
    )
    assert others == [first, first]


@pytest.mark.slow
def test_wide_omaha_ranges_that_are_dealt_from_the_deck_are_unbiased():
    """The plain calculator draws every hand from its range. The last two here are not drawn so."""
    wide = "AA", "KK", "[2-9][2-9]:xx", "*!A!K", "random:0.6,[T-A][T-A][T-A]"
    matchup = read_question(wide, "Ts7h2d", "", "omaha").matchup
    found, right = sample(matchup, 400_000, 1), plain.plugin.equity_sample(matchup, 20_000, 1)
    assert_near(right.equities, found.equities, 19_000)
    nine = read_question(["*!AA"] * 9, "", "", "omaha").matchup
    assert_near(sample(nine, 20_000, 1).equities, [1 / 9] * 9, 20_000 / 3)


def test_a_full_deck_gives_the_known_equity():
    assert_near(sample(matchup_of(ACES, "random"), 10**6, 0).equities[0], 0.8520371330, 10**6)


@pytest.mark.parametrize(
    "hands_of_each",
    [
        None,
        dict.fromkeys(BROADWAY, 1e-60),
        dict.fromkeys(combinations(range(52), 2), 1e-6) | ACES | KINGS | any_two("QsQhQdQc"),
    ],
    ids=["random", "twenty cards", "tiny weights"],
)
def test_no_seat_of_nine_is_favoured(hands_of_each):
    tally = sample(Matchup((hands_of_each,) * 9), 20_000, seed=2)
    assert_near(tally.equities, [1 / 9] * 9, 20_000)


@pytest.mark.parametrize("name", ["random hands", "tiny weights", "omaha-hilo"])
@pytest.mark.parametrize("trials", [1, 7, 64, 513, 4097])
def test_it_runs_exactly_so_many_trials(name, trials):
    tally = sample(SMALL[name], trials, seed=10**30)
    assert tally.cases == trials
    assert sum(tally.equities) == pytest.approx(1)
    assert min(tally.margins) > 0


@pytest.mark.parametrize(
    "matchup",
    [
        matchup_of("AsAh", "AsKs"),
        matchup_of("AsAh", "AsKs,AhKh"),
        matchup_of(*[ACES | KINGS] * 5),
        matchup_of("random", "random", board="2c3c4c", spare="5c6c7c8c9c"),
        matchup_of(*["random"] * 8, variant="omaha6"),
    ],
)
def test_an_impossible_matchup_is_refused(matchup):
    with pytest.raises(InputError, match="no deal is possible"):
        sample(matchup, 1000, seed=0)


@pytest.mark.slow
def test_it_gives_up_where_deals_are_too_rare():
    rng = np.random.default_rng(0)
    rows = [[rng.permutation(52)[:5].tolist() for _ in range(50)] for _ in range(9)]
    ranges = tuple({tuple(sorted(hand)): 1 for hand in row} for row in rows)
    with pytest.raises(InputError, match="overlap too much"):
        sample(Matchup(ranges, variant="omaha5"), 10**6, seed=0)


def test_threads_do_not_disturb_each_other():
    def run(name):
        return sample(SMALL[name], 50_000, seed=3)

    names = ["random hands", "tiny weights", "omaha"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, names)) == list(map(run, names))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are for x86")
@pytest.mark.parametrize("flags", [slow("-mno-avx512f"), "-march=x86-64"])
def test_narrower_vectors_give_the_same_tally(flags, monkeypatch):
    matchups = [each for each in SMALL.values() if each.variant in ("holdem", "omaha-hilo")]
    matchups.append(Matchup((BROADWAY | any_two("AsKsQsJs", 0.3),) * 6))
    widest = [sample(each, 5001, seed=4) for each in matchups]

    monkeypatch.setenv("CFLAGS", f"{os.environ.get('CFLAGS', '')} {flags}")
    monkeypatch.setattr(native, "library", cache(native.library.__wrapped__))
    assert [sample(each, 5001, seed=4) for each in matchups] == widest
