"""Dealing hands with NumPy: at random, to tables of players, and in order."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import face_of
from testbed.poker.rules.hands import Hands, combinations_of
from testbed.poker.rules.variant import Variant

DECKS_AT_ONCE = 1 << 14  # they stay in cache


def deal(variant: Variant, rng: np.random.Generator, count: int, size: int = 0) -> Hands:
    """`count` rows of distinct cards in random order. A row is a hand, or else `size` cards."""
    deck, size, parts = np.array(variant.deck, dtype=np.uint8), size or variant.cards, []
    for start in range(0, count, DECKS_AT_ONCE):
        # The first steps of a Fisher-Yates shuffle: each swaps its own place with the one it picks.
        rows = min(DECKS_AT_ONCE, count - start)
        picks = np.array([rng.integers(step, len(deck), rows) for step in range(size)], np.uint8)
        # Undoing the earlier swaps shows where a picked card began, and is quicker than moving it.
        for step in reversed(range(size - 1)):
            np.putmask(picks[step + 1 :], picks[step + 1 :] == picks[step], step)
        parts.append(deck.take(picks.T))
    return np.concatenate(parts)


def deal_opponents(variant: Variant, rng: np.random.Generator, count: int) -> Hands:
    """Two players' hands, in neighbouring rows, from each of `count` deals."""
    deals = deal(variant, rng, count, variant.cards + variant.hole_cards)
    both = [*range(variant.cards), *second_players_places(variant)]
    return deals[:, both].reshape(-1, variant.cards)


def second_players_places(variant: Variant) -> list[int]:
    """In a row of one player's hand and then a second player's hole cards."""
    return [*range(variant.board_size), *range(variant.cards, variant.cards + variant.hole_cards)]


# A table is a row of: the number of players, the board, and the hole cards of each seat.


def deal_tables(variant: Variant, rng: np.random.Generator, count: int) -> Hands:
    """With from two players to as many as there are seats, equally often."""
    players = rng.permutation(2 + np.arange(count) % (variant.seats - 1))
    cards = deal(variant, rng, count, variant.board_size + variant.hole_cards * variant.seats)
    return np.insert(cards, 0, players, axis=1)


def hands_of_tables(variant: Variant, tables: Hands) -> Hands:
    table, seat = np.nonzero(np.arange(variant.seats) < tables[:, :1])
    boards, holes = np.hsplit(tables[:, 1:], [variant.board_size])
    by_seat = holes.reshape(-1, variant.seats, variant.hole_cards)
    return np.hstack([boards[table], by_seat[table, seat]])


# A head is a hand's first cards, as rising places in `deck_by_face`. It stands for every hand that
# completes it with cards from later places.


def deck_by_face(variant: Variant) -> list[int]:
    """2c 2d 2h 2s 3c and so on: the usual order of enumeration, which large tables favour."""
    return sorted(variant.deck, key=face_of)


def hands_per_head(variant: Variant, heads: Hands) -> NDArray[np.int64]:
    missing, later_cards = variant.cards - heads.shape[1], range(len(variant.deck))[::-1]
    return np.array([comb(later, missing) for later in later_cards])[heads[:, -1]]


def hands_of_heads(variant: Variant, heads: Hands) -> Hands:
    tails = combinations_of(range(len(variant.deck))[::-1], variant.cards - heads.shape[1])
    counts = hands_per_head(variant, heads)
    completions = np.concatenate([tails[:count] for count in counts])
    places = np.hstack([np.repeat(heads, counts, axis=0), completions])
    return np.array(deck_by_face(variant), dtype=np.uint8)[places]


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
