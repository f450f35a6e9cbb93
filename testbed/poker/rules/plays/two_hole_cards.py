"""Exactly two hole cards play, with three of a board of five, as in Omaha."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations, product

from testbed.model.cards import DECK, FACES, SUITS
from testbed.poker.rules.best_hand import Rules
from testbed.poker.rules.compiled import Lookup
from testbed.poker.rules.fixed_hole_cards import FULL_BOARD, BoardOracle, FixedHoleCards
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    PATTERN_COUNT,
    Classes,
    Hands,
    Indexes,
    as_rows,
    card_faces,
    face_combinations,
    suit_patterns,
)
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.poker.rules.play import Play

_FLOP = 3
_OTHER_SUIT = len(FACES)  # in place of the face of a card that cannot be part of the flush
_HOLES_AT_ONCE = 64
_HANDS_A_SPLIT, _HANDS_A_SMALL_DECK = 60, 150


class TwoHoleCards(FixedHoleCards):
    needed = 2

    @property
    def game(self) -> str:
        return "Omaha" if self.name.startswith("omaha") else self.name

    @cached_property
    def oracle(self) -> _Oracle:
        return _Oracle(self)

    def chosen_hands(self, rng: np.random.Generator) -> list[Array]:
        """A hand of each class; each combination of the board's faces; and two kinds of trap.

        In the traps, five good cards may not all play, or many choices come close.
        """
        hands = np.vstack([_unsuited_classes(self, rng), _flushes(self, rng)]).astype(np.uint8)
        hands = rng.permutation(hands)
        every_class = hands[np.unique(self.oracle.classes(hands), return_index=True)[1]]
        boards = _in_random_suits(face_combinations(self.faces, FULL_BOARD), rng)
        without_holes = np.pad(boards, [(0, 0), (0, self.hole_cards)], constant_values=-1)
        every_board = _filled(self, rng, without_holes)
        return [every_class, every_board, *_splits(self, rng), *_from_small_decks(self, rng)]


def _unsuited_classes(play: TwoHoleCards, rng: np.random.Generator) -> Array:
    """Every combination of hole faces meets every board, so no class that has a deal is missed."""
    oracle = play.oracle
    boards = rng.permutation(face_combinations(play.faces, FULL_BOARD))
    holes = rng.permutation(face_combinations(play.faces, play.hole_cards))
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
    return _without_a_flush(np.vstack(found), rng)


def _face_digits(faces: Array) -> Array:
    return np.asarray((1 << 4 * faces).sum(axis=1))


def _without_a_flush(faces: Array, rng: np.random.Generator) -> Array:
    """The sorted board's suits go round in turn, and each later copy of a face takes the next."""
    suits = np.tile(np.arange(faces.shape[1]), (len(faces), 1))
    for later, earlier in product(range(FULL_BOARD, faces.shape[1]), range(faces.shape[1])):
        if earlier < later:
            is_copy = faces[:, later] == faces[:, earlier]
            suits[is_copy, later] = suits[is_copy, earlier] + 1
    turned = suits + rng.integers(len(SUITS), size=(len(faces), 1))
    return np.asarray(faces + NEXT_SUIT * (turned % len(SUITS)))


def _flushes(play: Play, rng: np.random.Generator) -> Array:
    """Every five faces in one suit. No other card is of that suit, and the board has no pair."""
    fives = rng.permuted(as_rows(combinations(play.faces, 5), 5), axis=1)
    # The other cards repeat those faces in other suits. The board gets those of the hole cards.
    others = np.hstack([fives[:, ::-1] + NEXT_SUIT, fives + 2 * NEXT_SUIT])[:, : play.hole_cards]
    hands = np.hstack([fives[:, :3], others[:, :2], fives[:, 3:], others[:, 2:]])
    suits = rng.integers(len(SUITS), size=(len(hands), 1))
    return np.asarray((hands + NEXT_SUIT * suits) % len(DECK))


def _splits(play: Play, rng: np.random.Generator) -> Iterator[Hands]:
    """Five cards of each category, with each number of them in the hole."""
    by_category: dict[tuple[str, bool], list[tuple[int, ...]]] = {}
    for faces, strength in play.unsuited.items():
        by_category.setdefault((strength.category, False), []).append(faces)
    for faces, strength in play.flushes.items():
        by_category.setdefault((strength.category, True), []).append(faces)
    for ((_, suited), every), in_hole in product(
        by_category.items(), range(min(5, play.hole_cards) + 1)
    ):
        drawn = rng.choice(every, _HANDS_A_SPLIT)
        one_suit = NEXT_SUIT * rng.integers(len(SUITS), size=(len(drawn), 1))
        fives = drawn + one_suit if suited else _in_random_suits(drawn, rng)
        hands = np.full((len(fives), play.cards), -1)
        hands[:, FULL_BOARD + in_hole - 5 : FULL_BOARD + in_hole] = rng.permuted(fives, axis=1)
        yield _filled(play, rng, hands)


