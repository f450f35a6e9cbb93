"""A move as a player types it: by card (`Qs`, `Qs Ks`, `Qs to cell`) or by place (`3a`, `3 a`).

A word such as `8c` is both a card and a move from column 8 to cell c. If that card is not yet home
and the move by place is legal, the player is asked, unless the two readings come to the same.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from testbed import InputError, parse_cards
from testbed.games import Card, card_name
from testbed_eightoff.rules import (
    CELLS,
    COLUMNS,
    HOME,
    KING,
    PARENT,
    RANK,
    SUIT,
    IllegalMove,
    Move,
    Position,
    place_name,
)

_SOURCE = f"(?:(?:column|cell) )?([{COLUMNS}{CELLS}])"
_TO = "(?: (?:to|on|onto))?"
_DESTINATION = f"(?:(?:column|cell) )?([{COLUMNS}{CELLS}{HOME}])"
# The second group is for the notation, which has no space: 3a.
_BY_PLACE = re.compile(rf"{_SOURCE}(?:([{COLUMNS}{CELLS}{HOME}])|{_TO} (.+))?")
_BY_CARD = re.compile(rf"(\w+ of \w+|\S+)(?: from {_SOURCE})?(?:{_TO} (.+))?")
_HOME_WORDS = ("home", "foundation", "foundations")


class DoubtfulMove(InputError):
    """The text may mean `move`, or a card that cannot be moved. The message is a question."""

    def __init__(self, question: str, move: Move) -> None:
        super().__init__(question)
        self.move = move


def parse_move(text: str, position: Position) -> Move:
    """A legal move. It may be of a run, which the rules spell out card by card."""
    text = " ".join(re.sub(r"->|[-,>]", " ", text.lower()).split())
    text = text.removeprefix("move ").removesuffix(".")
    by_card, card_refusal = _tried(_by_card, text, position)
    by_place, place_refusal = _tried(_by_place, text, position)
    if by_card and by_place and position.after(by_card).shape != position.after(by_place).shape:
        raise InputError(
            f"{text} is a card, and also two places. Type `{by_card[0]} {by_card[1]}` to move the "
            f"card, or `{by_place[0]} {by_place[1]}` to move from {place_name(by_place[0])}."
        )
    card = _card(text)
    is_in_play = card is not None and RANK[card] > position.foundations[SUIT[card]]
    if by_place and not by_card and is_in_play:
        source, destination = by_place[0], by_place[1]
        goal = "home" if destination == HOME else f"to {place_name(destination)}"
        raise DoubtfulMove(
            f"That card cannot be moved: {card_refusal}. Did you mean from {place_name(source)} "
            f"{goal}? Type yes, or `{source} {destination}`.",
            by_place,
        )
    if move := by_place or by_card:
        return move
    refusals = dict.fromkeys(filter(None, (card_refusal, place_refusal)))
    reasons = "; and read as two places, ".join(refusals)
    raise InputError(f"{reasons or f'{text[:40]!r} is not a move or a command; try help'}.")


def _tried(
    reading: Callable[[str, Position], Move | None], text: str, position: Position
) -> tuple[Move | None, str]:
    """The legal move, or else why there is none. It is neither if the text has another form."""
    try:
        if move := reading(text, position):
            position.after(move)
    except IllegalMove as illegal:
        return None, illegal.reason
    except InputError as error:
        return None, str(error)
    return move, ""


def _by_place(text: str, position: Position) -> Move | None:
    if not (found := _BY_PLACE.fullmatch(text)):
        return None
    source, destination = found[1], found[2] or found[3]
    if source not in position.exposed():
        raise InputError(f"{place_name(source)} is empty")
    return source + _destination(destination, position.exposed()[source], source, position)


def _by_card(text: str, position: Position) -> Move | None:
    found = _BY_CARD.fullmatch(text)
    if not found or (card := _card(found[1])) is None:
        return None
    source, covering = _find(card, position)
    if found[2] not in (None, source):
        raise InputError(f"{card_name(card)} is in {place_name(source)}")
    if not covering:
        return source + _destination(found[3], card, source, position)
    is_run = [PARENT[each] for each in covering] == [card, *covering[:-1]]
    column = None
    if is_run and found[3]:
        column = _destination(found[3], card, source, position)
    elif is_run:
        column = _column_for(card, source, position)
    if column is None or column not in COLUMNS:
        raise InputError(f"{card_name(card)} is under {card_name(covering[0])}")
    return f"{source}{column}v{len(covering) + 1:x}"


def _destination(words: str | None, card: Card, source: str, position: Position) -> str:
    """The place that `words` name. With no words: home, or else a column, or else a cell."""
    if words in _HOME_WORDS or (not words and position.can_go_home(card)):
        return HOME
    if not words or words == "column":
        if column := _column_for(card, source, position):
            return column
        if words or source in CELLS:
            raise InputError(f"no column takes {card_name(card)}")
    if not words or words == "cell":
        if not position.free_cells():
            raise InputError(f"no cell is free for {card_name(card)}")
        return position.free_cells()[0]
    if found := re.fullmatch(_DESTINATION, words):
        return found[1]
    if (target := _card(words)) is None:
        raise InputError(f"{words[:40]!r} is not a place or a card")
    column, covering = _find(target, position)
    if covering or column in CELLS:
        raise InputError(f"{card_name(target)} is not the exposed card of a column")
    return column


def _column_for(card: Card, source: str, position: Position) -> str | None:
    if RANK[card] == KING:
        has_one = source in COLUMNS and position.columns[COLUMNS.index(source)][0] == card
        return None if has_one else next(iter(position.empty_columns()), None)
    exposed = position.exposed()
    return next((name for name in COLUMNS if exposed.get(name) == PARENT[card]), None)


def _find(card: Card, position: Position) -> tuple[str, tuple[Card, ...]]:
    """The card's place, and the cards that cover it."""
    if card in position.cells:
        return CELLS[position.cells.index(card)], ()
    for name, cards in zip(COLUMNS, position.columns, strict=True):
        if card in cards:
            return name, cards[cards.index(card) + 1 :]
    raise InputError(f"{card_name(card)} is already home")


def _card(text: str) -> Card | None:
    with suppress(InputError):
        if len(cards := parse_cards(text)) == 1:
            return cards[0]
    return None
