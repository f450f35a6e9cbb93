"""A poker variant as data: what is dealt, which of the cards may play, and how those are ranked."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib import import_module
from operator import attrgetter
from pkgutil import iter_modules

from testbed.model.cards import FACE_NAMES, FACES, Card, card_name, face_of
from testbed.model.settings import ALL_VARIANTS
from testbed.poker.rules import plays as ways_to_play
from testbed.poker.rules.best_hand import Faces
from testbed.poker.rules.oracle import Oracle
from testbed.poker.rules.play import Play
from testbed.poker.rules.ranking import Strength
from testbed.util.errors import InputError

_MOST_PLAYERS = 9
_WAYS_TO_PLAY = [each.name.replace("_", " ") for each in iter_modules(ways_to_play.__path__)]


@dataclass(frozen=True)
class Variant:
    """A hand is `cards` cards: the board, and then `hole_cards` of the player's own.

    The deck has each of `faces` in four suits. `plays` says which of a hand's cards may play:

    - "any five", of 5 to 7 cards;
    - "two hole cards" and three of a board of five, as in Omaha, with 2 to 6 hole cards;
    - "different faces and suits", as in badugi, with 4 cards.

    `ranking(faces, suited)` gives the strength of such cards, and a hand is worth the best of them.
    With more than five cards to choose from, suited cards must be at least as strong as the same
    faces unsuited. `summary` states the rules in a sentence, for messages.

    The hands that tie with each other make up a class. Classes are numbered from 1, the weakest. A
    hand that does not qualify, because the `order` of its strength is empty, is in class 0.

    >>> from testbed.poker import high_hand
    >>> Variant("royal", 7, high_hand, faces=range(8, 13)).hand_count
    77520
    """

    name: str
    cards: int
    ranking: Callable[[Faces, bool], Strength] = field(repr=False)
    _: KW_ONLY
    faces: range = range(len(FACES))
    hole_cards: int = 2
    plays: str = "any five"
    summary: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise InputError(f"the variant {self.name!r}: {problem}")

    @property
    def play(self) -> Play:
        """All that depends on which cards may play. Equal variants share it, and its oracle."""
        return _play_of(self)

    @property
    def oracle(self) -> Oracle:
        return self.play.oracle

    @property
    def deck(self) -> tuple[Card, ...]:
        return self.play.deck

    @property
    def hand_count(self) -> int:
        """How many different hands can be dealt."""
        return self.play.hand_count

    @property
    def board_size(self) -> int:
        return self.cards - self.hole_cards

    @property
    def seats(self) -> int:
        """At a table: nine, or as many as the deck has cards for."""
        return min(_MOST_PLAYERS, (len(self.deck) - self.board_size) // self.hole_cards)

    @property
    def board_sizes(self) -> range:
        """How many cards a board may have when it is judged. Raises InputError if there is none."""
        if not self.board_size:
            raise InputError(f"{self.name} has no board")
        return range(max(1, self.play.hand_sizes[0] - self.hole_cards), self.board_size + 1)

    def has_the_rules_of(self, other: "Variant") -> bool:
        """Whether they differ at most in the size of the board, as `six` does from `holdem`."""
        rules = attrgetter("ranking", "faces", "hole_cards", "plays")
        return bool(rules(self) == rules(other))

    def in_deck(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        """The same cards. Raises InputError if the deck lacks one."""
        if outside := [card for card in cards if face_of(card) not in self.faces]:
            lowest, highest = (FACE_NAMES[self.faces[end]] for end in (0, -1))
            deck = f"the deck of {self.name}, which runs from the {lowest} to the {highest}"
            raise InputError(f"{card_name(outside[0])} is not in {deck}")
        return cards

    def _problem(self) -> str:
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", self.name) or self.name == ALL_VARIANTS:
            return "a name is a small letter and then up to 31 small letters, digits or hyphens"
        if self.plays not in _WAYS_TO_PLAY:
            return f"plays must be one of {', '.join(map(repr, _WAYS_TO_PLAY))}"
        faces = self.faces
        if not isinstance(faces, range) or faces.step != 1 or faces.start < 0 or faces.stop > 13:
            return "faces must be a range within 0..12, such as range(4, 13)"
        if len(faces) < 5:
            return "the deck must have at least five faces"
        if not 1 <= self.hole_cards <= self.cards:
            return f"hole_cards must be from 1 to {self.cards}"
        return self.play.problem()


@cache
def _play_of(variant: Variant) -> Play:
    module = import_module(f"{ways_to_play.__name__}.{variant.plays.replace(' ', '_')}")
    kind: type[Play] = getattr(module, variant.plays.title().replace(" ", ""))
    return kind(variant.name, variant.cards, variant.hole_cards, variant.faces, variant.ranking)
