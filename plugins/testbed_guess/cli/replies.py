"""Reading cards and feedback as people type them, and as the game prints them."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from testbed import InputError, games
from testbed_guess.rules import Feedback, Hand, as_hand

#: What the game prints before a guess: `2.`, `Guess 2:`, `Try`, `The hand was` and the like.
_LEAD = re.compile(
    r"^\s*(?:\d+\.\s|guess \d+:|try\b|\w+ hand (?:is|was))",
    re.IGNORECASE,
)
#: And what it prints after a guess or its feedback.
_TAIL = re.compile(
    r"(?:[\s,]+(?:[\d,]+ hands? fits?|right|found in \d+ guess(?:es)?))?[\s.?]*$", re.IGNORECASE
)
_IN_WORDS = re.compile(
    r"\(?"
    + r",?\s+".join(rf"(\d+) {name.replace('_', ' ')}" for name in Feedback._fields)
    + r"\)?",
    re.IGNORECASE,
)
#: Numbers at the end of a line, none of which is part of a card's name.
_NUMBERS = re.compile(r"(?:^|[\s:?]|(?=[(\[]))([(\[]?\s*\d[-\d\s,;]*[)\]]?)$")
_CARD_IN_WORDS = re.compile(r"\w+\s+of\s+\w+", re.IGNORECASE)
#: Cards with their faces first; one card with its suit first; or several such, as in CaSk.
#: A mistyped card, such as Xc, is left to the parser, whose message says how to write one.
_CARDS_IN_LETTERS = re.compile(
    "(?i:(?:[tjqka][cdhs])+|[cdhs][tjqka]|.[cdhs])|(?:[CDHS][tjqka])+|(?:[cdhs][TJQKA])+"
)
_LONGEST_LINE = 1000


class Line(NamedTuple):
    """What one line says of a round."""

    guess: Hand | None
    feedback: Feedback | None


def read_line(text: str, cards: int | None = None) -> Line:
    """A guess, its feedback, or both.

    >>> read_line("Try 2c 3c.")
    Line(guess=(0, 1), feedback=None)
    >>> print(read_line(" 1. 2c 3c  0,0,1,1,2  11 hands fit").feedback)
    0,0,1,1,2
    """
    if len(text) > _LONGEST_LINE:
        raise InputError(f"that is over {_LONGEST_LINE:,} characters: give one round at a time")
    rest, told = _without_framing(text), None
    if words := _IN_WORDS.search(rest):
        told, rest = parse_feedback(" ".join(words.groups()), cards), rest[: words.start()].rstrip()
    if numbers := _NUMBERS.search(rest):
        in_numbers, rest = parse_feedback(numbers[1], cards), rest[: numbers.start()]
        if told and told != in_numbers:
            raise InputError(f"the numbers say {in_numbers}, but the words say {told}")
        told = in_numbers
    rest = rest.strip(" \t:?")
    return Line(as_hand(rest, cards) if rest or not told else None, told)


def read_hand(text: str, cards: int | None = None) -> Hand:
    """The cards in a line, whatever the game printed around them."""
    with suppress(InputError):
        return as_hand(text, cards)
    if not (hand := read_line(text, cards).guess):
        raise InputError(f"give cards, such as 7d or Ks, and not {text[:40]!r}")
    return hand


def stray_word(text: str) -> str | None:
    """The first word that was probably not meant as cards, although it may spell some.

    A card's suit may come first, so "cats" and "hack" would each be read as two cards.

    >>> [stray_word(text) for text in ("7d cats", "AcTs", "CA TS", "Try ace of clubs.")]
    ['cats', None, None, None]
    """
    if len(text) > _LONGEST_LINE:
        return None  # `read_line` refuses it
    rest = _IN_WORDS.sub("", _without_framing(text))
    words: list[str] = re.findall(r"\b[^\W\d_]{2,}\b", _CARD_IN_WORDS.sub("", rest))
    return next((word for word in words if not _CARDS_IN_LETTERS.fullmatch(word)), None)


def parse_feedback(text: str, cards: int | None) -> Feedback:
    """`1,0,1,1,2`, `1 0 1 1 2`, `(1, 0, 1, 1, 2)` or `10112`."""
    numbers = re.split(r"[\s,;]+", text.strip("()[],;. \t"))
    digits = list(numbers[0]) if len(numbers) == 1 else numbers
    if len(digits) != 5 or not all(re.fullmatch(r"\d{1,3}", each) for each in digits):
        raise InputError(f"give five numbers, such as 0,1,0,0,1, and not {text[:40]!r}")
    if cards and max(map(int, digits)) > cards:
        raise InputError(f"with {games.counted(cards, 'card')}, no number is over {cards}")
    return Feedback(*map(int, digits))


def _without_framing(text: str) -> str:
    return _TAIL.sub("", _LEAD.sub("", _from_json(text).replace(". Their feedback?", " ")))


def _from_json(text: str) -> str:
    """The output of `feedback --json`, or a round of `solve --json`, as plain text."""
    if not re.match(r'\s*{\s*"\w+"\s*:', text):
        return text
    try:
        given = json.loads(text.rstrip().removesuffix(","))
        return f"{' '.join(given.get('guess', ()))} {' '.join(map(str, given['feedback']))}"
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('JSON must be one round: its "feedback", and maybe its "guess"') from None
