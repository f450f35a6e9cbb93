"""The hands that one word of a range stands for, such as `AsKs`, `22+`, `T9s-65s` or `AxKy`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, combinations, permutations, product
from operator import getitem
from typing import NamedTuple

from testbed import InputError, parse_cards
from testbed.games import Card, face_of, suit_of
from testbed_equity.rules import FACES, RULES, Hand, require_in_deck, starting_hand_of

_SUITS = "cdhs"
_ACE = len(FACES) - 1
_FACE = f"[{FACES}]"
#: As in ProPokerTools: `[2-5]`, `[T+]` or `[A,K,5-2]`.
FACE_LIST = rf"\[{_FACE}(?:-{_FACE}|[-+])?(?:,{_FACE}(?:-{_FACE}|[-+])?){{0,12}}\]"
# The letters w, x, y and z are variables: the same letter is the same suit, and another is another.
_SUIT = "[cdhswxyz]"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.ASCII)


_TWO_FACES = _pattern(f"({_FACE})({_FACE})([so]?)")
_TWO_SUITED_FACES = _pattern(f"({_FACE})({_SUIT})({_FACE})({_SUIT})")
_CARD = rf"({_FACE}|\*|{FACE_LIST})({_SUIT}?)"
_ONE_CARD, _TWO_CARDS = _pattern(_CARD), _pattern(_CARD * 2)
_TWO_SUITS = _pattern(f"{_SUIT}{{2}}")
_WITH_ANY_FACE = _pattern(f"({_FACE})x([so]?)")


class _Faces(NamedTuple):
    """Two faces. `form` has a place for each, and says which suits they have: `{}{}s`, `{}x{}y`."""

    high: int
    low: int
    form: str

    def __str__(self) -> str:
        return self.form.format(FACES[self.high], FACES[self.low])


def is_any_hand(word: str, variant: str) -> bool:
    is_stars = not word.strip("*") and len(word) <= RULES[variant].hole_cards
    return is_stars or word.lower() in ("random", "any")


@lru_cache(maxsize=1024)
def hands_of_word(word: str, variant: str) -> tuple[Hand, ...] | None:
    """The two-card hands that a word stands for, or None if the word is not shorthand.

    Raises InputError for shorthand that is wrong.
    """
    word = word.replace("10", "T")
    if is_any_hand(word, variant):
        return tuple(combinations(RULES[variant].deck, 2))
    if every := _run_of_faces(word, variant):
        return tuple(hand for faces in every for hand in _hands_with(faces, variant))
    if _TWO_SUITS.fullmatch(word):
        word = f"*{word[0]}*{word[1]}"
    found = _TWO_CARDS.fullmatch(word)
    return _matching(found, variant) if found else None


def as_a_filter(word: str) -> str:
    """After `:` or `!`, the word is surely ProPokerTools': `As` is any hand with that card."""
    if word.lower() == "xx":
        return "*x*x"
    return f"{word}*" if _ONE_CARD.fullmatch(word.replace("10", "T")) else word


@lru_cache(maxsize=1024)
def two_meanings(word: str, variant: str) -> tuple[str, str] | None:
    """If programs disagree on the word, a list of words for each meaning that they all agree on."""
    word, lowest = word.replace("10", "T"), RULES[variant].faces[0]
    if word.lower() == "xx":
        return "random", "*x*x"
    if word.endswith(("+", "-")) and (faces := _faces(word[:-1], variant)):
        return _kicker_or_both_faces(faces, word[-1], lowest)
    if found := _WITH_ANY_FACE.fullmatch(word):
        require_in_deck(variant, [face := _face(found[1])])
        form = "{}{}" + found[2].lower()
        above = [str(_Faces(high, face, form)) for high in range(face + bool(found[2]), _ACE + 1)]
        if face == lowest:
            return ",".join(above[not found[2] :]), ",".join(above)
        below = _span(_Faces(face, lowest, form), _Faces(face, face - 1, form))
        return below, ",".join([below, *above])
    if (found := _TWO_CARDS.fullmatch(word)) and not _TWO_FACES.fullmatch(word):
        one, other, suits = found[1].upper(), found[3].upper(), (found[2] + "," + found[4]).lower()
        if re.fullmatch(",.", suits) and one not in ("*", other):  # AKh
            both = "x" if suits[1] == "s" else suits[1]
            return f"{one}{both}{other}{both}", f"{other}{suits[1]}{one}"
        if re.fullmatch("[cdhs],x|x,[cdhs]", suits):  # AsKx
            one, other = (one, other) if suits[0] != "x" else (other, one)
            start = one + suits.strip(",x") + other
            return start, start + "y"
    return None


def is_span(word: str, variant: str) -> bool:
    try:
        return bool(_run_of_faces(word.replace("10", "T"), variant))
    except InputError:
        return False


def hands_of_monker_class(word: str, variant: str) -> tuple[Hand, ...] | None:
    """In Omaha, MonkerSolver's `K9(2A)`: faces in brackets share a suit, and no others do."""
    if not re.fullmatch(rf"(?:{_FACE}|\({_FACE}{{2,6}}\)){{1,4}}", word):
        return None
    groups = [[*map(_face, each.strip("()"))] for each in re.findall(r"\(.*?\)|.", word)]
    size = RULES[variant].hole_cards
    if sum(map(len, groups)) != size or any(len(set(each)) < len(each) for each in groups):
        return None
    in_each_suit = [[[13 * suit + face for face in each] for suit in range(4)] for each in groups]
    every = (
        tuple(sorted(chain(*map(getitem, in_each_suit, suits))))
        for suits in permutations(range(4), len(groups))
    )
    return tuple(dict.fromkeys(every))


