"""The chosen hands of the quick check, in a variant where exactly two hole cards play."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model.cards import DECK, FACES, SUITS
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.hands import NEXT_SUIT, Hands, as_rows, face_combinations
from testbed.poker.rules.oracle import oracle_for
from testbed.poker.rules.oracle.omaha import OmahaOracle
from testbed.poker.rules.variant import Variant, board_size

_HOLES_AT_ONCE = 64
_HANDS_A_SPLIT, _HANDS_A_SMALL_DECK = 60, 150


def every_class(variant: Variant, rng: np.random.Generator) -> Hands:
    """A hand of each class that any deal has."""
    hands = np.vstack([_unsuited_classes(variant, rng), _flushes(variant, rng)]).astype(np.uint8)
    hands = rng.permutation(hands)
    return hands[np.unique(oracle_for(variant).classes(hands), return_index=True)[1]]


def every_board(variant: Variant, rng: np.random.Generator) -> Hands:
    """Each combination of the board's faces, in random suits and with random hole cards."""
    boards = _in_random_suits(face_combinations(variant, board_size(variant)), rng)
    return _filled(
        variant, rng, np.pad(boards, [(0, 0), (0, variant.hole_cards)], constant_values=-1)
    )


def traps(variant: Variant, rng: np.random.Generator) -> Hands:
    """Hands in which five good cards may not all play, or in which many choices come close."""
    return np.vstack([*_splits(variant, rng), *_from_small_decks(variant, rng)])


def _unsuited_classes(variant: Variant, rng: np.random.Generator) -> NDArray[Any]:
    """Every combination of hole faces meets every board, so no class that has a deal is missed."""
    oracle = oracle_for(variant)
    assert isinstance(oracle, OmahaOracle)
    boards = rng.permutation(face_combinations(variant, board_size(variant)))
    holes = rng.permutation(face_combinations(variant, variant.hole_cards))
    by_pair = oracle.unsuited_pairs[boards.shape[1]][oracle.face_numbers(boards)].T.copy()
    board_digits = _face_digits(boards)
    is_missing, found = np.ones(len(oracle.rank_of_class), dtype=np.bool_), []
    for some in np.split(holes, range(_HOLES_AT_ONCE, len(holes), _HOLES_AT_ONCE)):
        best = np.zeros((len(some), len(boards)), dtype=np.uint16)
        for first, second in combinations(some.T, 2):
            np.maximum(best, by_pair[first, second], out=best)
        hole, board = np.divmod(np.flatnonzero(is_missing.take(best)), len(boards))
        # Each face has a digit of four bits, whose top bit is set by a fifth card of that face.
        copies = _face_digits(some)[hole] + board_digits[board] + 0x3333333333333
        exists = copies & 0x8888888888888 == 0
        classes, firsts = np.unique(best[hole, board][exists], return_index=True)
        found.append(np.hstack([boards[board[exists][firsts]], some[hole[exists][firsts]]]))
        is_missing[classes] = False
    return _without_a_flush(np.vstack(found), board_size(variant), rng)


def _face_digits(faces: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((1 << 4 * faces).sum(axis=1))


def _without_a_flush(faces: NDArray[Any], board: int, rng: np.random.Generator) -> NDArray[Any]:
    """The sorted board's suits go round in turn, and each later copy of a face takes the next."""
    suits = np.tile(np.arange(faces.shape[1]), (len(faces), 1))
    for later, earlier in product(range(board, faces.shape[1]), range(faces.shape[1])):
        if earlier < later:
            is_copy = faces[:, later] == faces[:, earlier]
            suits[is_copy, later] = suits[is_copy, earlier] + 1
    turned = suits + rng.integers(len(SUITS), size=(len(faces), 1))
    return np.asarray(faces + NEXT_SUIT * (turned % len(SUITS)))


def _flushes(variant: Variant, rng: np.random.Generator) -> NDArray[Any]:
    """Every five faces in one suit. No other card is of that suit, and the board has no pair."""
    fives = rng.permuted(as_rows(combinations(variant.faces, 5), 5), axis=1)
    # The other cards repeat those faces in other suits. The board gets those of the hole cards.
    others = np.hstack([fives[:, ::-1] + NEXT_SUIT, fives + 2 * NEXT_SUIT])[:, : variant.hole_cards]
    hands = np.hstack([fives[:, :3], others[:, :2], fives[:, 3:], others[:, 2:]])
    suits = rng.integers(len(SUITS), size=(len(hands), 1))
    return np.asarray((hands + NEXT_SUIT * suits) % len(DECK))


def _splits(variant: Variant, rng: np.random.Generator) -> Iterator[Hands]:
    """Five cards of each category, with each number of them in the hole."""
    rules, board = rules_of(variant), board_size(variant)
    by_category: dict[tuple[str, bool], list[tuple[int, ...]]] = {}
    for faces, strength in rules.unsuited.items():
        by_category.setdefault((strength.category, False), []).append(faces)
    for faces, strength in rules.suited.items():
        if strength != rules.unsuited[faces]:
            by_category.setdefault((strength.category, True), []).append(faces)
    for ((_, suited), every), in_hole in product(
        by_category.items(), range(min(5, variant.hole_cards) + 1)
    ):
        drawn = rng.choice(every, _HANDS_A_SPLIT)
        one_suit = NEXT_SUIT * rng.integers(len(SUITS), size=(len(drawn), 1))
        fives = drawn + one_suit if suited else _in_random_suits(drawn, rng)
        hands = np.full((len(fives), variant.cards), -1)
        hands[:, board + in_hole - 5 : board + in_hole] = rng.permuted(fives, axis=1)
        yield _filled(variant, rng, hands)


def _from_small_decks(variant: Variant, rng: np.random.Generator) -> Iterator[Hands]:
    """Dealt from two suits, or from a few neighbouring faces. The ace is next to the two."""
    deck = np.array(variant.deck, dtype=np.uint8)
    suits, faces = np.divmod(deck, len(FACES))
    small = [deck[np.isin(suits, two)] for two in combinations(range(len(SUITS)), 2)]
    for lowest in variant.faces:
        width = (4, 6, 8)[lowest % 3]
        small.append(deck[(faces.astype(int) - lowest) % len(variant.faces) < width])
    for cards in (each for each in small if len(each) >= variant.cards):
        yield rng.permuted(np.tile(cards, (_HANDS_A_SMALL_DECK, 1)), axis=1)[:, : variant.cards]


def _in_random_suits(faces: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
    """Each row of faces is sorted. A face's second copy takes the suit after its first."""
    suits = rng.integers(len(SUITS), size=faces.shape)
    for column in range(1, faces.shape[1]):
        is_copy = faces[:, column] == faces[:, column - 1]
        suits[is_copy, column] = (suits[is_copy, column - 1] + 1) % len(SUITS)
    return np.asarray(faces + NEXT_SUIT * suits)


def _filled(variant: Variant, rng: np.random.Generator, hands: NDArray[Any]) -> Hands:
    """Each -1 becomes a random card that its hand does not have yet."""
    decks = rng.permuted(np.tile(variant.deck, (len(hands), 1)), axis=1)
    is_held = (decks[:, :, None] == hands[:, None, :]).any(axis=2)
    others = np.take_along_axis(decks, np.argsort(is_held, axis=1, kind="stable"), axis=1)
    return np.where(hands < 0, others[:, : variant.cards], hands).astype(np.uint8)
