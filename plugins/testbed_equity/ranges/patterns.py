"""What one word of an Omaha range means, in ProPokerTools' generic syntax: `AA`, `AxKxyy`, `$ds`.

A pattern is up to a hand's number of cards, each with a face, a suit or both. A hand matches if it
has different cards that fit them. The letters R, O, N and P are variables for faces, and w, x, y
and z for suits. One letter is one value, which differs from the other letters' values and from the
faces or suits that the pattern names.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from testbed import InputError
from testbed_equity.rules import FACES

FACE_VARIABLES, SUITS, SUIT_VARIABLES = "RONP", "cdhs", "wxyz"

#: Each of these stands for one card.
_FACE_MACROS = {
    "$B": "[A-J]",
    "$M": "[T-7]",
    "$Z": "[6-2]",
    "$L": "[A,8-2]",
    "$N": "[K-9]",
    "$F": "[K-J]",
    "$R": "[A-T]",
    "$W": "[A,5-2]",
}
#: Each of these is a condition on the whole hand: it matches one of the patterns, or with `!` none.
_CONDITIONS = {
    "$ds": "xxyy",
    "$ss": "xxyz",
    "$np": "!RR",
    "$op": "RRON",
    "$tp": "RROO",
    "$nt": "!RRR",
    "$0g": "AKQJ-",
    "$1g": "AKQT-,AKJT-,AQJT-",
    "$2g": "AKQ9-,AKT9-,AJT9-",
    "$s": "xx",
    "$o": "xy",
}
_CONDITION = re.compile("(" + "|".join(map(re.escape, _CONDITIONS)) + ")", re.IGNORECASE | re.ASCII)
_CARD = re.compile(
    rf"(?P<face>[{FACES}{FACE_VARIABLES}*]|\[[{FACES},+-]++\])?(?P<suit>[{SUITS}{SUIT_VARIABLES}])?",
    re.IGNORECASE | re.ASCII,
)
# In hold'em and in players' speech, these endings are about the whole hand.
_LOOKS_SUITED = re.compile(rf"([{FACES}]{{2,}})(s|o|ds|ss|ts|r)[+-]?(?:-.*)?", re.IGNORECASE)
# And there, an x is any card.
_LOOKS_ANY = re.compile(rf"([{FACES}]+)(xx+)[+-]?", re.IGNORECASE)
_SUIT_SIGNS = str.maketrans("♣♦♥♠", SUITS, "\ufe0f")
_DASH_OUTSIDE_BRACKETS = re.compile(r"-(?![^\[]*\])")


class Slot(NamedTuple):
    """One card of a pattern. `face` is a variable, or all the faces that fit. `suit` may be ""."""

    face: str
    suit: str


Pattern = tuple[Slot, ...]


class Condition(NamedTuple):
    """A hand meets it if it matches one of the patterns; or, if `is_negated`, none."""

    patterns: tuple[Pattern, ...]
    is_negated: bool = False


def starts_with_a_condition(word: str) -> bool:
    return bool(_CONDITION.match(word))


@lru_cache(maxsize=1024)
def conditions_of(word: str, size: int) -> tuple[Condition, ...]:
    """All that a hand of `size` cards must meet. Raises InputError unless the word is a pattern."""
    start, *rest = _CONDITION.split(word)
    if any(rest[1::2]):
        raise InputError(f"nothing but another such condition can follow {rest[0]}")
    found = [Condition(_patterns(start, size))] if start else []
    for macro in rest[::2]:
        text = _CONDITIONS[macro.lower()]
        patterns = (each for part in text.strip("!").split(",") for each in _patterns(part, size))
        found.append(Condition(tuple(patterns), text.startswith("!")))
    return tuple(found)


def _patterns(word: str, size: int) -> tuple[Pattern, ...]:
    """One pattern, or all those of a span such as `KK+`, `AKQJ-` or `AA-TT`."""
    word = word.translate(_SUIT_SIGNS)
    _require_one_meaning(word, size)
    word = re.sub(r"\$.", lambda macro: _FACE_MACROS.get(macro[0].upper(), macro[0]), word)
    start, *end = _DASH_OUTSIDE_BRACKETS.split(word, maxsplit=1)
    if not end and not start.endswith("+"):
        return (_pattern(start, size),)
    first = _pattern(start if end else start[:-1], size)
    faces = _single_faces(first)
    if end and end[0]:
        last = _pattern(end[0], size)
        if [slot.suit for slot in first] != [slot.suit for slot in last]:
            raise InputError("both ends of a span must have as many cards, and the same suits")
        moves = [to - face for face, to in zip(faces, _single_faces(last), strict=True)]
    else:
        move = -min(filter(_is_a_face, faces)) if end else len(FACES) - 1 - max(faces)
        named = [*filter(_is_a_face, faces)]
        is_a_rundown = len(named) > 2 and len({*named}) == len(named) and move
        if len({*named}) > 1 and not is_a_rundown:
            raise InputError(
                f"programs disagree on which faces of {word} move. Write both ends, as in AT-AK "
                "or T9-AK"
            )
        moves = [move * _is_a_face(face) for face in faces]
    if len({*moves} - {0}) > 1 or any(
        move and not (_is_a_face(face) and _is_a_face(face + move))
        for face, move in zip(faces, moves, strict=True)
    ):
        raise InputError("in a span, each face stays or moves by the same number, as in AKQJ-T987")
    steps = max(map(abs, moves))
    return tuple(
        tuple(
            slot._replace(face=FACES[face + move // steps * step]) if move else slot
            for slot, face, move in zip(first, faces, moves, strict=True)
        )
        for step in range(steps + 1)
    )


def _require_one_meaning(word: str, size: int) -> None:
    if word.lower() == "ds":
        raise InputError("write $ds for double-suited, or sd for a spade and a diamond")
    if (found := _LOOKS_SUITED.fullmatch(word)) and (found[2] not in "OR" or word.islower()):
        faces = found[1]
        suited = f"{faces[0]}x{faces[-1] if faces[-1] != faces[0] else '*'}x"
        meanings = (
            f"{faces}$ds for double-suited, {faces}:{suited} for two cards of one suit, or "
            f"{faces[-1]}s{faces[:-1]} for a spade"
        )
    elif (found := _LOOKS_ANY.fullmatch(word)) and len(found[1] + found[2]) == size:
        anything, suited = found[1] + "*" * len(found[2]), found[1] + "*".join(found[2])
        meanings = f"{anything} for any other cards, or {suited} for one suit"
    else:
        return
    raise InputError(f"in Omaha, {word} is read in different ways. Write {meanings}")


def _is_a_face(number: int) -> bool:
    return number >= 0


def _single_faces(pattern: Pattern) -> list[int]:
    """The face of each card at one end of a span, or -1 if any face fits."""
    faces = [-1 if slot.face == FACES else FACES.find(slot.face) for slot in pattern]
    if any(slot.face not in (*FACES, FACES) for slot in pattern) or max(faces) < 0:
        raise InputError("a span runs between faces, as in AA-TT, KK+ or AKQJ-")
    return faces


def _pattern(text: str, size: int) -> Pattern:
    slots, place, text = list[Slot](), 0, text.replace("10", "T")
    while place < len(text) or not slots:
        found = _CARD.match(text, place)
        if not found or not found[0]:
            raise InputError(
                f"cannot read {text[place:][:40]!r}: write cards such as AsKsQhJh, a pattern such "
                "as AA, AxKxyy, [T-A][T-A] or KK+$ds, or random"
            )
        slots.append(Slot(_faces((found["face"] or "*").upper()), (found["suit"] or "").lower()))
        place = found.end()
        if len(slots) > size:
            raise InputError(f"this pattern has more cards than the {size} of a hand")
    return tuple(slots)


def _faces(text: str) -> str:
    """All the faces of `A`, `*` or a list such as `[A,5-2]`; or a variable as it is."""
    if not text.startswith("["):
        return FACES if text == "*" else text
    wanted = set[str]()
    for part in text[1:-1].split(","):
        if not re.fullmatch(f"[{FACES}](?:-[{FACES}]|[-+])?", part):
            raise InputError(f"cannot read {text[:40]}: write faces such as [T-A], [T+] or [A,5-2]")
        ends = sorted(map(FACES.index, (part[0], {"+": "A", "-": "2"}.get(part[-1], part[-1]))))
        wanted.update(FACES[ends[0] : ends[1] + 1])
    return "".join(sorted(wanted, key=FACES.index))
