"""From what a user gives to a matchup that can be dealt."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike, fspath
from os.path import expanduser, isfile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from testbed import InputError, format_cards, parse_cards
from testbed.games import (
    Card,
    card_name,
    checked_cards,
    face_of,
    file_name,
    listing,
    located,
    read_text,
    suit_of,
)
from testbed_equity.conflicts import require_a_deal
from testbed_equity.ranges.parser import read_range
from testbed_equity.rules import (
    FULL_BOARD,
    MOST_PLAYERS,
    RULES,
    Matchup,
    Range,
    is_array,
    least_weight,
    require_in_deck,
    rules_of,
    without_cards,
)

#: Text, or cards by name or by number.
Given: TypeAlias = str | Iterable[str] | Iterable[Card]
#: The same, or a file: a path, or text that begins with `@`.
GivenRange: TypeAlias = Given | PathLike[str]

LARGEST_RANGE_MB = 1
#: Nine such weights can be multiplied, and a sampler can still draw such a hand.
LEAST_WEIGHT = 1e-9
#: The part of a range's total weight that may be left out, because it lies in smaller weights.
_NEGLIGIBLE = 1e-7
_ONE_CARD = re.compile(r"(?:\w|10)[cdhs],?", re.IGNORECASE)


class Question(NamedTuple):
    """A matchup, with its ranges as they were given, and notes on what cannot be dealt."""

    matchup: Matchup
    texts: list[str]
    notes: list[str]


def read_question(
    ranges: Sequence[GivenRange], board: Given = "", dead: Given = "", variant: str = "holdem"
) -> Question:
    rules = rules_of(variant)
    if not 2 <= len(ranges) <= MOST_PLAYERS:
        raise InputError(f"give a range for each of 2 to {MOST_PLAYERS} players, not {len(ranges)}")
    if type(dead) is str and not dead and (matchup := _given_hands(ranges, board, variant)):
        return Question(matchup, [*map(str, ranges)], [])
    with located("the board"):
        if len(on_board := _cards(board, variant)) > FULL_BOARD:
            raise InputError(f"it has at most {FULL_BOARD} cards, not {len(on_board)}")
    with located("the dead cards"):
        dead_cards = _cards(dead, variant, may_seem_a_span=True)
        if both := [card for card in dead_cards if card in on_board]:
            raise InputError(f"{card_name(both[0])} is on the board too")

    texts, live = [], []
    notes: list[str] = []
    for number, given in enumerate(ranges, start=1):
        name = f"range {number}"
        with located(name):
            texts.append(_as_text(given, variant))
        if hands := _range(texts[-1], variant, name):
            hands = _without(hands, {*on_board, *dead_cards}, name, notes)
        live.append(hands and _without_tiny_weights(hands, name))

    if rules.is_omaha and sum(bool(_ONE_CARD.fullmatch(t)) for t in texts) >= rules.hole_cards:
        raise InputError(
            "each of these cards would be a range of its own. Write a hand as one word, or in "
            "quotes; or write As* for any hand with that card"
        )
    needed = len(ranges) * rules.hole_cards + FULL_BOARD + len(dead_cards)
    if needed > len(rules.deck):
        parts = [f"{len(ranges)} hands", "the board", *["the dead cards"][: len(dead_cards)]]
        raise InputError(f"{listing(parts)} are {needed} cards, but the deck has {len(rules.deck)}")
    require_a_deal(matchup := Matchup(tuple(live), on_board, dead_cards, variant))
    return Question(matchup, texts, notes)


def _given_hands(ranges: Sequence[GivenRange], board: Given, variant: str) -> Matchup | None:
    """The commonest question, such as `AsAh` against `KsKh`, if it is typed just so and is sound.

    The general reader would take several times as long over it as the count does.
    """
    rules = RULES[variant]
    size, dealt = rules.hole_cards, rules.hole_cards * len(ranges)
    texts = [each for each in ranges if type(each) is str and len(each) == 2 * size]
    if len(texts) < len(ranges) or type(board) is not str or len(board) > 2 * FULL_BOARD:
        return None
    text, card_named = "".join(texts) + board, rules.cards_by_name.get
    cards = [card_named(text[at : at + 2], -1) for at in range(0, len(text), 2)]
    if -1 in cards or len({*cards}) < len(cards) or dealt + FULL_BOARD > len(rules.deck):
        return None
    hands = [{tuple(sorted(cards[at : at + size])): 1.0} for at in range(0, dealt, size)]
    return Matchup(tuple(hands), tuple(cards[dealt:]), (), variant)


def _as_text(given: GivenRange, variant: str) -> str:
    if isinstance(given, PathLike):
        return f"@{fspath(given)}"
    return given if isinstance(given, str) else format_cards(_cards(given, variant))


def _range(text: str, variant: str, name: str) -> Range | None:
    if text.startswith("@"):
        with located(name):
            if not text[1:] or "\0" in text:
                raise InputError("write a file's name after @")
            # A shell leaves a ~ that follows @. Path's own method raises for an unknown user.
            path = Path(expanduser(text[1:]))  # noqa: PTH111
            saved = read_text(path, limit_mb=LARGEST_RANGE_MB)
        return read_range(saved, variant, f"{name} ({file_name(path)})")
    if len(text) > LARGEST_RANGE_MB * 2**20:
        raise InputError(f"{name} is larger than the limit of {LARGEST_RANGE_MB} MB")
    try:
        return read_range(text, variant, name)
    except InputError:
        if isfile(text):  # noqa: PTH113  Path's own method raises for a long text.
            raise InputError(f"{name}: to read a range from that file, write @{text}") from None
        raise


def _cards(given: Given, variant: str, *, may_seem_a_span: bool = False) -> tuple[Card, ...]:
    if not isinstance(given, Iterable):
        raise InputError(f"give text or a list of cards, not {given!r:.40}")
    items: list[Any] = [given] if isinstance(given, str) else list(given)
    is_text = all(isinstance(item, str) for item in items)
    cards = parse_cards(items) if is_text else checked_cards(items)
    require_in_deck(variant, [*map(face_of, cards)])
    if is_text and may_seem_a_span:
        _require_no_span(",".join(items))
    return cards


def _require_no_span(text: str) -> None:
    """A dash separates cards, as in Jh-7s-7d. But in a range, it also stands for those between."""
    for part in re.split(r"[\s,;|]", re.sub(" *[-\u2013] *", "-", text)):
        if part.count("-") != 1 or "of" in text.lower() or len(ends := parse_cards(part)) != 2:
            continue
        span = range(min(ends), max(ends) + 1)
        if suit_of(ends[0]) == suit_of(ends[1]) and len(span) > len(ends):
            raise InputError(
                f"{part!r} may be two cards or a span. Write '{format_cards(ends)}' or "
                f"'{format_cards(span)}', whichever you mean"
            )


def _without(hands: Range, known: set[Card], name: str, notes: list[str]) -> Range:
    """The hands that have none of the known cards. If that is not all of them, `notes` says so."""
    live = without_cards(hands, known)
    if len(live) < len(hands):
        held = (card for card in sorted(known) if len(without_cards(hands, {card})) < len(hands))
        used = listing(map(card_name, held))
        if not live:
            raise InputError(f"{name} has no hand left, with {used} on the board or dead")
        gone = f"{len(hands) - len(live):,} of {len(hands):,} combos"
        notes.append(f"In {name}, {gone} cannot be dealt, because of {used}.")
    return live


def _without_tiny_weights(hands: Range, name: str) -> Range:
    """A solver may write 1e-15 for a hand that it never plays."""
    if least_weight(hands) >= LEAST_WEIGHT:
        return hands
    kept: Range
    if is_array(hands):
        kept = array = hands.where(hands.weights >= LEAST_WEIGHT)
        part_kept = array.weights.sum() / hands.weights.sum()
    else:
        kept = {hand: weight for hand, weight in hands.items() if weight >= LEAST_WEIGHT}
        part_kept = sum(kept.values()) / sum(hands.values())
    if part_kept < 1 - _NEGLIGIBLE:
        raise InputError(f"{name} depends on weights below {LEAST_WEIGHT:g}; scale its weights up")
    return kept
