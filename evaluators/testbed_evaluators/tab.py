"""TAB: one addition a card and one look-up a hand, which is as fast as pure Python gets.

A hand is a single integer, the sum of its cards, with three fields:

    bits  0..31   how many cards of each face, as digits in base 5
    bits 32..47   how many cards of each suit, in four bits each
    bits 50..101  the cards themselves

A dictionary gives the value for each way to hold the faces (49,205 for seven cards), and a list the
value of each flush. In badugi every suit matters, so there the first field names the four cards.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

import testbed
from testbed_evaluators.tab_rules import BADUGI, HOLDEM, RANK_AT, RULES, badugi_hands, badugi_value

SUITS_AT, CARDS_AT = 32, 50
FACE_FIELD = (1 << SUITS_AT) - 1
# A suit counter that starts at 3 sets its top bit at the fifth card.
SUITS_START = 0x3333 << SUITS_AT
FLUSH_BITS = 0x8888 << SUITS_AT

_FACE_KEYS = [5**face for face in range(13)]
# Modulo a prime, the sums of the first four powers of up to four numbers tell which they are
# (Newton's identities). Each sum has a byte.
_BADUGI_KEYS = [sum(pow(card + 1, n + 1, 53) << 8 * n for n in range(4)) for card in range(52)]

_rules = HOLDEM
_by_faces: dict[int, int] = {}
_by_flush: list[int] = []


def _share_of_start() -> int:
    """A hand starts at zero, so each card brings its share of SUITS_START, rounded up.

    Where flushes do not count, the counters start at 0 and never reach their top bits.
    """
    return 0 if _rules.ace_low else -(-SUITS_START // _rules.cards)


def _best_values(keys: Sequence[int], suited: bool) -> Iterator[dict[int, int]]:
    """For five cards, and then each number up to a whole hand, the value of each sum of `keys`."""
    faces, most_copies = range(_rules.lowest_face, 13), 1 if suited else 4
    fives = combinations(faces, 5) if suited else combinations_with_replacement(faces, 5)
    values = {
        sum(keys[face] for face in five): _rules.value(five, suited)
        for five in fives
        if five[0] != five[4]
    }
    yield values
    for _ in range(5, _rules.cards):
        # A hand is worth the best of those that have one card fewer.
        best_last = sorted(values.items(), key=lambda item: item[1])
        values = {
            total + key: value
            for total, value in best_last
            for key in keys[_rules.lowest_face :]
            if total // key % (most_copies + 1) < most_copies
        }
        yield values


def _fill_for_best_five() -> None:
    *_, whole_hands = _best_values(_FACE_KEYS, suited=False)
    rounding = _share_of_start() * _rules.cards & FACE_FIELD
    _by_faces.update({total + rounding: value for total, value in whole_hands.items()})
    # Five of a suit leave too few cards for a full house or four of a kind.
    _by_flush[:] = [0] * (1 << 13)
    for flushes in _best_values([1 << face for face in range(13)], suited=True):
        for mask, value in flushes.items():
            _by_flush[mask] = value


def _fill_for_badugi() -> None:
    for cards, value in badugi_hands():
        _by_faces[sum(_BADUGI_KEYS[card] for card in cards)] = value
    # Any other cards are worth the best of those that have one card fewer.
    for count in (2, 3, 4):
        for keys in combinations(_BADUGI_KEYS, count):
            if (total := sum(keys)) not in _by_faces:
                _by_faces[total] = max([_by_faces[total - key] for key in keys])


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "Adds up card keys, and looks the sum up in a table"
    return testbed.EvaluatorInfo(
        "TAB", hand_size=1, summary=summary, revision="1", variants=tuple(RULES)
    )


@testbed.hookimpl
def pet_init(variant: str = "holdem") -> int:
    global _rules
    _rules = RULES[variant]
    _by_faces.clear()
    if _rules is BADUGI:
        _fill_for_badugi()
    else:
        _fill_for_best_five()
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    key: int = _BADUGI_KEYS[card] if _rules is BADUGI else _FACE_KEYS[card % 13]
    return key + (1 << SUITS_AT + 4 * (card // 13)) + _share_of_start() + (1 << CARDS_AT + card)


@testbed.hookimpl
def pet_addcard(hand: list[int], card: int) -> None:
    hand[0] += card


@testbed.hookimpl
def pet_evaluate(hand: list[int]) -> int:
    total = hand[0]
    if total & FLUSH_BITS:
        suit = (total & FLUSH_BITS).bit_length() - SUITS_AT - 4 >> 2
        return _by_flush[total >> CARDS_AT + 13 * suit & 0x1FFF]
    return _by_faces[total & FACE_FIELD]


@testbed.hookimpl
def pet_rank(value: int) -> int:
    return abs(value) >> RANK_AT & 15


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return _rules.swaps.get(rank, rank)


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Sequence[int]]:
    held, rank = hand[0] >> CARDS_AT, pet_ranktran(pet_rank(value))
    if not rank:  # no low
        return rank, ()
    if _rules is BADUGI:
        four = [card for card in range(52) if held >> card & 1]
        choices = (cards for count in (4, 3, 2, 1) for cards in combinations(four, count))
        return rank, next(cards for cards in choices if badugi_value(cards) == value)
    flushes = (hand[0] & FLUSH_BITS) >> SUITS_AT
    suits = [flushes.bit_length() // 4 - 1] if flushes else range(4)
    five = []
    for face in _rules.faces_in(value):
        five.append(next(13 * suit + face for suit in suits if held >> 13 * suit + face & 1))
        held ^= 1 << five[-1]
    return rank, five


@testbed.hookimpl
def pet_cleanup() -> None:
    global _rules
    _rules = HOLDEM
    _by_faces.clear()
    _by_flush.clear()
