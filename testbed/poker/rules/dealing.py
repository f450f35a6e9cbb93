"""Dealing hands: at random, to tables of players, and in order."""

import hashlib
from collections.abc import Sequence
from functools import cache
from math import comb

import numpy as np
from numpy.typing import DTypeLike, NDArray

from testbed.model.cards import face_of
from testbed.poker.rules import compiled
from testbed.poker.rules.hands import Hands, combinations_of
from testbed.poker.rules.lazy_numpy import Array
from testbed.poker.rules.variant import Variant

DECKS_AT_ONCE = 1 << 14  # they stay in cache
_FRACTION_BITS = 26  # so that a fraction times the size of the deck fits in 32 bits


def deal(variant: Variant, rng: np.random.Generator, count: int, size: int = 0) -> Hands:
    """`count` rows of distinct cards in random order. A row is a hand, or else `size` cards."""
    deck, size, parts = variant.deck, size or variant.cards, []
    for start in range(0, count, DECKS_AT_ONCE):
        rows = min(DECKS_AT_ONCE, count - start)
        picks = np.array([rng.integers(step, len(deck), rows) for step in range(size)], np.uint8)
        parts.append(_picked_cards(variant, picks))
    return np.concatenate(parts)


def deal_series(variant: Variant, seed: Sequence[int], count: int, size: int = 0) -> Hands:
    """As `deal`, but in C, and a row depends only on the seed and its number, not on `count`."""
    return _series(variant, seed, count, size or variant.cards, blank_columns=0)


def _series(
    variant: Variant, seed: Sequence[int], count: int, size: int, blank_columns: int
) -> Hands:
    digest = hashlib.shake_128(" ".join(map(str, seed)).encode()).digest(4 * (size + 1))
    keys, faces = np.frombuffer(digest, "<u4").astype(np.uint32), variant.faces
    rows = compiled.rows_to_fill(count, blank_columns + size)
    if compiled.library:
        compiled.call(
            "deal_series", keys, faces.start, len(faces), blank_columns, size, count, rows
        )
        return rows
    for start in range(0, count, DECKS_AT_ONCE):
        numbers = np.arange(start, min(start + DECKS_AT_ONCE, count), dtype=np.uint32)
        picks = np.empty((size, len(numbers)), dtype=np.uint8)
        for step in range(size):
            if step % 2 == 0:
                left = len(variant.deck) - step
                fraction = _fair_fractions(numbers, keys[step : step + 2], left * (left - 1))
            fraction *= len(variant.deck) - step
            picks[step] = step + (fraction >> _FRACTION_BITS)
            fraction &= (1 << _FRACTION_BITS) - 1
        rows[start : start + DECKS_AT_ONCE, blank_columns:] = _picked_cards(variant, picks)
    return rows


def _fair_fractions(numbers: NDArray[np.uint32], keys: Array, outcomes: int) -> Array:
    """Fractions that give every outcome equally often. The surplus ones are drawn again."""
    fractions = _random_bits(numbers, *keys) >> 32 - _FRACTION_BITS
    surplus = fractions * outcomes % (1 << _FRACTION_BITS) < (1 << _FRACTION_BITS) % outcomes
    if surplus.any():
        fractions[surplus] = _fair_fractions(
            numbers[surplus], keys + np.array([0, 1], np.uint32), outcomes
        )
    return fractions


def _random_bits(numbers: NDArray[np.uint32], first_key: int, second_key: int) -> Array:
    """Chris Wellons's hash "triple32", with a key mixed in at two places."""
    x = numbers + first_key
    x = (x ^ x >> 17) * 0xED5AD4BB + second_key
    x = (x ^ x >> 11) * 0xAC4C1B51
    x = (x ^ x >> 15) * 0x31848BAB
    return x ^ x >> 14


def _picked_cards(variant: Variant, picks: Hands) -> Hands:
    """A column of picks is the start of a Fisher-Yates shuffle: step n swaps place n with its pick.

    Undoing the earlier swaps shows where a picked card began, and is quicker than moving it.
    """
    for step in reversed(range(len(picks) - 1)):
        np.putmask(picks[step + 1 :], picks[step + 1 :] == picks[step], step)
    return np.array(variant.deck, dtype=np.uint8).take(picks.T)


def reordered(hands: Hands, orders: Hands, run: int) -> Hands:
    """The same hands. The first `run` of them take their cards from the first order's places.

    The next run keeps its order, the one after that has the second, and so on.
    """
    if compiled.library:
        hands, orders = np.ascontiguousarray(hands), np.ascontiguousarray(orders)
        result = np.empty_like(hands)
        compiled.call("reordered", hands, *hands.shape, orders, run, result)
        return result
    result = hands.copy()
    for start, order in zip(range(0, len(hands), 2 * run), orders, strict=False):
        result[start : start + run] = hands[start : start + run, order]
    return result


def card_total(hands: Hands) -> int:
    """The sum of all the card numbers."""
    if not compiled.library:
        return int(hands.sum(dtype=np.int64))
    return int(compiled.call("card_total", np.ascontiguousarray(hands, np.uint8), hands.size))


def deal_opponents(variant: Variant, rng: np.random.Generator, count: int) -> Hands:
    """Two players' hands, in neighbouring rows, from each of `count` deals."""
    deals = deal(variant, rng, count, variant.cards + variant.hole_cards)
    both = [*range(variant.cards), *second_players_places(variant)]
    return deals[:, both].reshape(-1, variant.cards)


def second_players_places(variant: Variant) -> list[int]:
    """In a row of one player's hand and then a second player's hole cards."""
    return [*range(variant.board_size), *range(variant.cards, variant.cards + variant.hole_cards)]


