"""OMT: Omaha from tables, in pure Python.

An Omaha hand is the best of its pairs of hole cards. So each board has a row, with the best that
each pair of faces makes on it, and a hand is the largest of a few values in that row. If the board
has three of a suit, the same is done again for the cards of that suit.

The board and the hole cards are each summed to one integer, with three fields:

    bits  0..31   how many cards of each face, as digits in base 5
    bits 32..47   how many cards of each suit, in four bits each
    bits 48..99   the cards themselves
"""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement

import testbed
from testbed.poker import Rank
from testbed_evaluators.omt import rules, tables

HOLE_CARDS = {"omaha": 4, "omaha5": 5, "omaha6": 6, "omaha-low": 4, "omaha5-low": 5}

SUITS_AT, CARDS_AT = 32, 48
FACE_FIELD = (1 << SUITS_AT) - 1
# Each card adds 1 to every suit's counter, and 1 more to its own. So a board's counter reaches 8,
# its top bit, with three of the suit.
EVERY_SUIT, FLUSH_BITS = 0x1111, 0x8888 << SUITS_AT

_unsuited_values: dict[rules.Faces, int] = {}
_suited_values: dict[rules.Faces, int] = {}
# These two are by the first field, and the next two by the mask of one suit's faces.
_rows: dict[int, tables.Row] = {}
_pickers: dict[int, tables.Picker] = {}
_suited_rows: dict[int, tables.Row] = {}
_suited_pickers: dict[int, tables.Picker] = {}


def _counts(faces: rules.Faces) -> int:
    return sum(5**face for face in faces)


def _mask(faces: rules.Faces) -> int:
    return sum(1 << face for face in faces)


def _fill_unsuited(hole_cards: int) -> None:
    """Five of a face, which no hand has, would take another hand's key."""
    for board, row in tables.rows(_unsuited_values, combinations_with_replacement).items():
        if len(board) == 5 and board[0] != board[4]:
            _rows[_counts(board)] = row
    for hole, picker in tables.pickers([hole_cards], combinations_with_replacement).items():
        if hole.count(hole[2]) < 5:
            _pickers[_counts(hole)] = picker


def _fill_suited(hole_cards: int) -> None:
    for board, row in tables.rows(_suited_values, combinations).items():
        _suited_rows[_mask(board)] = row
    for hole, picker in tables.pickers(range(2, hole_cards + 1), combinations).items():
        _suited_pickers[_mask(hole)] = picker


def _value_of_five(five: Sequence[int]) -> int:
    faces = tuple(sorted([card % 13 for card in five]))
    if faces in _suited_values and len({card // 13 for card in five}) == 1:
        return _suited_values[faces]
    return _unsuited_values.get(faces, 0)


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "Looks up each pair of hole cards in a row for the board"
    return testbed.EvaluatorInfo(
        "OMT", hand_size=0, summary=summary, revision="1", variants=tuple(HOLE_CARDS)
    )


@testbed.hookimpl
def pet_init(variant: str = "omaha") -> int:
    if variant.endswith("-low"):
        _unsuited_values.update(rules.low_values())
    else:
        _unsuited_values.update(rules.unsuited_values())
        _suited_values.update(rules.suited_values())
        _fill_suited(HOLE_CARDS[variant])
    _fill_unsuited(HOLE_CARDS[variant])
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    counters = EVERY_SUIT + (1 << 4 * (card // 13))
    return _counts((card % 13,)) | counters << SUITS_AT | 1 << CARDS_AT + card


@testbed.hookimpl
def pet_addcard(hand: list[int], card: int) -> None:
    hand.append(card)


@testbed.hookimpl
def pet_evaluate(hand: list[int]) -> int:
    board, hole = hand[0] + hand[1] + hand[2] + hand[3] + hand[4], sum(hand[6:], hand[5])
    values = _pickers[hole & FACE_FIELD](_rows[board & FACE_FIELD])
    if flush := board & FLUSH_BITS:
        suit_at = CARDS_AT + 13 * (flush.bit_length() - SUITS_AT - 4 >> 2)
        if picker := _suited_pickers.get(hole >> suit_at & 0x1FFF):
            values += picker(_suited_rows[board >> suit_at & 0x1FFF])
    return max(values)


@testbed.hookimpl
def pet_rank(value: int) -> int:
    return value >> rules.RANK_AT


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return rank


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Sequence[int]]:
    if value == 0:  # no low
        return Rank.INVALID, ()
    cards = [card.bit_length() - 1 - CARDS_AT for card in hand]
    board, hole = cards[:5], cards[5:]
    fives = (three + two for three in combinations(board, 3) for two in combinations(hole, 2))
    return pet_rank(value), next(five for five in fives if _value_of_five(five) == value)


@testbed.hookimpl
def pet_cleanup() -> None:
    for table in (_unsuited_values, _suited_values, _rows, _pickers, _suited_rows, _suited_pickers):
        table.clear()
