"""TAB: one addition a card and one look-up a hand, which is as fast as pure Python gets.

A hand is a single integer, the sum of its cards, with three fields:

    bits  0..30   how many cards of each face, as digits in base 5
    bits 32..47   how many cards of each suit, in four bits each
    bits 50..101  the cards themselves

A dictionary gives the value for each of the 49,205 ways to hold seven faces, and a list the value
of each flush. A value is the rank and then five faces, as hexadecimal digits.
"""

from collections.abc import Sequence

import testbed
from testbed.poker import Rank

SUITS_AT, CARDS_AT = 32, 50
FACE_FIELD = (1 << SUITS_AT) - 1
# A suit counter that starts at 3 sets its top bit at the fifth card. A hand starts at zero, so each
# of its seven cards brings a seventh of 0x3333: 7 * 0x5075 = 0x23333. The 2 needs two spare bits.
SUIT_BIAS = 0x5075
FLUSH_BITS = 0x8888 << SUITS_AT

_RUNS = [[top, top - 1, top - 2, top - 3, (top - 4) % 13] for top in range(12, 2, -1)]
_STRAIGHTS = [(sum(1 << face for face in run), run) for run in _RUNS]

_by_faces: dict[int, int] = {}
_by_flush: list[int] = []


def _value(rank: Rank, faces: Sequence[int]) -> int:
    a, b, c, d, e = faces
    return rank << 20 | a << 16 | b << 12 | c << 8 | d << 4 | e


def _best_run(mask: int) -> list[int] | None:
    return next((run for needed, run in _STRAIGHTS if mask & needed == needed), None)


def _flush_value(mask: int) -> int:
    if run := _best_run(mask):
        return _value(Rank.STRAIGHT_FLUSH, run)
    faces = [face for face in range(12, -1, -1) if mask >> face & 1]
    return _value(Rank.FLUSH, faces[:5]) if len(faces) >= 5 else 0


def _unsuited_value(groups: list[tuple[int, int]], run: list[int] | None) -> int:
    """`groups` has (copies, face), highest face first."""
    (most, first), (next_most, second) = sorted(groups, reverse=True)[:2]
    if most == 4:
        rank, made = Rank.FOUR_OF_A_KIND, [first] * 4
    elif most == 3 and next_most >= 2:
        rank, made = Rank.FULL_HOUSE, [first] * 3 + [second] * 2
    elif run:
        rank, made = Rank.STRAIGHT, run
    elif most == 3:
        rank, made = Rank.THREE_OF_A_KIND, [first] * 3
    elif next_most == 2:
        rank, made = Rank.TWO_PAIR, [first, first, second, second]
    elif most == 2:
        rank, made = Rank.PAIR, [first, first]
    else:
        rank, made = Rank.HIGH_CARD, []
    return _value(rank, (made + [face for _, face in groups if face not in made])[:5])


def _fill(
    groups: list[tuple[int, int]], key: int, mask: int, left: int, runs: list[list[int] | None]
) -> None:
    """Tabulate every way to add `left` cards, of faces below those in `groups`."""
    if left == 0:
        _by_faces[key] = _unsuited_value(groups, runs[mask])
        return
    for face in range(groups[-1][1] if groups else 13):
        for copies in range(1, min(4, left) + 1):
            more = [*groups, (copies, face)]
            _fill(more, key + copies * 5**face, mask | 1 << face, left - copies, runs)


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "Adds up card keys, and looks the sum up in a table"
    return testbed.EvaluatorInfo("TAB", hand_size=1, summary=summary, revision="1")


@testbed.hookimpl
def pet_init() -> int:
    _by_flush[:] = map(_flush_value, range(1 << 13))
    _fill([], 0, 0, 7, [_best_run(mask) for mask in range(1 << 13)])
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    counters = SUIT_BIAS + (1 << 4 * (card // 13))
    return int(5 ** (card % 13)) | counters << SUITS_AT | 1 << CARDS_AT + card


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
    return value >> 20


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return rank


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Sequence[int]]:
    held, rank = hand[0] >> CARDS_AT, pet_rank(value)
    suits = [suit for suit in range(4) if (held >> 13 * suit & 0x1FFF).bit_count() >= 5] or range(4)
    five = []
    for shift in (16, 12, 8, 4, 0):
        candidates = (13 * suit + (value >> shift & 15) for suit in suits)
        five.append(next(card for card in candidates if held >> card & 1))
        held ^= 1 << five[-1]
    return rank, five


@testbed.hookimpl
def pet_cleanup() -> None:
    _by_faces.clear()
    _by_flush.clear()
