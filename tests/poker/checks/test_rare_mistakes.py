"""Plausible mistakes that random hands miss. The default check must catch every one."""

import zlib
from functools import partial
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

import testbed
from planted import Planted, PlantedComparator, right
from support import slow
from testbed.poker import Rank
from testbed.poker.checks import shards
from testbed.poker.checks.competing_hands import every_two_categories
from testbed.poker.checks.quick import QuickCheck
from testbed.poker.checks.random_hands import Budget
from testbed.poker.evaluators.adapter import rows_of
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import card_sets, face_combinations
from testbed.poker.rules.ranking import ACE, FIVE
from testbed.poker.rules.variants import variant_named

STRAIGHT, FLUSH, FULL_HOUSE = Rank.STRAIGHT, Rank.FLUSH, Rank.FULL_HOUSE
QUADS, STRAIGHT_FLUSH = Rank.FOUR_OF_A_KIND, Rank.STRAIGHT_FLUSH


def faces(cards):
    return cards % 13


def most_alike(numbers):
    """For each row, how often its commonest number occurs."""
    columns = np.ascontiguousarray(numbers.T)
    return np.max([(columns == each).sum(axis=0, dtype=np.uint8) for each in columns], axis=0)


def most_of_a_face(cards):
    return most_alike(faces(cards))


