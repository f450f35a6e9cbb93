"""Each variant's rules and oracle, against reference counts, pokerkit and public reports."""

import csv
from itertools import combinations, pairwise
from math import comb

import numpy as np
import pytest

from support import DATA, slow
from testbed import InputError, format_cards, parse_cards
from testbed.poker import Rank, Strength, Variant, evaluate, high_hand, judge
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.fixed_hole_cards import boards_up_to_renaming, renamed, renamings_of
from testbed.poker.rules.hands import card_sets, face_combinations
from testbed.poker.rules.ranking import deuce_to_seven_low
from testbed.poker.rules.variants import BUILT_IN, OMAHA, variant_named

NAMES = [variant.name for variant in BUILT_IN]
PUBLIC_HANDS = list(csv.DictReader((DATA / "variant-hands.csv").read_text().splitlines()))

# For each variant: its classes, those that a hand can reach, and all the hands that can be dealt.
# Only the classes that Omaha reaches have no outside source.
SIZES = {
    "holdem": (7462, 4824, 133_784_560),
    "six": (7462, 6075, 20_358_520),
    "five": (7462, 7462, 2_598_960),
    "omaha": (7462, 6025, 463_563_500_400),
    "omaha5": (7462, 5937, 3_986_646_103_440),
    "omaha6": (7462, 5161, 27_906_522_724_080),
    "omaha-low": (56, 56, 463_563_500_400),
    "omaha5-low": (56, 56, 3_986_646_103_440),
    "short-deck": (1404, 752, 8_347_680),
    "short-deck-trips": (1404, 762, 8_347_680),
    "razz": (6175, 5083, 133_784_560),
    "stud-low": (56, 56, 133_784_560),
    "deuce-seven": (7462, 7462, 2_598_960),
    "badugi": (1092, 1092, 270_725),
}
# The hands in each category, best first. They were computed outside this project.
COUNTS = {
    "five": [40, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540],
    "six": [1844, 14664, 165984, 205792, 361620, 732160, 2532816, 9730740, 6612900],
    "short-deck": [10560, 44640, 175560, 633024, 1169940, 607200, 3157056, 2316600, 233100],
    "short-deck-trips": [10560, 44640, 175560, 633024, 637560, 1139580, 3157056, 2316600, 233100],
    "razz": [  # five-high to king-high
        *(781824, 3151360, 7426560, 13171200, 19174400, 23675904, 24837120, 21457920, 13939200)
    ],
    "badugi": [17160, 154440, 96252, 2873],
}
OMAHA_COUNTS = [
    *(411_293_760, 2_225_270_496, 29_424_798_576, 31_216_782_384, 52_289_648_688),
    *(40_712_657_408, 170_775_844_104, 122_655_542_152, 13_851_662_832),
]
POKERKIT = {
    **dict.fromkeys(["holdem", "six", "five"], "StandardHighHand"),
    **dict.fromkeys(["omaha", "omaha5", "omaha6"], "OmahaHoldemHand"),
    **dict.fromkeys(["omaha-low", "omaha5-low"], "OmahaEightOrBetterLowHand"),
    "stud-low": "EightOrBetterLowHand",
    "short-deck": "ShortDeckHoldemHand",
    "razz": "RegularLowHand",
    "deuce-seven": "StandardLowHand",
    "badugi": "BadugiHand",
}


def best_first(variant, per_class):
    counts = np.bincount(variant.oracle.category_of_class, per_class)
    return counts.astype(np.int64)[::-1].tolist()


def hands_per_class(variant):
    size = len(variant.play.strengths)
    return sum(np.bincount(c, minlength=size) for _, c in variant.oracle.every_hand())


