"""The rules of GuessMyCards.

One player holds some cards. The other guesses as many, and is told five numbers, until a guess is
the hand. Every guess counts, the last one too. The two is the lowest rank and the ace the highest.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from testbed import InputError, format_cards, parse_cards
from testbed.games import Card, checked_cards, counted, face_of, suit_of

Hand: TypeAlias = tuple[Card, ...]

#: Seven cards make 133,784,560 hands: a gigabyte to hold, and many seconds a move.
MOST_CARDS = 6
#: A game that lasts longer counts as one that never ends.
MOST_ROUNDS = 100
#: The games in the score of a solver that plays at random: the default number, and the fewest
#: whose mean is near enough to a normal distribution for its interval to hold.
SAMPLED_GAMES, FEWEST_SAMPLED_GAMES = 10_000, 100


class Feedback(NamedTuple):
    """How many of the hand's cards are each of these, in relation to the guess."""

    correct: int  #: in the guess
    lower: int  #: below its lowest rank
    same_rank: int  #: matched by one of its cards in rank; no card is matched twice
    higher: int  #: above its highest rank
    same_suit: int  #: matched by one of its cards in suit; no card is matched twice

    def __str__(self) -> str:
        return ",".join(map(str, self))


class Round(NamedTuple):
    guess: Hand
    feedback: Feedback

    @property
    def won(self) -> bool:
        return self.feedback.correct == len(self.guess)


Rounds: TypeAlias = tuple[Round, ...]


def feedback(answer: str | Iterable[Card], guess: str | Iterable[Card]) -> Feedback:
    """What the holder of `answer` says to `guess`. Both are text or numbers 0..51, of any size."""
    hand = as_hand(answer)
    guessed = as_hand(guess, len(hand))
    faces, guessed_faces = [*map(face_of, hand)], [*map(face_of, guessed)]
    lowest, highest = min(guessed_faces), max(guessed_faces)
    return Feedback(
        correct=len(set(hand) & set(guessed)),
        lower=sum(face < lowest for face in faces),
        same_rank=_matched(faces, guessed_faces),
        higher=sum(face > highest for face in faces),
        same_suit=_matched([*map(suit_of, hand)], [*map(suit_of, guessed)]),
    )


def _matched(held: list[int], guessed: list[int]) -> int:
    return sum(min(held.count(each), guessed.count(each)) for each in set(held))


def as_hand(given: str | Iterable[Card], size: int | None = None) -> Hand:
    """Distinct cards, lowest rank first."""
    cards = parse_cards(given) if isinstance(given, str) else checked_cards(given)
    if not cards:
        raise InputError("a hand needs at least one card")
    if size is not None and len(cards) != size:
        wanted = counted(size, "card")
        raise InputError(f"a guess must have {wanted}, as the hand does, not {format_cards(cards)}")
    return tuple(sorted(cards, key=lambda card: (face_of(card), card)))


def require_playable(cards: int) -> int:
    if not 1 <= cards <= MOST_CARDS:
        raise InputError(f"solvers play 1 to {MOST_CARDS} cards, not {cards}")
    return cards
