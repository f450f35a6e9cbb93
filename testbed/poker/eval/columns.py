"""What each column of a CSV file holds. The keys of a JSON object are read as titles too."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from testbed.model.cards import count_cards, parse_cards, spells_cards, words_of
from testbed.poker.library.given_hands import Hand, HandReader, Table
from testbed.util.errors import InputError
from testbed.util.text import listing

# These match a title in small letters, without its spaces and signs.
_OF_CARDS = re.compile(  # cards, hole2, handb, hero, p1card2, flopcards; but also name1
    r"(?=.)(?P<seat>(?:hand|player|seat|name|p(?=\d))(?P<number>\d+|[a-i])|hero|villain\d*"
    r"|opponent\d*)?(?:(?<=.)name|(?:poker|seven|player)?(?:(?P<board>board|community|flop|turn"
    r"|river)|(?P<hole>hole|pocket)|(?P<card>card|c(?=\d))|hand)(?:card)?s?\d*)?"
)
_OF_A_TABLE = re.compile(r"(table|deal|game|round|hand)(id|no|num|number|(?<=table)name)?")
_OF_A_NAME = ("playername", "player", "name", "playerid", "seat", "seatnumber", "position")
_NUMBER = re.compile(r"(?i)(?:hand|game|round|[a-z])?[ #]*\d+")


class Columns:
    """Columns are known by their titles, and where those leave doubt, by what the rows hold.

    Each call of `rows` goes through them again, so that they need not all be kept in memory.
    """

    def __init__(
        self, reader: HandReader, titles: Sequence[str], rows: Callable[[], Iterable[Sequence[str]]]
    ) -> None:
        self._reader, self._titles, letters = reader, titles, [*map(_letters, titles)]
        numbering = defaultdict[str, list[int]](list)
        named = {}
        for n, title in enumerate(letters):
            found = _OF_A_TABLE.fullmatch(title)
            # `hand` may hold cards instead, `game` a variant's name, and `round` a street's.
            if found and (found[2] or title in ("table", "deal") or _are_numbers(rows(), n)):
                numbering[found[1]].append(n)
            elif found := _OF_CARDS.fullmatch(title):
                named[n] = found
        self._board = [n for n in named if named[n]["board"]]
        if not self._board and any(title["hole"] for title in named.values()):
            self._board = [n for n in named if named[n]["card"] and not named[n]["seat"]]
        for n in self._board:
            del named[n]

        self._filled: set[tuple[bool, bool]] = set()
        self._table = numbering["table"]
        self._deal = numbering["game"] + numbering["round"] + numbering["deal"]
        names = [letters.index(title) for title in _OF_A_NAME if title in letters]
        # Hand numbers that repeat at a table are those of deals. Otherwise they name the players.
        if numbering["hand"]:
            key = self._table + self._deal + self._board + numbering["hand"]
            keys = [_joined(cells, key) for cells in rows()]
            (self._deal if len(set(keys)) < len(keys) else names).extend(numbering["hand"])

        #: For each player: a title, the columns of the cards, and those that may have a name.
        self.seats = [*self._seats(named, names)]
        self._cards = [n for _, cards, _ in self.seats for n in cards]
        is_one_card = (
            letters[n].startswith("hand") and all(count_cards(cells[n]) < 2 for cells in rows())
            for n in self._cards
        )
        if self.seats[1:] and all(is_one_card):  # as in hand1 to hand5
            self.seats = [("", self._cards, names)]
        elif len(self.seats) == 1 and self._cards[1:] and self._are_holes(rows()):  # hole1, hole2
            are_distinct = len({titles[n] for n in self._cards}) == len(self._cards)
            self.seats = [
                (titles[n] if are_distinct else str(seat), [n], [])
                for seat, n in enumerate(self._cards, start=1)
            ]
        read = {*self._board, *self._table, *self._deal, *self._cards}
        read.update(n for _, _, names in self.seats for n in names)
        self.skipped = [n for n in range(len(titles)) if n not in read]

    def hands(self, cells: Sequence[str], place: int, group: int = 0) -> list[Hand]:
        """The hands in a row. An empty cell is an empty seat.

        A row of several players is a table of its own, and so are the rows of one `group`.
        """
        for n in self.skipped:
            if not cells[n].isdecimal() and is_cards(cells[n]):
                read = _joined(cells, self._board + self._cards)
                require_no_further_cards(self._titles[n], cells[n], read)
        are_several = len(self.seats) > 1
        name = _joined(cells, self._table) if self._table else ""
        deal = _joined(cells, self._deal) if self._deal else ""
        is_a_seat = bool(group)  # of an object's list of players, and so it may be empty
        group, board = group or place * are_several, _joined(cells, self._board)
        if not group:
            self._filled.add((bool(name), bool(deal)))
            if len(self._filled) > 1:  # an empty cell may mean "as above", or "none"
                titles = listing(repr(self._titles[n]) for n in self._table + self._deal)
                raise InputError(f"{titles} must be filled in every row, or in none")
        table = Table(name, deal, group) if name or deal or group else None
        hands = []
        for title, cards, names in self.seats:
            if text := _joined(cells, cards) if len(cards) > 1 else cells[cards[0]]:
                seat = next(filter(None, map(cells.__getitem__, names)), title * are_several)
                hands.append(self._reader.hand(text, table, seat, place, board))
        if not hands and not is_a_seat:
            raise InputError("no player holds cards here. Remove it if the seat is empty or folded")
        return hands

    def _are_holes(self, rows: Iterable[Sequence[str]]) -> bool:
        """Whether each column of cards has all that a player holds beside the board."""
        counts = (count_cards(cells[n]) for cells in rows for n in self._cards if cells[n])
        has_board = bool(self._board or self._reader.given_board)
        return has_board and all(count == self._reader.variant.hole_cards for count in counts)

    def _seats(
        self, named: dict[int, re.Match[str]], names: list[int]
    ) -> Iterator[tuple[str, list[int], list[int]]]:
        by_seat = defaultdict[str, list[int]](list)
        for n, found in named.items():
            by_seat[found["number"] or found["seat"] or ""].append(n)
        for seat, own in by_seat.items():
            # Beside `hole`, `hand` only describes it. Beside `hand1`, `player1` is a name.
            holes = [n for n in own if named[n]["hole"] or named[n]["card"]]
            hands = [n for n in own if "hand" in named[n][0]]
            if cards := holes or hands or [n for n in own if "name" not in named[n][0]]:
                title = self._titles[cards[0]]
                if seat and cards[1:]:  # keep the `P1` of `P1 card 1`
                    letters = re.findall(r"[\W_]*[^\W_]", title)
                    title = "".join(letters[: len(named[cards[0]]["seat"])])
                yield title, cards, sorted({*own} - {*cards, *hands}) if seat else names


def require_no_further_cards(title: str, skipped: str, read: str) -> None:
    """A skipped cell may repeat cards that were read, such as the best five, but not add any."""
    further, known = (
        {card for word in words_of(text) if spells_cards(word) for card in parse_cards(word)}
        for text in (skipped, read)
    )
    if further - known:
        raise InputError(
            f"the column {title!r} holds cards too. Call it `cards` if they are part of the hand, "
            "or call the players' columns `hand1`, `hand2` and so on; or else remove it"
        )


def is_cards(cell: str) -> bool:
    """False for a word such as S2, CA or "hack", although that also spells cards."""
    return spells_cards(cell) and not re.fullmatch(r"(?i)[cdhs]\w+", cell)


@lru_cache
def is_read(title: str) -> bool:
    letters = _letters(title)
    return letters in _OF_A_NAME or any(
        each.fullmatch(letters) for each in (_OF_CARDS, _OF_A_TABLE)
    )


@lru_cache
def is_title(text: str) -> bool:
    """Whether it is the title of a column of cards, or of one that tells tables apart."""
    return is_read(text) and _letters(text) not in _OF_A_NAME and not spells_cards(text)


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title.lower())


def _are_numbers(rows: Iterable[Sequence[str]], column: int) -> bool:
    values = (cells[column] for cells in rows if cells[column])
    return all(map(_NUMBER.fullmatch, chain([next(values, "")], values)))


def _joined(cells: Sequence[str], columns: Sequence[int]) -> str:
    if len(columns) < 2:  # the usual case, and far quicker
        return cells[columns[0]] if columns else ""
    return ",".join(filter(None, [cells[n] for n in columns]))
