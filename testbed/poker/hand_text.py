"""Hands as users give them, with errors that name the place."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from testbed.core.cards import Card, card_name, checked_cards, format_cards, parse_cards
from testbed.core.errors import InputError
from testbed.core.files import located
from testbed.core.text import any_of, counted
from testbed.core.variants import is_named
from testbed.poker.hand_files import hand_lines
from testbed.poker.rules.variant import Variant, board_size, hand_sizes, in_deck, is_like_omaha
from testbed.poker.rules.variants import BUILT_IN

Hand = tuple[Card, ...]

_SEPARATORS = re.compile("[,;\ufe0e\ufe0f]")
_GROUP_SEPARATORS = (re.compile(r"[,;\t]| {2,}"), re.compile(r"\s"))
_ON = re.compile(r"\bon\b", re.IGNORECASE)


class HandReader:
    """Reads the hands of one variant. With a `board`, each is only a player's hole cards."""

    def __init__(self, variant: Variant, board: str | Iterable[Card] | None = None) -> None:
        self._variant, self._board = variant, None
        if board is not None:
            with located("the board"):
                self._board = self._as_board(_cards(board))

    def hand(self, given: str | Iterable[Card], place: str) -> Hand:
        """A hand's board comes first, unless it is written as `HOLE on BOARD`."""
        with located(place):
            if isinstance(given, str) and len(parts := _ON.split(given)) == 2:
                if self._board is not None:
                    raise InputError("it has a board of its own, so leave out --board")
                return self._on(self._as_board(parse_cards(parts[1])), parse_cards(parts[0]))
            cards = _cards(given)
            if self._board is not None:
                return self._on(self._board, cards)
            if len(cards) not in (sizes := hand_sizes(self._variant)):
                shown = f" in {given.strip()[:160]!r}" if isinstance(given, str) else ""
                raise InputError(
                    f"{self._a_hand} has {any_of(sizes)} cards, but there are {len(cards)}{shown}"
                    f"{self._advice_on_count(len(cards))}"
                )
            if isinstance(given, str) and is_like_omaha(self._variant):
                self._require_board_first(given)
            return in_deck(self._variant, cards)

    def arguments(self, arguments: Sequence[str]) -> list[Hand]:
        """One hand an argument. A hand typed without quotes arrives as one card an argument."""
        if all(len(_SEPARATORS.sub("", argument)) <= len("10h") for argument in arguments):
            arguments = [" ".join(arguments)]
        return [self.hand(text, f"hand {number}") for number, text in enumerate(arguments, start=1)]

    def file(self, path: Path) -> list[Hand]:
        lines = hand_lines(path, board_apart=is_like_omaha(self._variant))
        return [self.hand(line.text, line.place) for line in lines]

    @property
    def _a_hand(self) -> str:
        return f"a hand of {self._variant.name}" if is_named(self._variant.name) else "a hand"

    def _require_board_first(self, text: str) -> None:
        for separator in _GROUP_SEPARATORS:
            groups = [cards for part in separator.split(text) if (cards := parse_cards(part))]
            if len(groups) == 2 and len(groups[0]) == self._variant.hole_cards:
                first, second = map(format_cards, groups)
                raise InputError(f"if the hole cards come first, write '{first} on {second}'")

    def _as_board(self, cards: Hand) -> Hand:
        variant = self._variant
        if not board_size(variant):
            raise InputError(f"{variant.name} has no board")
        sizes = range(max(1, hand_sizes(variant)[0] - variant.hole_cards), board_size(variant) + 1)
        if len(cards) not in sizes:
            raise InputError(
                f"a board has {any_of(sizes)} cards in {variant.name}, not {len(cards)}"
            )
        return in_deck(variant, cards)

    def _on(self, board: Hand, hole: Hand) -> Hand:
        variant = self._variant
        if len(hole) != variant.hole_cards:
            fitting = (v for v in BUILT_IN if board_size(v) and v.hole_cards == len(hole))
            said = f"{variant.name} has {counted(variant.hole_cards, 'hole card')}, not {len(hole)}"
            raise InputError(said + _try(fitting))
        if shared := [card for card in hole if card in board]:
            raise InputError(f"{card_name(shared[0])} is on the board too")
        return board + in_deck(variant, hole)

    def _advice_on_count(self, count: int) -> str:
        if is_like_omaha(self._variant) and count == self._variant.hole_cards:
            return ". Give the board too, with --board or as HOLE on BOARD"
        return _try(variant for variant in BUILT_IN if variant.cards == count > 7)


def _cards(given: str | Iterable[Card]) -> Hand:
    return parse_cards(given) if isinstance(given, str) else checked_cards(given)


def _try(variants: Iterable[Variant]) -> str:
    return next((f". Did you mean --variant {variant.name}?" for variant in variants), "")