def most_of_a_suit(cards):
    return most_alike(cards // 13)


def rank(variant, classes):
    return variant.oracle.rank_of_class[classes]


def of_each_choice(variant, hands):
    """The class of every five cards that may play: a row for each choice, a column for a hand."""
    choices = variant.play.choices(range(variant.cards))
    return np.array([variant.oracle.classes_when_playing(hands[:, five]) for five in choices])


def wrong_where(applies, instead):
    """The right values, but those of `instead` for the hands to which the mistake `applies`."""

    def values(variant, hands):
        values = right(variant, hands)
        if len(rows := np.flatnonzero(applies(variant, hands, values))):
            values[rows] = instead(variant, hands[rows])
        return values

    return values


def has_rank(wanted):
    return lambda variant, hands, values: rank(variant, values) == wanted


def looks_first_for(early, late):
    """It returns as soon as it finds the rank `early`, before it has looked for `late`."""

    def instead(variant, hands):
        classes = of_each_choice(variant, hands)
        found = (classes * (rank(variant, classes) == early)).max(axis=0)
        return np.where(found, found, classes.max(axis=0))

    return wrong_where(has_rank(late), instead)


def takes_the_lowest(wanted, by=lambda strength: strength.faces[0]):
    """Its loop over the faces runs upwards, and stops at the first hand of this rank."""

    def instead(variant, hands):
        classes = of_each_choice(variant, hands).astype(np.int64)
        place = np.array([by(each) if each.faces else 0 for each in variant.play.strengths])
        score = (classes - 10_000 * place[classes]) - 10**9 * (rank(variant, classes) != wanted)
        return np.take_along_axis(classes, score.argmax(axis=0)[None], axis=0)[0]

    return wrong_where(has_rank(wanted), instead)


def overlooks(ranks, applies):
    """In some hands, it takes a shortcut that rules out these ranks."""

    def instead(variant, hands):
        classes = of_each_choice(variant, hands)
        return (classes * ~np.isin(rank(variant, classes), ranks)).max(axis=0)

    return wrong_where(lambda v, h, values: np.isin(rank(v, values), ranks) & applies(h), instead)


def gives_up(applies):
    """In some hands, it falls off the end of a table or of a chain of conditions."""
    return wrong_where(lambda variant, hands, _: applies(hands), lambda variant, hands: 0)


def plays_the_board(wanted):
    """It thinks that nothing can improve on a board of this rank."""

    def of_board(variant, hands):
        return variant.oracle.classes_when_playing(hands[:, :5])

    return wrong_where(lambda v, hands, _: rank(v, of_board(v, hands)) == wanted, of_board)


def holds(hands, face):
    return (faces(hands) == face).any(axis=1)


FLUSHES = [FLUSH, STRAIGHT_FLUSH]
# Each is the variant, and a function that makes the evaluator.
OF_THE_RULES = {
    **{
        f"{name}: four of a kind before a straight flush": (
            name,
            looks_first_for(QUADS, STRAIGHT_FLUSH),
        )
        for name in ("omaha", "omaha5", "omaha6")
    },
    "the lower of two fours": ("omaha", takes_the_lowest(QUADS)),
    "the lower of two fours, of six": ("omaha6", takes_the_lowest(QUADS)),
    "a full house before a straight flush": ("omaha", looks_first_for(FULL_HOUSE, STRAIGHT_FLUSH)),
    "a flush before four of a kind": ("omaha", looks_first_for(FLUSH, QUADS)),
    "a straight before four of a kind": ("omaha", looks_first_for(STRAIGHT, QUADS)),
    "the lower of two straight flushes": ("omaha", takes_the_lowest(STRAIGHT_FLUSH)),
    "a suited wheel before a higher straight flush": (
        "omaha5",
        takes_the_lowest(STRAIGHT_FLUSH, by=lambda strength: strength.faces[0] != FIVE),
    ),
    "no straight flush on a board with trips": (
        "omaha",
        overlooks([STRAIGHT_FLUSH], lambda h: most_of_a_face(h[:, :5]) == 3),
    ),
    "no straight flush with trips in the hole": (
        "omaha",
        overlooks([STRAIGHT_FLUSH], lambda h: most_of_a_face(h[:, 5:]) == 3),
    ),
    "no flush with four of a kind in the hole": (
        "omaha5",
        overlooks(FLUSHES, lambda h: most_of_a_face(h[:, 5:]) == 4),
    ),
    "no flush in nine cards of a suit": (
        "omaha",
        overlooks(FLUSHES, lambda h: most_of_a_suit(h) > 8),
    ),
    "no flush in eleven cards of a suit": (
        "omaha6",
        overlooks(FLUSHES, lambda h: most_of_a_suit(h) > 10),
    ),
    "no flush in six hole cards of a suit": (
        "omaha6",
        overlooks(FLUSHES, lambda h: most_of_a_suit(h[:, 5:]) == 6),
    ),
    "fours on the board and in the hole": (
        "omaha",
        gives_up(lambda h: (most_of_a_face(h[:, :5]) == 4) & (most_of_a_face(h[:, 5:]) == 4)),
    ),
    "only three faces": (
        "omaha6",
        gives_up(lambda h: (np.diff(np.sort(faces(h))) > 0).sum(axis=1) < 3),
    ),
    "no low with trips on the board and in the hole": (
        "omaha-low",
        gives_up(lambda h: (most_of_a_face(h[:, :5]) == 3) & (most_of_a_face(h[:, 5:]) == 3)),
    ),
    "no low in eight cards of a suit": ("omaha-low", gives_up(lambda h: most_of_a_suit(h) > 7)),
    "a straight flush on the board always plays": ("holdem", plays_the_board(STRAIGHT_FLUSH)),
    "four of a kind on the board always plays": ("holdem", plays_the_board(QUADS)),
    "no straight flush beside trips": (
        "holdem",
        overlooks([STRAIGHT_FLUSH], lambda h: most_of_a_face(h) == 3),
    ),
    "a pocket pair hides a straight flush on the board": (
        "holdem",
        overlooks(
            [STRAIGHT_FLUSH],
            lambda h: (most_of_a_face(h[:, 5:]) == 2) & (most_of_a_suit(h[:, :5]) == 5),
        ),
    ),
    "a pair hides a straight flush in six cards": (
        "six",
        overlooks([STRAIGHT_FLUSH], lambda h: most_of_a_face(h) == 2),
    ),
    "short deck: seven of a suit with an ace": (
        "short-deck",
        overlooks([STRAIGHT_FLUSH], lambda h: (most_of_a_suit(h) == 7) & holds(h, ACE)),
    ),
    "short deck: trips before a straight flush": (
        "short-deck-trips",
        looks_first_for(Rank.THREE_OF_A_KIND, STRAIGHT_FLUSH),
    ),
    "razz: the higher of the only two faces": (
        "razz",
        takes_the_lowest(FULL_HOUSE, lambda s: -s.faces[0]),
    ),
    "deuce to seven: a suited wheel is a straight flush": (
        "deuce-seven",
        gives_up(
            lambda h: (most_of_a_suit(h) == 5) & (np.sort(faces(h))[:, 3] == FIVE) & holds(h, ACE)
        ),
    ),
    "badugi: four aces play nothing": (
        "badugi",
        gives_up(lambda h: (most_of_a_face(h) == 4) & holds(h, ACE)),
    ),
}


def cached(keys):
    """A right evaluator behind a cache. `keys(hands)` gives the key of each hand."""
    cache = {}

    def values(variant, hands):
        return np.array([*map(cache.setdefault, keys(hands), right(variant, hands).tolist())])

    return values


def remembers_the_last(keys):
    """The same, but the cache has room for one hand."""
    last_key = last_value = None

    def values(variant, hands):
        nonlocal last_key, last_value
        found = []
        for key, value in zip(keys(hands), right(variant, hands).tolist(), strict=True):
            if key != last_key:
                last_key, last_value = key, value
            found.append(last_value)
        return np.array(found)

    return values


def fills_up(slots):
    """A cache that, once full, reuses its slots without forgetting whose they were."""
    slot_of, stored = {}, [0] * slots

    def values(variant, hands):
        found = []
        for key, value in zip(as_sets(hands), right(variant, hands).tolist(), strict=True):
            if key not in slot_of:
                slot_of[key] = len(slot_of) % slots
                stored[slot_of[key]] = value
            found.append(stored[slot_of[key]])
        return np.array(found)

    return values


def as_sets(cards):
    return card_sets(cards).tolist()


def as_faces(cards):
    return (5 ** np.arange(13))[faces(cards)].sum(axis=1).tolist()


def board_and_hole(of_board, of_hole):
    return lambda hands: zip(of_board(hands[:, :5]), of_hole(hands[:, 5:]), strict=True)


# Each is the variant, and a function that makes the evaluator with an empty cache.
OF_A_CACHE = {
    "keyed on all nine cards": ("omaha", partial(cached, as_sets)),
    "keyed on four hole cards of five": (
        "omaha5",
        partial(cached, board_and_hole(as_sets, lambda holes: as_sets(holes[:, :4]))),
    ),
    "keyed on the hole cards' faces": ("omaha", partial(cached, board_and_hole(as_sets, as_faces))),
    "keyed on the board's faces": ("omaha", partial(cached, board_and_hole(as_faces, as_sets))),
    "of the last hand, keyed on its board": (
        "holdem",
        partial(remembers_the_last, lambda hands: as_sets(hands[:, :5])),
    ),
    "of the last hand, keyed on its faces": ("holdem", partial(remembers_the_last, as_faces)),
    "of the last hand, without the river": (
        "holdem",
        partial(remembers_the_last, lambda hands: rows_of(np.delete(hands, 4, axis=1))),
    ),
    "of the last hand, keyed on the sum of the hole cards": (
        "omaha-low",
        partial(remembers_the_last, board_and_hole(as_sets, lambda holes: holes.sum(1).tolist())),
    ),
}
# These go wrong only after many hands.
OF_A_LARGE_CACHE = {
    "keyed on a CRC": ("holdem", partial(cached, lambda h: map(zlib.crc32, rows_of(np.sort(h))))),
    "keyed on 32 bits of a hash": (
        "omaha",
        partial(cached, lambda h: [hash(k) % 2**32 for k in board_and_hole(as_sets, as_sets)(h)]),
    ),
    "that fills up": ("holdem", partial(fills_up, 2**18)),
}


def rightly(variant, first, second):
    return np.subtract(*np.split(right(variant, np.vstack([first, second])), 2))


def compares(applies, instead):
    """The right answers, but those of `instead` for the pairs to which the shortcut `applies`."""

    def compare(variant, first, second):
        answers = rightly(variant, first, second)
        if len(rows := np.flatnonzero(applies(variant, first, second))):
            answers[rows] = instead(first[rows]) - instead(second[rows])
        return answers

    return compare


def on_one_board(applies, instead):
    """For a condition on two players' hands. A real caller never gives them the same hole card."""

    def condition(variant, first, second):
        found = (first[:, :5] == second[:, :5]).all(axis=1)
        found &= (first[:, 5:, None] != second[:, None, 5:]).all(axis=(1, 2))
        if found.any():
            found[found] = applies(variant, first[found], second[found])
        return found

    return compares(condition, instead)


def a_tie(hands):
    return np.zeros(len(hands), dtype=int)


def by_the_highest_hole_card(hands):
    return faces(hands[:, 5:]).max(axis=1).astype(int)


def same_faces(variant, first, second, start=0):
    return (np.sort(faces(first[:, start:])) == np.sort(faces(second[:, start:]))).all(axis=1)


def both_have(wanted, tied=None):
    def applies(variant, first, second):
        one, other = right(variant, first), right(variant, second)
        found = (rank(variant, one) == wanted) & (rank(variant, other) == wanted)
        return found if tied is None else found & ((one == other) == tied)

    return applies


def board_is(wanted):
    return lambda v, first, _: rank(v, v.oracle.classes_when_playing(first[:, :5])) == wanted


def agree_on(count, wanted):
    """The two hands have this rank, and the same first `count` faces."""

    def applies(variant, first, second):
        table = np.array([(*each.faces, *[0] * 5)[:count] for each in variant.play.strengths])
        alike = (table[right(variant, first)] == table[right(variant, second)]).all(axis=1)
        return alike & both_have(wanted)(variant, first, second)

    return applies


OF_A_COMPARATOR = {
    "equal hole faces tie": ("holdem", on_one_board(partial(same_faces, start=5), a_tie)),
    "equal hole faces tie in Omaha": ("omaha", on_one_board(partial(same_faces, start=5), a_tie)),
    "a straight flush on the board is a tie": (
        "holdem",
        on_one_board(board_is(STRAIGHT_FLUSH), a_tie),
    ),
    "four of a kind on the board is a tie": ("holdem", on_one_board(board_is(QUADS), a_tie)),
    "the hole cards break a tie of fours": (
        "holdem",
        on_one_board(both_have(QUADS, tied=True), by_the_highest_hole_card),
    ),
    "the hole cards break a tie of straight flushes": (
        "short-deck",
        on_one_board(both_have(STRAIGHT_FLUSH, tied=True), by_the_highest_hole_card),
    ),
    "the higher hole card has the higher straight flush": (
        "holdem",
        on_one_board(both_have(STRAIGHT_FLUSH), by_the_highest_hole_card),
    ),
    "two straight flushes tie in Omaha": ("omaha", on_one_board(both_have(STRAIGHT_FLUSH), a_tie)),
    "the higher hole card has the higher four in Omaha": (
        "omaha",
        on_one_board(both_have(QUADS), by_the_highest_hole_card),
    ),
    "the last card of a flush is not compared": ("holdem", on_one_board(agree_on(4, FLUSH), a_tie)),
    "the hole cards break a tie of no low": (
        "omaha-low",
        on_one_board(both_have(Rank.INVALID), by_the_highest_hole_card),
    ),
    "equal faces tie in deuce to seven": ("deuce-seven", compares(same_faces, a_tie)),
    "equal faces tie in badugi": ("badugi", compares(same_faces, a_tie)),
    "the same nine cards tie": (
        "omaha",
        compares(lambda v, one, other: (np.sort(one) == np.sort(other)).all(axis=1), a_tie),
    ),
}


def random_hands(name, count=20_000):
    return deal(variant_named(name), np.random.default_rng(0), count)


def findings(adapter, **settings):
    return QuickCheck(adapter, testbed.Settings(**settings)).result().findings


@pytest.mark.parametrize("mistake", OF_THE_RULES)
def test_a_rare_mistake_about_the_rules(mistake):
    name, values = OF_THE_RULES[mistake]
    adapter, hands = Planted(name, values), random_hands(name)
    assert np.mean(adapter.values(hands) != right(adapter.variant, hands)) < 0.001
    assert findings(adapter, depth="quick")


@pytest.mark.parametrize("mistake", OF_A_CACHE)
def test_a_cache_that_confuses_similar_hands(mistake):
    name, make = OF_A_CACHE[mistake]
    adapter, hands = Planted(name, make()), random_hands(name, 2000)
    assert (adapter.values(hands) == right(adapter.variant, hands)).all()
    assert findings(Planted(name, make()), depth="quick")


@pytest.mark.parametrize("mistake", OF_A_LARGE_CACHE)
def test_a_cache_that_goes_wrong_after_many_hands(mistake, monkeypatch):
    monkeypatch.setattr(Budget, "SECONDS", 100)  # the first mistake ends the check
    monkeypatch.setattr(shards, "_WITHIN_SECONDS", 0)
    name, make = OF_A_LARGE_CACHE[mistake]
    result = QuickCheck(Planted(name, make()), testbed.Settings()).result()
    assert (result.verdict, result.cases < 1_000_000) == ("failed", True)


@pytest.mark.parametrize("mistake", OF_A_COMPARATOR)
def test_a_comparator_that_is_wrong_only_for_similar_hands(mistake):
    name, compare = OF_A_COMPARATOR[mistake]
    variant, (first, second) = variant_named(name), np.vsplit(random_hands(name), 2)
    true = rightly(variant, first, second)
    assert np.mean(compare(variant, first, second) != true) < 0.001
    assert findings(PlantedComparator(name, compare), depth="quick")


@pytest.mark.parametrize("name", ["holdem", "omaha", "omaha-low", "badugi"])
def test_a_right_comparator_passes(name):
    assert findings(PlantedComparator(name, rightly), depth="quick") == []


def categories_that_meet(variant, hands):
    """Each two categories that two choices in one hand have, without tying."""
    classes, category = of_each_choice(variant, hands), variant.oracle.category_of_class
    found = np.zeros((category.max() + 1,) * 2, dtype=bool)
    for choice in classes:
        worse, better = np.broadcast_arrays(choice, classes)
        found[category[worse[worse < better]], category[better[worse < better]]] = True
    return {*zip(*found.nonzero(), strict=True)}


def every_hand_that_differs_in_its_choices(variant):
    """Every combination of faces with no flush, and every flush with any faces beside it."""
    rows = []
    for suited in (0, *range(5, variant.cards + 1)):
        rest = (
            face_combinations(variant.faces, variant.cards - suited)
            if suited < variant.cards
            else [[]]
        )
        suits = np.arange(variant.cards - suited) % 4 + bool(suited)
        others = (rest + 13 * suits).astype(int).tolist()
        rows += [[*one, *other] for one in combinations(variant.faces, suited) for other in others]
    return np.array(rows, dtype=np.uint8)


@pytest.mark.parametrize(
    "name", ["six", "short-deck", "short-deck-trips", slow("holdem"), slow("razz")]
)
def test_the_chosen_hands_have_each_two_categories_that_can_meet(name):
    variant = variant_named(name)
    chosen = every_two_categories(variant, np.random.default_rng(1))
    possible = categories_that_meet(variant, every_hand_that_differs_in_its_choices(variant))
    assert categories_that_meet(variant, chosen) == possible


@pytest.mark.parametrize("name", ["omaha", "omaha5", slow("omaha6"), "omaha-low"])
def test_in_omaha_any_two_categories_can_meet_and_do(name):
    variant = variant_named(name)
    chosen = every_two_categories(variant, np.random.default_rng(1))
    categories = np.unique(variant.oracle.category_of_class, return_counts=True)
    classes_in = dict(zip(*categories, strict=True))
    if name != "omaha-low":
        del classes_in[0]  # every hand qualifies
    pairs = combinations_with_replacement(classes_in, 2)
    possible = {(one, other) for one, other in pairs if one != other or classes_in[one] > 1}
    assert categories_that_meet(variant, chosen) == possible
