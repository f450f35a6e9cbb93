"""REF: the rules, as plainly as they can be written.

Score every choice of cards that the variant allows, such as the 21 fives in seven cards, and keep
the best. A score is the rank and then the five faces in the order in which they decide, written as
hexadecimal digits. Where the lowest hand wins, it is negative.

A score depends only on the cards' faces and on how many suits they have. In Omaha, where a hand has
up to 150 choices, each score is worked out once and kept. Otherwise its check would take minutes.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations

import testbed
from testbed.poker import Rank

Cards = Sequence[int]
Faces = tuple[int, ...]
#: The score of some cards, from their faces and their number of different suits.
Ranking = Callable[[Faces, int], int]

ACE = 12
WHEEL = [ACE, 3, 2, 1, 0]  # A-5-4-3-2
SHORT_WHEEL = [ACE, 7, 6, 5, 4]  # A-9-8-7-6
#: What the rank's digit is worth in a score, and the digit in front of that.
RANK_DIGIT, FRONT_DIGIT = 16**5, 16**6
#: Below every other score. Its rank's digit is 0.
WORTHLESS = -FRONT_DIGIT

RANK_OF_COPIES: dict[tuple[int, ...], Rank] = {
    (4, 4, 4, 4, 1): Rank.FOUR_OF_A_KIND,
    (3, 3, 3, 2, 2): Rank.FULL_HOUSE,
    (3, 3, 3, 1, 1): Rank.THREE_OF_A_KIND,
    (2, 2, 2, 2, 1): Rank.TWO_PAIR,
    (2, 2, 1, 1, 1): Rank.PAIR,
    (1, 1, 1, 1, 1): Rank.HIGH_CARD,
}


def grouped(faces: Iterable[int]) -> tuple[Rank, list[int]]:
    """The rank of five faces, but for straights and flushes, and the order in which they decide."""
    faces = sorted(faces, reverse=True)
    faces = sorted(faces, key=faces.count, reverse=True)  # groups first, higher faces still ahead
    return RANK_OF_COPIES[tuple([faces.count(face) for face in faces])], faces


def score(rank: Rank, digits: Iterable[int]) -> int:
    value = int(rank)
    for digit in digits:
        value = 16 * value + digit
    return value


def rank_of(value: int) -> Rank:
    return Rank(abs(value) // RANK_DIGIT % 16)


def ace_low(face: int) -> int:
    """1 for an ace, 2 for a two, and so on up to 13 for a king."""
    return 1 if face == ACE else face + 2


def high(five: Faces, suits: int, wheel: list[int] | None = WHEEL) -> int:
    """The usual ranking. `wheel` is the straight in which the ace plays low."""
    rank, faces = grouped(five)
    flush = suits == 1
    straight = rank == Rank.HIGH_CARD and (faces[0] - faces[4] == 4 or faces == wheel)
    if faces == wheel:
        faces = [*faces[1:], ACE]

    if straight and flush:
        rank = Rank.STRAIGHT_FLUSH
    elif flush:
        rank = Rank.FLUSH
    elif straight:
        rank = Rank.STRAIGHT
    return score(rank, faces)


def short_deck(five: Faces, suits: int, three_beats_straight: bool = False) -> int:
    """A flush beats a full house. The rank's place in the new order goes in front of the score."""
    order = [Rank.HIGH_CARD, Rank.PAIR, Rank.TWO_PAIR]
    if three_beats_straight:
        order += [Rank.STRAIGHT, Rank.THREE_OF_A_KIND]
    else:
        order += [Rank.THREE_OF_A_KIND, Rank.STRAIGHT]
    order += [Rank.FULL_HOUSE, Rank.FLUSH, Rank.FOUR_OF_A_KIND, Rank.STRAIGHT_FLUSH]
    value = high(five, suits, SHORT_WHEEL)
    return order.index(rank_of(value)) * FRONT_DIGIT + value


def short_deck_trips(five: Faces, suits: int) -> int:
    return short_deck(five, suits, three_beats_straight=True)


def deuce_to_seven(five: Faces, suits: int) -> int:
    """The worst high hand wins, and an ace is always high."""
    return -high(five, suits, wheel=None)


def ace_to_five(five: Faces, suits: int) -> int:
    """The lowest hand wins. An ace is low, and straights and flushes do not count."""
    return -score(*grouped(map(ace_low, five)))


def eight_or_better(five: Faces, suits: int) -> int:
    """A low needs five different faces, and none above the eight."""
    faces = set(map(ace_low, five))
    return ace_to_five(five, suits) if len(faces) == 5 and max(faces) <= 8 else WORTHLESS


def badugi(held: Faces, suits: int) -> int:
    """No two may share a face or a suit. The most cards win, and then the lowest."""
    faces = set(map(ace_low, held))
    if not len(faces) == suits == len(held):
        return WORTHLESS
    missing = [15] * (5 - len(held))  # each is worse than a king
    return -score(Rank.HIGH_CARD, missing + sorted(faces, reverse=True))


def any_five(hand: Cards) -> Iterable[Cards]:
    return combinations(hand, 5)


def three_and_two(hand: Cards) -> Iterable[Cards]:
    board, hole = hand[:5], hand[5:]
    return (three + two for three in combinations(board, 3) for two in combinations(hole, 2))


def one_to_four(hand: Cards) -> Iterable[Cards]:
    return (cards for count in (1, 2, 3, 4) for cards in combinations(hand, count))


#: For each variant, which cards may play, and what they score.
RULES: dict[str, tuple[Callable[[Cards], Iterable[Cards]], Ranking]] = {
    "holdem": (any_five, high),
    "six": (any_five, high),
    "five": (any_five, high),
    "omaha": (three_and_two, high),
    "omaha5": (three_and_two, high),
    "omaha6": (three_and_two, high),
    "omaha-low": (three_and_two, eight_or_better),
    "omaha5-low": (three_and_two, eight_or_better),
    "short-deck": (any_five, short_deck),
    "short-deck-trips": (any_five, short_deck_trips),
    "razz": (any_five, ace_to_five),
    "stud-low": (any_five, eight_or_better),
    "deuce-seven": (any_five, deuce_to_seven),
    "badugi": (one_to_four, badugi),
}

_choices, _ranking = RULES["holdem"]


def score_of(cards: Cards, ranking: Ranking) -> int:
    faces = sorted([card % 13 for card in cards])
    return ranking(tuple(faces), len({card // 13 for card in cards}))


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "The reference: the plain rules, on every choice of cards"
    return testbed.EvaluatorInfo(
        "REF", hand_size=0, summary=summary, revision="1", variants=tuple(RULES)
    )


@testbed.hookimpl
def pet_init(variant: str = "holdem") -> int:
    global _choices, _ranking
    _choices, ranking = RULES[variant]
    _ranking = cache(ranking) if _choices is three_and_two else ranking
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    return card


@testbed.hookimpl
def pet_addcard(hand: list[int], card: int) -> None:
    hand.append(card)


@testbed.hookimpl
def pet_evaluate(hand: list[int]) -> int:
    return max(score_of(cards, _ranking) for cards in _choices(hand))


@testbed.hookimpl
def pet_rank(value: int) -> int:
    return rank_of(value)


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return rank


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Cards]:
    if value == WORTHLESS:
        return Rank.INVALID, ()
    best = next(cards for cards in _choices(hand) if score_of(cards, _ranking) == value)
    return rank_of(value), best


@testbed.hookimpl
def pet_cleanup() -> None:
    pass
