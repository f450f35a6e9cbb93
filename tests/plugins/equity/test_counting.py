import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise, product
from math import comb, factorial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from testbed.model.cards import parse_cards
from testbed.poker import evaluate
from testbed_equity.calculators.tuned.counting import count, seconds
from testbed_equity.rules import Matchup, Tally

FACES = "23456789TJQKA"
VARIANTS = ["holdem", "short-deck", "short-deck-trips"]
WIDE = (
    "22 33 44 55 66 77 88 99 TT JJ QQ KK AA A2s A3s A4s A5s A6s A7s A8s A9s AT AJ AQ AK "
    "KTs KJs KQ QTs QJs JTs"
)


def hands_named(name):
    """The hands of `AsKs`, `AK`, `AKs`, `AKo` or `AA`."""
    if len(name) == 4:
        return [parse_cards(name)]
    first, second = (range(FACES.index(face), 52, 13) for face in name[:2])
    suited = {"s": [True], "o": [False], "": [True, False]}[name[2:]]
    return [(a, b) for a, b in product(first, second) if a != b and (a // 13 == b // 13) in suited]


def matchup_of(*ranges, board="", dead="", variant="holdem"):
    board, dead = (parse_cards(cards) if cards else () for cards in (board, dead))

    def read(text):
        hands = [tuple(sorted(hand)) for name in text.split() for hand in hands_named(name)]
        return {hand: 1.0 for hand in hands if not {*hand} & {*board, *dead}}

    return Matchup(
        tuple(None if text == "random" else read(text) for text in ranges), board, dead, variant
    )


def deck_of(variant):
    return [card for card in range(52) if variant == "holdem" or card % 13 >= FACES.index("6")]


def deals(ranges, dealt=frozenset()):
    if not ranges:
        yield (), 1
        return
    for hand, weight in ranges[0].items():
        if dealt.isdisjoint(hand):
            for hands, rest in deals(ranges[1:], dealt | {*hand}):
                yield (hand, *hands), weight * rest


def brute_force(matchup):
    live = sorted({*deck_of(matchup.variant)} - {*matchup.board, *matchup.dead})
    ranges = [each or dict.fromkeys(combinations(live, 2), 1) for each in matchup.ranges]
    rows, weights = [], []
    for hands, weight in deals(ranges):
        undealt = [card for card in live if not any(card in hand for hand in hands)]
        for coming in combinations(undealt, 5 - len(matchup.board)):
            rows += [(*hand, *matchup.board, *coming) for hand in hands]
            weights.append(weight)
    if not weights:
        nothing = [0] * len(ranges)
        return Tally(nothing, 0, nothing, nothing)
    classes = evaluate(rows, variant=matchup.variant).reshape(-1, len(ranges))
    best = classes == classes.max(axis=1, keepdims=True)
    winners = best.sum(axis=1, keepdims=True)
    weights = np.array(weights, dtype=float)
    wins, ties = weights @ (best & (winners == 1)), weights @ (best & (winners > 1))
    return Tally(weights @ (best / winners) / weights.sum(), weights.sum(), wins, ties)


def assert_agrees(tally, expected):
    for field in ("cases", "wins", "ties"):
        tolerance = 1e-12 * expected.cases
        assert getattr(tally, field) == pytest.approx(getattr(expected, field), abs=tolerance)
    assert tally.equities == pytest.approx(expected.equities, abs=1e-12)


def small_matchup(rng, variant, players, board_size):
    """Most cards are dead. Often the rest have few faces or few suits, for ties and flushes."""
    face_order, suit_order = rng.sample(range(13), 13), rng.sample(range(4), 4)
    preference = rng.choice(
        [
            lambda card: rng.random(),
            lambda card: face_order[card % 13],
            lambda card: (card + 1) % 13,
            lambda card: suit_order[card // 13] + 2 * rng.random(),
        ]
    )
    spare = rng.randint(0, 3 if board_size == 0 else 6)
    deck = sorted(deck_of(variant), key=preference)
    live, dead = deck[: 2 * players + 5 + spare], deck[2 * players + 5 + spare :]
    rng.shuffle(live)
    board, live = live[:board_size], live[board_size:]
    weights = rng.choice([[1.0], [1.0, 0.5, 0.3]])
    hands = list(combinations(sorted(live), 2))
    # Each player's range has a hand that is set aside for them, so there is always a deal.
    set_aside = [tuple(sorted(live[2 * player : 2 * player + 2])) for player in range(players)]
    ranges, room = [], 400 if board_size == 0 else 3000
    while set_aside:
        alike = min(rng.choice([1, 1, 2, 3]), len(set_aside))
        own = [set_aside.pop() for _ in range(alike)]
        most = min(int(room ** (1 / alike)), len(hands))
        if most == len(hands) and rng.random() < 0.3:
            each = None
        else:
            others = rng.sample(hands, rng.randint(0, max(0, min(most - alike, 40 // players))))
            each = {hand: rng.choice(weights) for hand in own + others}
        ranges += [each] * alike
        room /= len(each or hands) ** alike
    rng.shuffle(ranges)
    return Matchup(tuple(ranges), tuple(board), tuple(dead), variant)


@pytest.mark.parametrize(
    ("board", "ranges", "cases", "wins", "equity"),
    [
        ("", "AsAh, KsKh", 1_712_304, 1_410_336, 0.8263661126),
        ("", "AhKh, QsQd, 7c6c", 1_370_754, 517_365, 0.3779430883),
        ("", "AsAh, KsKh, QsQh, JsJh, TsTh, 9s9h", 658_008, 240_276, 0.3664504586),
        ("", "AK, QQ", 164_381_184, 71_886_264, 0.4394388350),
        ("", "AA, random", 12_585_434_400, 10_689_050_508, 0.8520371330),
        ("", f"{WIDE}, TT JJ QQ KK AA AQs AK", 15_194_985_696, 5_056_364_212, 0.3493270208),
        (
            "",
            "QQ KK AA AK, TT JJ QQ KK AA AQs AKs, 88 99 TT JJ QQ KK AA AJs AQs AKs KQs",
            56_453_132_736,
            21_461_430_792,
            0.4005701942,
        ),
        ("", "random, random", 2_781_381_002_400, 1_334_125_369_292, 0.5),
        ("Ks7h2h", f"{WIDE}, random", 202_265_910, 132_091_643, 0.6577046424),
        ("Ks7h2h", "random, random", 1_258_543_440, 614_729_000, 0.5),
        ("Ks7h2h9d", "random, random", 51_369_120, 25_138_172, 0.5),
    ],
)
def test_counts_agree_with_ompeval(board, ranges, cases, wins, equity):
    tally = count(matchup_of(*ranges.split(", "), board=board))
    assert (tally.cases, tally.wins[0], tally.margins) == (cases, wins, None)
    assert tally.equities[0] == pytest.approx(equity, abs=1e-10)
    assert {type(number) for number in (tally.cases, *tally.wins, *tally.ties)} == {int}


@pytest.mark.parametrize(
    ("board", "first", "second", "wins", "ties", "losses"),
    [
        ("", "AcAs", "KhKd", 1_388_072, 6_538, 317_694),
        ("", "AdAh", "AcAs", 37_210, 1_637_884, 37_210),
        ("6sJc5h", "AdKd", "AcAs", 19, 0, 971),
        ("", "QhQs", "TT JJ QQ KK AA", 20_500_392, 1_817_526, 20_489_682),
        ("", "KcQc", "6c5c AQo AKo", 10_025_141, 365_138, 22_143_497),
        ("Kc7d2h", "AA 72o", "KK", 1_572, 0, 37_038),
    ],
)
def test_matchups_from_other_calculators_bug_reports(board, first, second, wins, ties, losses):
    tally = count(matchup_of(first, second, board=board))
    assert (tally.wins, tally.ties) == ([wins, losses], [ties, ties])


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(2, 9), st.sampled_from([0, 3, 4, 5]))
def test_small_matchups_agree_with_brute_force(variant, seed, players, board_size):
    matchup = small_matchup(random.Random(f"{variant} {seed}"), variant, players, board_size)
    assert_agrees(count(matchup), brute_force(matchup))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("board", "ranges"),
    [
        pytest.param("AsKsQsJsTs", ["77", "86s", "AKo"], id="a royal flush plays"),
        pytest.param("KhJh9h7h6h", ["T8", "AQ", "88"], id="a flush of the board"),
        pytest.param("KhJh9h7h", ["T8s", "AQs", "66"], id="four of a suit"),
        pytest.param("9h8h6h", ["A7s 99", "KhQh TT"], id="three of a suit"),
        pytest.param("9h8d7c6s", ["AKs", "AKs", "AKs", "99"], id="three may tie"),
        pytest.param("AcAdAhAsKc", ["QJs"] * 4 + ["98s"] * 3 + ["7c6c", "7d6d"], id="nine tie"),
        pytest.param("9h9d7c6s", ["AK", "AK", "AhKh AdKd"], id="twins and fewer symmetries"),
    ],
)
def test_chosen_boards_agree_with_brute_force(variant, board, ranges):
    matchup = matchup_of(*ranges, board=board, variant=variant)
    assert_agrees(count(matchup), brute_force(matchup))


def test_suits_that_differ_only_in_a_weight_are_not_merged():
    suited = dict.fromkeys(map(parse_cards, ["QcKc", "QdKd", "QhKh"]), 1.0)
    live = parse_cards("QcKc QdKd QhKh 2c2d2h 7c7d7h 9c9d9h")
    dead = tuple({*range(52)} - {*live})
    matchup = Matchup(({**suited, parse_cards("QdKd"): 0.25}, {parse_cards("2c2d"): 1.0}), (), dead)
    assert_agrees(count(matchup), brute_force(matchup))


@pytest.mark.parametrize(
    "matchup",
    [
        matchup_of("AA", "AA", "AK"),
        matchup_of("AsAh", "AsKs", *["random"] * 7),
        Matchup((None, None), dead=tuple(range(44))),
        Matchup((None, None), dead=tuple(range(52))),
    ],
    ids=["five aces", "one ace twice", "no cards for the board", "no cards"],
)
def test_a_matchup_without_a_deal_has_no_cases(matchup):
    nothing = [0] * len(matchup.ranges)
    assert count(matchup) == Tally(nothing, 0, nothing, nothing)
    assert 0 < seconds(matchup) < 0.01


def test_shards_add_up_to_the_whole():
    names = ["AA", "AK", "KQ", "76"]
    others = [" ".join(names)] * 2
    whole = count(matchup_of(" ".join(names), *others, board="Ah7h6d"))
    shards = [count(matchup_of(name, *others, board="Ah7h6d")) for name in names]
    assert sum(shard.cases for shard in shards) == whole.cases
    assert np.sum([shard.wins for shard in shards], axis=0).tolist() == whole.wins
    assert np.sum([shard.ties for shard in shards], axis=0).tolist() == whole.ties


def test_counts_beyond_63_bits_are_exact():
    tally = count(matchup_of(*["AA KK QQ JJ TT 99 88 77 66"] * 9))
    # A face gives one pair in 6 ways, and two in 3. As many faces give two as give none.
    sets_of_hands = sum(comb(9, n) * comb(9 - n, n) * 3**n * 6 ** (9 - 2 * n) for n in range(5))
    assert tally.cases == factorial(9) * sets_of_hands * comb(34, 5) > 2**63
    # The order of the other eight players does not change the first one's result.
    assert tally.wins[0] % factorial(8) == tally.ties[0] % factorial(8) == 0
    assert tally.equities == pytest.approx([1 / 9] * 9, abs=1e-15)


def test_threads_get_the_same_answers():
    matchups = [
        matchup_of(name, "random", board=board, variant="short-deck")
        for name in ["AA", "KQ", "J9s", "76"]
        for board in ["", "Kh8h6c"]
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, matchups)) == [count(each) for each in matchups]


def test_the_estimate_is_repeatable_and_grows_with_the_work():
    matchups = [matchup_of("AsAh", "KsKh"), matchup_of("AA", "random")]
    matchups += [matchup_of(*["random"] * players) for players in range(2, 10)]
    estimates = [seconds(each) for each in matchups]
    assert estimates == [seconds(each) for each in matchups]
    assert all(2 * less < more for less, more in pairwise(estimates))
