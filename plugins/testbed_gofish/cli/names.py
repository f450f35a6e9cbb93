"""Names of players and suits, as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from testbed import InputError, games

_LONGEST = 40
_SIMILAR = 0.65  # by difflib's ratio, which is 2/3 for one wrong letter in three
_RESERVED = re.compile(r"[#:,;=?]|\b(?<![-'])(asks|for)\b(?![-'])", re.IGNORECASE)
_ARTICLE = re.compile(r"^(any|an?|some|the) ", re.IGNORECASE)
# "Narwhals" in a transcript means the suit Narwhal. So these rules are part of the transcript
# format: with others, a saved game could replay differently. Each is the ending of a plural, and
# what it may be in the singular. A rule that is wrongly applied gives no real name.
_PLURALS = [
    ("(?<!s)s", ""),  # owls
    ("(?<=[sxzho])es", ""),  # foxes
    ("(?<=[sx])es", "is"),  # axes
    ("zzes", "z"),  # quizzes
    ("ies", "y"),  # flies
    ("ves", "f"),  # wolves
    ("ves", "fe"),  # knives
    ("men", "man"),
    ("(?<=ox)en", ""),
    ("ren", ""),  # children
    ("people", "person"),
    ("(?<=[ml])ice", "ouse"),
    ("dice", "die"),
    ("eese", "oose"),
    ("eet", "oot"),
    ("eeth", "ooth"),
    ("i", "us"),  # cacti
    ("odes", "us"),  # octopodes
    ("ae", "a"),  # larvae
    ("(?<=[iet])a", "um"),  # bacteria
    ("(?<=eau)x", ""),  # gateaux
    ("ices", "ex"),  # vertices
    ("ices", "ix"),  # matrices
]


def tidy(text: str) -> str:
    """A name that a transcript can hold."""
    name = " ".join(unicodedata.normalize("NFC", text).split()).strip("\"'\u201c\u201d ")
    if not 0 < len(name) <= _LONGEST:
        raise InputError(f"a name has 1 to {_LONGEST} characters, unlike {name[:60]!r}")
    if games.printable(name) != name:
        raise InputError(f"the name {name!r} has a character that cannot be shown")
    if found := _RESERVED.search(name):
        raise InputError(f"a name cannot contain {found[0]!r}, as {name!r} does")
    return name


def suit_name(text: str) -> str:
    return tidy(_ARTICLE.sub("", tidy(text)))


def find_player(text: str, players: Sequence[str]) -> int:
    """A player's seat, from the whole name or from a beginning that no other name has."""
    name = tidy(text)
    match starting_with(name, players):
        case [seat]:
            return seat
        case []:
            meant = resembled(name, players)
            hint = f" Did you mean {meant}?" if meant else ""
            raise InputError(f"{name!r} is not a player; they are {games.listing(players)}.{hint}")
        case seats:
            both = games.listing(players[seat] for seat in seats)
            raise InputError(f"{name!r} is the start of {both}; type more of the name")


def starting_with(start: str, known: Sequence[str]) -> list[int]:
    """The indexes of the names that begin so. A whole name stands for itself alone."""
    start, folded = start.casefold(), [name.casefold() for name in known]
    if start in folded:
        return [folded.index(start)]
    return [index for index, name in enumerate(folded) if name.startswith(start)]


def resembled(typed: str, known: Sequence[str]) -> str | None:
    """The known name that `typed` is most likely to be a typo for, or a shortening of."""
    by_folded, folded = {name.casefold(): name for name in known}, typed.casefold()
    alike = [name for name in by_folded if name.startswith(folded)]
    alike += get_close_matches(folded, by_folded, n=1, cutoff=_SIMILAR)
    alike += [name for name in by_folded if sorted(name) == sorted(folded)]
    alike += [name for name in by_folded if _stems(name) & _stems(folded)]
    return by_folded[alike[0]] if alike else None


def find_suit(name: str, suits: Sequence[str]) -> tuple[int, str]:
    """The suit's number, where a new suit gets the next; and a note if the name is in doubt."""
    known = [suit.casefold() for suit in suits]
    if name.casefold() in known:
        return known.index(name.casefold()), ""
    for number, suit in enumerate(suits):
        if _singulars(name) & _singulars(suit):
            return number, f"{name} is taken to be {suit}."
    alike = resembled(name, suits)
    return len(suits), f"{name} is a new suit, and not {alike}." if alike else ""


def _stems(name: str) -> set[str]:
    """How its longer words begin, which most plurals that are not listed leave alone."""
    return {word[:4] for word in name.casefold().split() if len(word) >= 3}


def _singulars(name: str) -> set[str]:
    """The noun is the last word, or else the one before `of`."""
    noun, of, rest = name.casefold().replace("-", " ").partition(" of ")
    forms = {noun, *(re.sub(f"{plural}$", singular, noun) for plural, singular in _PLURALS)}
    return {(form + of + rest).replace(" ", "") for form in forms}