def deals_per_class(variant, flushes_count=True):
    """All of Omaha, counted by kinds of board and of hole cards, with the deals of each kind.

    Spades stand for the suit of which a board has three or more, if it has one.
    """
    holes = [
        (spades, others)
        for count in range(5)
        for spades in combinations(range(13), count)
        for others in (face_combinations(variant.faces, 4 - count).tolist() if count < 4 else [[]])
    ]
    # A hole card is a face, plus 13 if it is a spade. The oracle values each two such cards.
    codes = np.array([[*(13 + face for face in spades), *others] for spades, others in holes])
    pairs = [26 * first + second for first, second in combinations(codes.T, 2)]
    cards = np.array([[a + 26 * (a > 12), b + 13 + 13 * (b > 12)] for a, b in np.ndindex(26, 26)])
    pair_oracle = Variant("pairs", 7, variant.ranking, plays="two hole cards").oracle
    earlier_copies = np.tril(codes[:, :, None] == codes[:, None, :], -1).sum(axis=2)
    orders = (earlier_copies + 1).prod(axis=1)
    choices = np.ascontiguousarray((4 * codes + earlier_copies).T)

    boards = {}
    for board in boards_up_to_renaming(variant.deck).tolist():
        suits = [card // 13 for card in board]
        long_suit = max(range(4), key=suits.count)
        has_flush = flushes_count and suits.count(long_suit) >= 3
        kind = sorted(card % 13 + 13 * (has_flush and card // 13 == long_suit) for card in board)
        if not has_flush:  # then it does not matter which of its cards are spades
            kind = [face + 13 * (kind[:n].count(face) == 3) for n, face in enumerate(kind)]
        key = tuple(sorted(kind))
        boards[key] = boards.get(key, 0) + len(renamings_of(board))

    total = np.zeros(len(variant.play.strengths))
    for kind, count in boards.items():
        left = np.array([3] * 13 + [1] * 13) - np.bincount(kind, minlength=26)
        ways = (left[:, None] - np.arange(4.0)).clip(0).take(choices).prod(axis=0) / orders
        board = [code + 26 if code > 12 else code + 13 * (n % 3) for n, code in enumerate(kind)]
        by_pair = pair_oracle.classes(np.hstack([np.tile(board, (len(cards), 1)), cards]))
        best = np.max([by_pair.take(pair) for pair in pairs], axis=0)
        total += count * np.bincount(best, ways, minlength=len(total))
    return total


@pytest.mark.parametrize("name", NAMES)
def test_the_quick_check_has_a_real_hand_of_every_class_that_can_be_dealt(name):
    variant = variant_named(name)
    hands, classes = quick_hands(variant, 1)
    sizes = len(variant.play.strengths) - 1, len({*classes.tolist()} - {0}), variant.hand_count
    assert sizes == SIZES[name]
    assert (np.bitwise_count(card_sets(hands)) == variant.cards).all()
    assert np.isin(hands, variant.deck).all()


@pytest.mark.parametrize("name", COUNTS)
def test_the_hands_in_each_category(name):
    variant = variant_named(name)
    per_class = hands_per_class(variant)
    assert best_first(variant, per_class)[: len(COUNTS[name])] == COUNTS[name]
    assert (np.count_nonzero(per_class), per_class.sum()) == SIZES[name][1:]


def test_stud_low_has_the_counts_of_razz_up_to_the_eight():
    variant, lows = variant_named("stud-low"), COUNTS["razz"][:4]
    assert best_first(variant, hands_per_class(variant)) == [*lows, 133_784_560 - sum(lows)]


def test_deuce_seven_has_the_counts_of_five_but_for_the_wheels():
    variant = variant_named("deuce-seven")
    by_rank = np.bincount(variant.oracle.rank_of_class, hands_per_class(variant))[:0:-1]
    assert (by_rank - COUNTS["five"]).tolist() == [-4, 0, 0, 4, -1020, 0, 0, 0, 1020]


@pytest.mark.slow
def test_the_omaha_deals_in_each_category():
    per_class = deals_per_class(OMAHA)
    assert best_first(OMAHA, per_class) == [*OMAHA_COUNTS, 0]
    assert np.flatnonzero(per_class).tolist() == np.unique(quick_hands(OMAHA, 2)[1]).tolist()


@pytest.mark.slow
def test_the_omaha_deals_that_have_a_low():
    per_class = deals_per_class(variant_named("omaha-low"), flushes_count=False)
    assert (per_class[1:].sum(), per_class.sum()) == (161_374_983_168, OMAHA.hand_count)


def test_the_boards_of_the_exhaustive_check_are_every_board_once():
    variant = Variant("small", 9, high_hand, faces=range(8, 13), hole_cards=4, plays=OMAHA.plays)
    boards = [
        card_sets(each)[0]
        for board in boards_up_to_renaming(variant.deck)
        for each in renamed(board[None], renamings_of(board.tolist()))
    ]
    assert len(boards) == len(set(boards)) == comb(20, 5)
    assert OMAHA.oracle.shards == 134_459


@pytest.mark.parametrize("name", ["omaha", "omaha-low", slow("omaha5")])
def test_a_shard_of_omaha_is_every_hole_on_its_board(name):
    variant, seen = variant_named(name), []
    oracle = variant.oracle
    for hands, classes in oracle.every_hand(70_001, oracle.shards):
        assert (oracle.classes(hands) == classes).all()
        seen.append(card_sets(hands))
    held = np.unique(np.concatenate(seen))
    assert len(held) == comb(47, variant.hole_cards)
    assert (np.bitwise_count(held) == variant.cards).all()


@pytest.mark.parametrize("name", NAMES)
def test_the_oracle_says_what_the_rules_say_at_every_size(name):
    variant, rng = variant_named(name), np.random.default_rng(3)
    chosen = rng.choice(quick_hands(variant, 1)[0], 300)
    for size in variant.play.hand_sizes:
        hands = np.vstack([chosen[:, -size:], deal(variant, rng, 100, size)])
        by_the_rules = list(map(variant.play.class_of, hands.tolist()))
        assert variant.oracle.classes(hands).tolist() == by_the_rules
        assert evaluate(hands.astype(np.int64), variant=name).tolist() == by_the_rules


@pytest.mark.parametrize("name", POKERKIT)
def test_pokerkit_puts_seeded_hands_in_the_same_order(name):
    kind, variant = getattr(pytest.importorskip("pokerkit"), POKERKIT[name]), variant_named(name)
    count = 150 if name.startswith("omaha") else 600
    hands = np.random.default_rng(4).choice(quick_hands(variant, 1)[0], count)
    classes = evaluate(hands, variant=name)
    theirs = [
        kind.from_game_or_none(
            *(format_cards(part) for part in np.split(hand, [-variant.hole_cards])[::-1])
        )
        for hand in hands[np.argsort(classes)]
    ]
    classes.sort()
    assert [each is None for each in theirs] == (classes == 0).tolist()
    theirs, classes = list(filter(None, theirs)), classes[classes > 0]
    steps = [int(a < b) - int(b < a) for a, b in pairwise(theirs)]
    assert steps == np.sign(np.diff(classes)).tolist()


@pytest.mark.parametrize("row", PUBLIC_HANDS, ids=lambda row: row["variant"])
def test_hands_from_public_reports(row):
    hands = filter(None, (row["hand_a"], row["hand_b"]))
    a, *others = judge(*hands, variant=row["variant"], board=row["board"] or None)
    if row["best_of_a"]:
        category, _, cards = row["best_of_a"].partition(": ")
        assert (a.category, set(a.best)) == (category, set(parse_cards(cards)))
    for b in others:
        assert np.sign(a.hand_class - b.hand_class) == {"a": 1, "b": -1}[row["winner"]]


@pytest.mark.parametrize(
    ("name", "best_to_worst"),
    [
        ("short-deck", ["6c 7d 8h 9s Tc", "Ac 6d 7h 8s 9c", "Ac Ad Ah Ks Qc"]),
        ("short-deck-trips", ["6c 6d 6h 7s 8c", "Ac Kd Qh Js Tc", "Ac 6d 7h 8s 9c"]),
        ("razz", ["Ac 2c 3c 4c 5c", "Kc Qd Jh Ts 9c", "Ac Ad 2h 3s 4c", "2c 2d Ah 3s 4c"]),
        ("deuce-seven", ["7c 5d 4h 3s 2c", "Ac 2d 3h 4s 5c", "Ac Kd Qh Js 9c", "6c 5d 4h 3s 2c"]),
        ("badugi", ["Ac 2d 3h 4s", "7c 6d 5h 4s", "8c 3d 2h As", "Kc Qd Jh Ts", "Ac 2d 3h 3s"]),
        ("omaha-low", ["Ac 2c Kd Kh on 3c 4c 5c", "7c 6d Kd Kh on 3c 4c 5c"]),
    ],
)
def test_the_corners_of_the_rules(name, best_to_worst):
    classes = [each.hand_class for each in judge(*best_to_worst, variant=name)]
    assert classes == sorted(set(classes), reverse=True)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "My game"}, "a name is a small letter"),
        ({"name": "all"}, "a name is a small letter"),
        ({"cards": 8}, "5 to 7 cards"),
        ({"plays": "all"}, "plays must be one of"),
        ({"faces": [8, 9, 10, 11, 12]}, "faces must be a range"),
        ({"faces": range(9, 13)}, "at least five faces"),
        ({"hole_cards": 0}, "hole_cards must be from 1 to 7"),
        ({"plays": "two hole cards", "hole_cards": 4}, "a board of 5"),
        ({"plays": "different faces and suits"}, "must both be 4"),
        ({"ranking": deuce_to_seven_low}, "suited cards may be weaker"),
        ({"ranking": lambda faces, suited: Strength((1,), Rank(1 + suited), faces)}, "ranks"),
        ({"ranking": lambda faces, suited: 7}, "must return a Strength"),
        ({"ranking": lambda faces, suited: faces[9]}, "raised IndexError"),
    ],
)
def test_a_variant_that_cannot_be_played_is_refused(fields, message):
    fields = {"name": "mine", "cards": 7, "ranking": high_hand, **fields}
    with pytest.raises(InputError, match=message):
        judge("As Ks Qs Js Ts", variant=Variant(**fields))