def _from_small_decks(play: Play, rng: np.random.Generator) -> Iterator[Hands]:
    """Dealt from two suits, or from a few neighbouring faces. The ace is next to the two."""
    deck = np.array(play.deck, dtype=np.uint8)
    suits, faces = np.divmod(deck, len(FACES))
    small = [deck[np.isin(suits, two)] for two in combinations(range(len(SUITS)), 2)]
    for lowest in play.faces:
        width = (4, 6, 8)[lowest % 3]
        small.append(deck[(faces.astype(int) - lowest) % len(play.faces) < width])
    for cards in (each for each in small if len(each) >= play.cards):
        yield rng.permuted(np.tile(cards, (_HANDS_A_SMALL_DECK, 1)), axis=1)[:, : play.cards]


def _in_random_suits(faces: Array, rng: np.random.Generator) -> Array:
    """Each row of faces is sorted. A face's second copy takes the suit after its first."""
    suits = rng.integers(len(SUITS), size=faces.shape)
    for column in range(1, faces.shape[1]):
        is_copy = faces[:, column] == faces[:, column - 1]
        suits[is_copy, column] = (suits[is_copy, column - 1] + 1) % len(SUITS)
    return np.asarray(faces + NEXT_SUIT * suits)


def _filled(play: Play, rng: np.random.Generator, hands: Array) -> Hands:
    """Each -1 becomes a random card that its hand does not have yet."""
    decks = rng.permuted(np.tile(play.deck, (len(hands), 1)), axis=1)
    is_held = (decks[:, :, None] == hands[:, None, :]).any(axis=2)
    others = np.take_along_axis(decks, np.argsort(is_held, axis=1, kind="stable"), axis=1)
    return np.where(hands < 0, others[:, : play.cards], hands).astype(np.uint8)


class _Oracle(BoardOracle):
    """A hand is worth the best of its pairs of hole cards, so two lookup tables cover every hand.

    Without a flush, a pair's class depends only on its faces and the board's. A flush needs three
    of the board, so only one suit can make one, and then only the faces in that suit matter.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        #: `unsuited_pairs[size][number of the board's faces, first face, second face]`.
        self.unsuited_pairs = {_FLOP: self._unsuited_flops()}
        for size in range(_FLOP, FULL_BOARD):
            self.unsuited_pairs[size + 1] = self._with_a_spare_face(self.unsuited_pairs[size], size)
        #: `[the board's pattern in the pair's suit, first face, second face]`.
        self._suited_pairs = self._with_spare_suited_cards(self._suited_flops())

    def _block_classes(self, hands: Hands) -> Classes:
        return self._classes(*np.hsplit(hands, [-self._rules.hole_cards]))

    def _lookup_in_c(self, size: int) -> Lookup | None:
        if size < self._rules.cards or self._rules.hole_cards < 4:
            return None
        squares = (self.unsuited_pairs[FULL_BOARD], self._suited_pairs)
        pairs = (each[:, *np.tril_indices(each.shape[1])] for each in squares)
        return Lookup("two_hole_cards", [*self._with_face, *pairs])

    def _oracle_for_board(self, board: Hands, rest: Hands) -> Callable[[Hands, Hands], Classes]:
        pairs = np.stack(np.meshgrid(rest, rest), axis=-1).reshape(-1, 2)
        by_pair = self._classes(np.tile(board, (len(pairs), 1)), pairs)

        def classes(hands: Hands, places: Hands) -> Classes:
            best = np.zeros(len(hands), dtype=np.uint16)
            for first, second in combinations(places, 2):
                np.maximum(best, by_pair.take(first * np.uint16(len(rest)) + second), out=best)
            return best

        return classes

    def _classes(self, boards: Hands, holes: Hands) -> Classes:
        faces = card_faces(np.ascontiguousarray(holes.T)).astype(np.intp)
        unsuited = self.unsuited_pairs[boards.shape[1]]
        best = _best_pair(unsuited, self.face_numbers(boards), faces)
        for suit, pattern in enumerate(suit_patterns(boards)):
            rows = np.flatnonzero(np.bitwise_count(pattern) >= _FLOP)
            suited = np.where(holes[rows].T // len(FACES) == suit, faces[:, rows], _OTHER_SUIT)
            flush = _best_pair(self._suited_pairs, pattern[rows], suited)
            best[rows] = np.maximum(best[rows], flush)
        return best

    def _unsuited_flops(self) -> Classes:
        with_one = self._with_face[_FLOP]
        with_two = self._with_face[_FLOP + 1][with_one]
        exists = (with_one[..., None] >= 0) & (with_two >= 0)
        return np.where(exists, self._unsuited_class[5][with_two], 0).astype(np.uint16)

    def _suited_flops(self) -> Classes:
        bit = np.append(1 << np.arange(len(FACES)), 0)  # the last is for _OTHER_SUIT
        flops = np.flatnonzero(np.bitwise_count(np.arange(PATTERN_COUNT)) == _FLOP)
        table = np.zeros((PATTERN_COUNT, len(bit), len(bit)), dtype=np.uint16)
        table[flops] = self._suited_class[flops[:, None, None] | bit[:, None] | bit]
        return table


def _best_pair(table: Classes, boards: Indexes, faces: Indexes) -> Classes:
    """The best `table[board, one face, another]` of each hand, whose faces are a column."""
    best, width = np.zeros(len(boards), dtype=np.uint16), table.shape[-1]
    for place, first in enumerate(faces):
        start = (boards * width + first) * width
        for second in faces[:place]:
            np.maximum(best, table.take(start + second), out=best)
    return best