# A table is a row of: the number of players, the board, and the hole cards of each seat.


def deal_table_series(variant: Variant, seed: Sequence[int], count: int) -> Hands:
    """As `deal_series`. Any number of players is as likely, from two to one for each seat."""
    size = variant.board_size + variant.hole_cards * variant.seats
    tables = _series(variant, seed, count, size, blank_columns=1)
    tables[:, 0] = np.random.default_rng(seed).integers(2, variant.seats + 1, count, np.uint8)
    return tables


def hands_of_tables(variant: Variant, tables: Hands) -> Hands:
    if compiled.library:
        count, seats = int(tables[:, 0].sum()), variant.seats
        hands = compiled.rows_to_fill(count + seats, variant.cards)
        shape = (len(tables), variant.board_size, variant.hole_cards, seats)
        compiled.call("hands_of_tables", compiled.with_spare_bytes(tables), *shape, hands)
        return hands[:count]
    table, seat = np.nonzero(np.arange(variant.seats) < tables[:, :1])
    boards, holes = np.hsplit(tables[:, 1:], [variant.board_size])
    by_seat = holes.reshape(-1, variant.seats, variant.hole_cards)
    return np.hstack([boards[table], by_seat[table, seat]])


def tables_of_hands(variant: Variant, hands: Hands) -> Hands:
    """The same hands in the same order. Neighbours with one board share a table until it is full.

    The empty seats hold the hole cards of the hands that follow.
    """
    count, board, hole = len(hands), variant.board_size, variant.hole_cards
    most = variant.seats
    if compiled.library:
        rows = compiled.rows_to_fill(count, 1 + board + most * hole)
        holes, firsts = compiled.rows_to_fill(count + most, hole), np.empty(count + 1, np.uint32)
        shape, hands = (count, board, hole, most), compiled.with_spare_bytes(hands)
        return rows[: compiled.call("tables_of_hands", hands, *shape, holes, firsts, rows)]
    cards = np.append(hands, np.zeros(8, dtype=np.uint8))
    boards = _items(cards, count, "<u8", variant.cards) & np.uint64(256**board - 1)
    starts = np.flatnonzero(np.append(True, boards[1:] != boards[:-1]))
    needed = (np.diff(starts, append=count) + most - 1) // most  # tables, for each run of a board
    firsts = np.repeat(starts - most * (needed.cumsum() - needed), needed)
    firsts += most * np.arange(len(firsts))  # the first hand of each table

    holes = np.zeros(count + most, dtype=f"V{hole}")
    holes[:count] = _items(cards[board:], count, holes.dtype, variant.cards)
    tables = np.empty(len(firsts), dtype=f"u1, V{board}, V{most * hole}")
    tables["f0"] = np.diff(firsts, append=count)
    tables["f1"] = _items(cards, count, f"V{board}", variant.cards)[firsts]
    tables["f2"] = _items(holes, count, f"V{most * hole}", hole)[firsts]
    return tables.view(np.uint8).reshape(len(firsts), -1)


def _items(memory: Array, count: int, dtype: DTypeLike, stride: int) -> Array:
    """An item every `stride` bytes. NumPy handles these far faster than short rows of bytes."""
    return np.ndarray(count, dtype, memory, strides=stride)


# A head is a hand's first cards, as rising places in `deck_by_face`. It stands for every hand that
# completes it with cards from later places.


def deck_by_face(variant: Variant) -> list[int]:
    """2c 2d 2h 2s 3c and so on: the usual order of enumeration, which large tables favour."""
    return sorted(variant.deck, key=face_of)


def hands_per_head(variant: Variant, heads: Hands) -> NDArray[np.int64]:
    missing, later_cards = variant.cards - heads.shape[1], range(len(variant.deck))[::-1]
    return np.array([comb(later, missing) for later in later_cards], np.int64)[heads[:, -1]]


def hands_of_heads(variant: Variant, heads: Hands) -> Hands:
    tails, counts = _tails(variant, variant.cards - heads.shape[1]), hands_per_head(variant, heads)
    cards = np.array(deck_by_face(variant), dtype=np.uint8).take(heads)
    if compiled.library:
        hands = compiled.rows_to_fill(int(counts.sum()), variant.cards)
        compiled.call("hands_of_heads", cards, *cards.shape, counts, tails, tails.shape[1], hands)
        return hands
    completions = np.concatenate([tails[:count] for count in counts])
    return np.hstack([np.repeat(cards, counts, axis=0), completions])


@cache
def _tails(variant: Variant, size: int) -> Hands:
    """Every way to complete a head. Those that use only the deck's last cards come first."""
    return compiled.with_spare_bytes(combinations_of(deck_by_face(variant)[::-1], size))


def every_head(variant: Variant, size: int) -> Hands:
    heads = combinations_of(range(len(variant.deck))[::-1], size)[::-1]
    return heads[hands_per_head(variant, heads) > 0]


def sample_heads(variant: Variant, rng: np.random.Generator, size: int, hands: int) -> Hands:
    """Random heads that have at least `hands` hands between them. Every head is equally likely."""
    heads = np.empty((0, size), dtype=np.uint8)
    while hands_per_head(variant, heads).sum() < hands:
        places = np.searchsorted(variant.deck, np.sort(deal(variant, rng, 1024, size)))
        heads = np.vstack([heads, places.astype(np.uint8)])
    heads = heads[hands_per_head(variant, heads) > 0]
    return heads[: np.searchsorted(hands_per_head(variant, heads).cumsum(), hands) + 1]
