"""The true class of any hand, fast: a variant's rules, tabulated with NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from math import comb

from testbed.model.cards import DECK, FACES, SUITS
from testbed.poker.rules import compiled
from testbed.poker.rules.best_hand import MOST_PLAYING, Rules
from testbed.poker.rules.hands import (
    NEXT_SUIT,
    PATTERN_COUNT,
    Classes,
    Hands,
    Indexes,
    as_rows,
    card_faces,
    card_sets,
)
from testbed.poker.rules.lazy_numpy import Array, np

_HANDS_IN_CACHE = 1 << 14  # with so few rows, the arrays stay in the processor's cache
#: The most hands that `every_hand` yields at once.
BLOCK = 1 << 16


class Oracle:
    """This class tries every choice of a hand's cards. A subclass may know a quicker way.

    The combinations of faces of each size are numbered, and those numbers index the lookup tables.
    """

    #: Whether each shard of the exhaustive check is all the hands on one board.
    shards_are_boards = False

    def __init__(self, rules: Rules, most_faces: int = MOST_PLAYING) -> None:
        self._rules = rules
        self._lookups: dict[int, compiled.Lookup | None] = {}
        categories = [each.category for each in rules.strengths]
        #: The variant's categories, weakest first.
        self.categories = list(dict.fromkeys(categories))
        # These three are indexed by class.
        self.category_of_class = np.array([*map(self.categories.index, categories)])
        self.rank_of_class = np.array([int(each.rank) for each in rules.strengths])
        self.cards_played = np.array([len(each.faces) for each in rules.strengths])

        #: `_with_face[size][number, face]` is the number of that combination with one more card.
        self._with_face = [_combination_step(rules.faces, size)[0] for size in range(most_faces)]
        #: `_unsuited_class[size][number]`, for each number of cards that may play.
        self._unsuited_class: dict[int, Classes] = {}
        for size in {*map(len, rules.unsuited)}:
            some = {faces: each for faces, each in rules.unsuited.items() if len(faces) == size}
            self._unsuited_class[size] = table = self._blank_table(size)
            numbers = self.face_numbers(as_rows(some, size))  # a face is a card of the first suit
            table[numbers] = [rules.class_of_order[each.order] for each in some.values()]
        #: The class of five cards of one suit, by their pattern.
        self._suited_class = np.zeros(PATTERN_COUNT, dtype=np.uint16)
        patterns = (1 << as_rows(rules.suited, 5)).sum(axis=1)
        self._suited_class[patterns] = [
            rules.class_of_order[s.order] for s in rules.suited.values()
        ]

    def classes(self, hands: Hands) -> Classes:
        """The class of each row, which has any of the variant's `hand_sizes`."""
        if compiled.library:
            if (size := hands.shape[1]) not in self._lookups:
                self._lookups[size] = self._lookup_in_c(size)
            if lookup := self._lookups[size]:
                return lookup.classes(hands)
        return self._numpy_classes(hands)

    def hands_per_class(self, hands: Hands) -> Array:
        """How many of the hands are in each of the variant's classes."""
        classes = self.classes(hands)
        if not compiled.library:
            return np.bincount(classes, minlength=len(self.rank_of_class))
        counts = np.zeros(len(self.rank_of_class), dtype=np.int64)
        compiled.call("count_each", classes, len(classes), counts)
        return counts

    def _lookup_in_c(self, size: int) -> compiled.Lookup | None:
        """What does the work of `_numpy_classes` in C, if anything does for hands of that size."""
        return None

    def _numpy_classes(self, hands: Hands) -> Classes:
        blocks = np.split(hands, range(_HANDS_IN_CACHE, len(hands), _HANDS_IN_CACHE))
        return np.concatenate([self._block_classes(block) for block in blocks])

    def _block_classes(self, hands: Hands) -> Classes:
        choices = self._rules.choice_places(hands.shape[1])
        return np.asarray(np.max([self.classes_when_playing(hands[:, c]) for c in choices], axis=0))

    def classes_when_playing(self, playing: Hands) -> Classes:
        """The class that each row has if those are the cards that play."""
        classes = self._unsuited_class[playing.shape[1]].take(self.face_numbers(playing))
        if playing.shape[1] == MOST_PLAYING:
            suits = np.ascontiguousarray(playing.T) // NEXT_SUIT
            suited = np.flatnonzero((suits == suits[0]).all(axis=0))
            classes[suited] = self._suited_class[card_sets(card_faces(playing[suited]))]
        return classes

    def face_numbers(self, hands: Array) -> Indexes:
        """The number of each row's combination of faces."""
        numbers = np.zeros(len(hands), dtype=np.intp)
        for step, faces in zip(
            self._with_face, card_faces(np.ascontiguousarray(hands.T)), strict=False
        ):
            numbers *= len(FACES)
            numbers += faces
            numbers = step.take(numbers)
        return numbers

    @property
    def shards(self) -> int:
        """Of the exhaustive check. Checkpoints count shards, so their hands must never change.

        For seven cards, a shard has about 370,000 hands: a few ms in C, and at worst a minute.
        """
        return 360

    def every_hand(
        self, shard: int = 0, shards: int = 1, by_class: Array | None = None
    ) -> Iterator[tuple[Hands, Array]]:
        """One shard of all the hands, in blocks, with the class of each or its entry in `by_class`.

        The array of hands may be reused from one block to the next.
        """
        deck, size = np.array(self._rules.deck, dtype=np.uint8), self._rules.cards
        length, longer = divmod(comb(len(deck), size), shards)
        first, end = (n * length + min(n, longer) for n in (shard, shard + 1))
        for start in range(first, end, BLOCK):
            # These are rows of `combinations_of(deck, size)`, which may be too large to make.
            rows, columns = np.arange(start, min(start + BLOCK, end)), []
            for left in range(size, 0, -1):
                rows_before = np.array([comb(place, left) for place in range(len(deck))])
                places = rows_before.searchsorted(rows, side="right") - 1
                rows -= rows_before[places]
                columns.append(deck[places])
            classes = self.classes(hands := np.column_stack(columns))
            yield hands, classes if by_class is None else by_class[classes]

    def renamed_blocks(self, block: Hands, shard: int, up_to_suits: bool) -> Iterator[Hands]:
        """The hands that a block of `every_hand` stands for, if it leaves any out."""
        yield block

    @cached_property
    def faces_of_class(self) -> Array:
        """A row for each class: its faces in the order in which they decide, and -1 to fill."""
        faces = np.full((len(self.cards_played), MOST_PLAYING), -1, dtype=np.int8)
        is_played = np.arange(MOST_PLAYING) < self.cards_played[:, None]
        faces[is_played] = as_rows((each.faces for each in self._rules.strengths), 1)[:, 0]
        return faces

    def best_cards(self, hands: Hands, classes: Classes, blank: int) -> Hands:
        """What `Rules.best_cards` gives for each hand, filled up to five with `blank`.

        Each choice of cards is tried, but only on the hands where it has the faces of their class.
        """
        best = np.full((len(hands), MOST_PLAYING), blank, dtype=np.uint8)
        class_keys, sort_keys = self._best_card_tables
        keys, wanted = _face_keys().take(card_faces(hands.T)), class_keys.take(classes)
        for columns in self._rules.choice_places(hands.shape[1]):
            rows = np.flatnonzero(sum(keys[column] for column in columns) == wanted)
            playing = hands.take(rows, axis=0)[:, columns]
            is_best = self.classes_when_playing(playing) == classes[rows]
            rows, playing = rows[is_best], playing[is_best]
            order = sort_keys.take(classes[rows, None].astype(np.intp) * len(DECK) + playing)
            best[rows, : len(columns)] = np.sort(order) % len(DECK)
            wanted[rows] = 0
        # A package's ranking may let different faces tie, so that a hand lacks those of its class.
        for row in np.flatnonzero(wanted):
            cards = self._rules.best_cards(hands[row].tolist())
            best[row, : len(cards)] = cards
        return best

    @cached_property
    def _best_card_tables(self) -> tuple[Array, Array]:
        """The key of each class's faces; and for each class and card, a number to sort the card by.

        That number is the card, plus a whole deck for each card that decides before its face.
        """
        faces, deck = self.faces_of_class, np.array(DECK)
        class_keys = (_face_keys()[faces] * (faces >= 0)).sum(axis=1, dtype=np.int32)
        cards_before = (faces[:, None, :] == card_faces(deck)[:, None]).argmax(axis=2)
        return class_keys, (cards_before * len(DECK) + deck).astype(np.int16)

    def _blank_table(self, size: int, *more_axes: int) -> Classes:
        return np.zeros((self._with_face[size - 1].max() + 1, *more_axes), dtype=np.uint16)

    def _with_a_spare_face(self, table: Classes, size: int) -> Classes:
        """From a lookup table for `size` faces, that for one more: the best with one left out."""
        step, longer = self._with_face[size], self._blank_table(size + 1, *table.shape[1:])
        for numbers in step.T:
            shorter = np.flatnonzero(numbers >= 0)
            longer[numbers[shorter]] = np.maximum(longer[numbers[shorter]], table[shorter])
        return longer

    def _with_spare_suited_cards(self, table: Classes) -> Classes:
        """From a lookup table by pattern, the best that any part of each pattern has."""
        table = table.copy()
        for face in self._rules.faces:
            halves = table.reshape(PATTERN_COUNT >> face + 1, 2, -1)  # without the face, and with
            np.maximum(halves[:, 0], halves[:, 1], out=halves[:, 1])
        return table


def _face_keys() -> Array:
    """The sum of these over some cards counts each face in one digit, and so names their faces."""
    return (len(SUITS) + 1) ** np.arange(len(FACES), dtype=np.int32)


@cache
def _combination_step(faces: range, size: int) -> tuple[Indexes, Array]:
    """`_with_face[size]`, and the sorted keys of the combinations that it leads to.

    An entry is -1 where there is no such card to add. No real hand leads to one.
    """
    keys = _combination_step(faces, size - 1)[1] if size else np.zeros(1, dtype=np.int32)
    digits = _face_keys()[faces, None]
    is_possible = keys // digits % (len(SUITS) + 1) < len(SUITS)
    longer = np.sort((keys + digits)[is_possible])
    longer = longer[np.diff(longer, prepend=0) > 0]
    step = np.full((len(keys), len(FACES)), -1, dtype=np.intp)
    step[:, faces] = np.where(is_possible, longer.searchsorted(keys + digits), -1).T
    return step, longer