def _face(text: str) -> int:
    return FACES.index(text.upper())


def _faces(word: str, variant: str) -> _Faces | None:
    if found := _TWO_FACES.fullmatch(word):
        low, high = sorted([_face(found[1]), _face(found[2])])
        if high == low and found[3]:
            raise InputError(f"a pair is neither suited nor offsuit; write {FACES[high] * 2}")
        form = "{}{}" + found[3]
    elif found := _TWO_SUITED_FACES.fullmatch(word):
        cards = (_face(found[1]), found[2].lower()), (_face(found[3]), found[4].lower())
        (high, its_suit), (low, other_suit) = sorted(cards, reverse=True)
        form = "{}" + its_suit + "{}" + other_suit
    else:
        return None
    require_in_deck(variant, [low, high])
    return _Faces(high, low, form.lower())


def _run_of_faces(word: str, variant: str) -> list[_Faces] | None:
    """Expand `AK`, `22+`, `A5s-` or `T9s-65s`.

    Both faces of a pair move, or else the lower face.
    """
    start, sign, end = word.partition("-") if "-" in word else word.partition("+")
    if not (first := _faces(start, variant)):
        return None
    if end:
        last = _faces(end, variant) if sign == "-" else None
    elif sign:
        last = _furthest(first, sign, RULES[variant].faces[0], both=first.high == first.low)
    else:
        last = first
    return _between(*sorted([first, last])) if last else None


def _furthest(faces: _Faces, sign: str, lowest: int, *, both: bool) -> _Faces:
    """Where `+` or `-` ends, if both faces move or if only the lower does."""
    high, low, form = faces
    if both:
        steps = _ACE - high if sign == "+" else lowest - low
        return _Faces(high + steps, low + steps, form)
    return _Faces(high, high - 1 if sign == "+" else lowest, form)


def _kicker_or_both_faces(faces: _Faces, sign: str, lowest: int) -> tuple[str, str] | None:
    """Most programs move only the lower face of `T8s+`. Some move both in `T9s+`, or in `Tx8x+`."""
    gap, is_classic = faces.high - faces.low, faces.form.startswith("{}{}")
    kicker, both = (_furthest(faces, sign, lowest, both=each) for each in (False, True))
    if not gap or (is_classic and gap > 1) or both == faces:
        return None
    return _span(faces, kicker), _span(faces, both)


def _span(first: _Faces, last: _Faces) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _between(first: _Faces, last: _Faces) -> list[_Faces]:
    gap, form = first.high - first.low, first.form
    if last.form != form:
        raise InputError("both ends must be suited, or both offsuit, or have the same suits")
    if last.high - last.low == gap:
        return [_Faces(high, high - gap, form) for high in range(first.high, last.high + 1)]
    if last.high == first.high != last.low:
        return [_Faces(first.high, low, form) for low in range(first.low, last.low + 1)]
    raise InputError(
        "the ends must be two pairs (22-55), share their higher face (A2s-A5s), or have the same "
        "gap (65s-T9s)"
    )


@lru_cache(maxsize=4096)
def _hands_with(faces: _Faces, variant: str) -> tuple[Hand, ...]:
    form = {"{}{}s": "{}x{}x", "{}{}o": "{}x{}y"}.get(faces.form, faces.form)
    found = _TWO_CARDS.fullmatch(str(faces._replace(form=form)))
    assert found
    return _matching(found, variant)


def _matching(two_cards: re.Match[str], variant: str) -> tuple[Hand, ...]:
    one, other = two_cards[2].lower(), two_cards[4].lower()
    pairs: Iterable[tuple[Card, Card]] = product(
        _cards(two_cards[1], one, variant), _cards(two_cards[3], other, variant)
    )
    if one and other:
        pairs = ((a, b) for a, b in pairs if (suit_of(a) == suit_of(b)) == (one == other))
    if not (hands := {(min(a, b), max(a, b)) for a, b in pairs if a != b}):
        if one == other and one in _SUITS:
            parse_cards(two_cards[0])  # its error names the card
        raise InputError("no hand is like that, since its two cards would be the same")
    return tuple(sorted(hands, key=_place))


def _place(hand: Hand) -> tuple[int, int, bool, Hand]:
    """The order of a range's hands decides how a count is cut, so checkpoints depend on it."""
    high, low, suited = starting_hand_of(hand)
    return high, low, not suited, hand


def _cards(faces: str, suit: str, variant: str) -> list[Card]:
    lowest, wanted = FACES[RULES[variant].faces[0]], set[int]()
    for part in ("A-" if faces == "*" else faces.strip("[]")).split(","):
        end = {"+": "A", "-": lowest}.get(part[-1], part[-1])
        first, last = sorted([_face(part[0]), _face(end)])
        require_in_deck(variant, [first])
        wanted.update(range(first, last + 1))
    suits = [_SUITS.index(suit)] if suit and suit in _SUITS else range(len(_SUITS))
    return [c for c in RULES[variant].deck if face_of(c) in wanted and suit_of(c) in suits]
