"""The base for ways to play in which a fixed number of hole cards must play, as in Omaha.

A hand is a board of five and then the hole cards, and it matters which cards are which.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, permutations, product

from testbed.model.cards import SUITS, Card, face_of, format_cards, suit_of
from testbed.poker.rules import compiled
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.hands import NEXT_SUIT, Classes, Hands, combinations_of, suit_patterns
from testbed.poker.rules.lazy_numpy import Array, np
from testbed.poker.rules.oracle import BLOCK, Oracle
from testbed.poker.rules.play import IllegalChoices, Misreading, Play
from testbed.util.run_cache import once_per_run

FULL_BOARD = 5
_MOST_HOLE_CARDS = 6
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")

#: The new suit for each of the four, as in swapping hearts and spades. It changes no hand's class.
Renaming = tuple[int, ...]


class BoardOracle(Oracle):
    """Of boards that differ only in the names of their suits, `every_hand` deals just one."""

    shards_are_boards = True

    @property
    def shards(self) -> int:
        return len(boards_up_to_renaming(self._rules.deck))

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: Array | None = None
    ) -> Iterator[tuple[Hands, Array]]:
        deck = self._rules.deck
        for board in boards_up_to_renaming(deck)[shard::shards]:
            rest = np.setdiff1d(deck, board).astype(np.uint8)
            classes_of = self._oracle_for_board(board, rest)
            for start in range(0, self._hole_places.shape[1], BLOCK):
                places = self._hole_places[:, start : start + BLOCK]
                hands = np.empty((places.shape[1], self._rules.cards), dtype=np.uint8)
                for column, cards in enumerate([*board, *rest.take(places)]):
                    hands[:, column] = cards
                classes = classes_of(hands, places)
                yield hands, classes if by_class is None else compiled.take(by_class, classes)

    def _oracle_for_board(self, board: Hands, rest: Hands) -> Callable[[Hands, Hands], Classes]:
        """A function of hands on this board, and of the places of their hole cards in `rest`."""
        return lambda hands, places: self.classes(hands)

    def renamed_blocks(self, block: Hands, shard: int, up_to_suits: bool) -> Iterator[Hands]:
        renamings = renamings_of(block[0, :FULL_BOARD].tolist())
        return renamed(block, [renamings[shard % len(renamings)]] if up_to_suits else renamings)

    @cached_property
    def _hole_places(self) -> Hands:
        """A column for each way to take the hole cards from those that the board leaves."""
        rest = range(len(self._rules.deck) - FULL_BOARD)
        return np.ascontiguousarray(combinations_of(rest, self._rules.hole_cards).T)


class FixedHoleCards(Play):
    """A subclass must set `needed` and define `chosen_hands`."""

    #: How many hole cards play. The rest of the five come from the board.
    needed: int

    board_is_apart = True
    order_in_words = "The order of {} within the board, or within the hole cards,"
    # A plain evaluator tries up to 150 sets of five for each hand, so it gets fewer random ones.
    # The board and the hole have many more shapes between them than one set of cards has.
    random_hand_count, lopsided_tries = 3000, 60_000

    def choices(self, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        return self._choices_with(self.needed, cards)

    def _choices_with(self, used: int, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        of_board = combinations(cards[: -self.hole_cards], MOST_PLAYING - used)
        of_hole = combinations(cards[-self.hole_cards :], used)
        return (board + hole for board, hole in product(of_board, of_hole))

    def problem(self) -> str:
        if self.board_size == FULL_BOARD and self.needed <= self.hole_cards <= _MOST_HOLE_CARDS:
            return ""
        hand = f"a board of {FULL_BOARD} and {self.needed} to {_MOST_HOLE_CARDS} hole cards"
        return f"to play {_hole_cards(self.needed)}, a hand must be {hand}"

    @cached_property
    def oracle(self) -> Oracle:
        return BoardOracle(self)

    @property
    def parts(self) -> list[range]:
        return [range(FULL_BOARD), range(FULL_BOARD, self.cards)]

    @property
    def hand_sizes(self) -> range:
        return range(MOST_PLAYING - self.needed + self.hole_cards, self.cards + 1)

    @property
    def tail_size(self) -> int:
        return self.hole_cards

    @property
    def game(self) -> str:
        """What a finding calls the game whose rule about hole cards was broken."""
        return self.name

    def written(self, cards: Sequence[Card]) -> str:
        board, hole = cards[: -self.hole_cards], cards[-self.hole_cards :]
        return f"{format_cards(hole)} on {format_cards(board)}"

    def illegal_choices(self) -> list[IllegalChoices]:
        swapped = " Does it mistake the hole cards for the board?"
        return [
            IllegalChoices(
                list(self._choices_with(used, range(self.cards))),
                _hole_cards(used),
                f"uses {_hole_cards(used)}, and {self.game} needs exactly {_NUMBERS[self.needed]}",
                swapped if used == MOST_PLAYING - self.needed else "",
            )
            for used in range(min(MOST_PLAYING, self.hole_cards) + 1)
            if used != self.needed
        ]

    def misreadings(self) -> Iterator[Misreading]:
        size = self.hole_cards
        yield Misreading(
            self,
            [*range(size, self.cards), *range(size)],
            f"takes a hand's first {size} cards as its hole cards, but the board comes first.",
            " A function may use --takes hole-board.",
        )
        for fewer in range(self.needed, size):
            shorter = replace(self, cards=FULL_BOARD + fewer, hole_cards=fewer)
            words = f"looks at only the first {_hole_cards(fewer)}, and {self.name} has {size}."
            yield Misreading(shorter, range(shorter.cards), words)


def _hole_cards(count: int) -> str:
    return f"{_NUMBERS[count]} hole card{'' if count == 1 else 's'}"


@cache
@once_per_run
def boards_up_to_renaming(deck: tuple[Card, ...]) -> Hands:
    """One of each set of boards that renamings turn into each other.

    It is the one whose suits' patterns never rise. Checkpoints count these boards in this order,
    so the order must never change.
    """
    boards = combinations_of(deck, FULL_BOARD)
    clubs, diamonds, hearts, spades = suit_patterns(boards)
    return boards.compress((clubs >= diamonds) & (diamonds >= hearts) & (hearts >= spades), axis=0)


def renamings_of(board: Sequence[Card]) -> list[Renaming]:
    """One renaming for each different board that this one can become."""
    by_result = {
        frozenset((renaming[suit_of(card)], face_of(card)) for card in board): renaming
        for renaming in permutations(range(len(SUITS)))
    }
    return list(by_result.values())


def renamed(hands: Hands, renamings: Sequence[Renaming]) -> Iterator[Hands]:
    """The hands under each renaming in turn. The array is reused from one to the next.

    Looking each card up would take longer than a fast evaluator does. So a renaming is packed into
    a byte, two bits for each suit, and a multiplication moves a card's two bits to the top.
    """
    suits = hands // NEXT_SUIT
    faces, shifts = hands - suits * NEXT_SUIT, np.uint8(64) >> suits + suits
    result = np.empty_like(hands)
    for renaming in renamings:
        np.multiply(shifts, sum(new << 2 * old for old, new in enumerate(renaming)), out=result)
        result //= 64
        result *= NEXT_SUIT
        result += faces
        yield result
