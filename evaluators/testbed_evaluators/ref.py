"""REF: the rules, as plainly as they can be written.

Score each of the 21 five-card hands in the seven cards, and keep the best. A score is the rank and
then the five faces in the order in which they decide, written as hexadecimal digits.
"""

from collections.abc import Sequence
from itertools import combinations

import testbed
from testbed.poker import Rank

ACE = 12
WHEEL = [ACE, 3, 2, 1, 0]  # A-5-4-3-2


def score(five: Sequence[int]) -> int:
    faces = sorted((card % 13 for card in five), reverse=True)
    faces = sorted(faces, key=faces.count, reverse=True)  # groups first, higher faces still ahead
    copies = [faces.count(face) for face in faces]
    flush = len({card // 13 for card in five}) == 1
    straight = copies[0] == 1 and (faces[0] - faces[4] == 4 or faces == WHEEL)
    if faces == WHEEL:
        faces = [3, 2, 1, 0, ACE]

    if straight and flush:
        rank = Rank.STRAIGHT_FLUSH
    elif copies == [4, 4, 4, 4, 1]:
        rank = Rank.FOUR_OF_A_KIND
    elif copies == [3, 3, 3, 2, 2]:
        rank = Rank.FULL_HOUSE
    elif flush:
        rank = Rank.FLUSH
    elif straight:
        rank = Rank.STRAIGHT
    elif copies == [3, 3, 3, 1, 1]:
        rank = Rank.THREE_OF_A_KIND
    elif copies == [2, 2, 2, 2, 1]:
        rank = Rank.TWO_PAIR
    elif copies == [2, 2, 1, 1, 1]:
        rank = Rank.PAIR
    else:
        rank = Rank.HIGH_CARD

    value = int(rank)
    for face in faces:
        value = 16 * value + face
    return value


@testbed.hookimpl
def pet_info() -> testbed.EvaluatorInfo:
    summary = "The reference: the plain rules, on all 21 five-card hands"
    return testbed.EvaluatorInfo("REF", hand_size=8, summary=summary, revision="1")


@testbed.hookimpl
def pet_init() -> int:
    return 0


@testbed.hookimpl
def pet_makecard(card: int) -> int:
    return card


@testbed.hookimpl
def pet_addcard(hand: list[int], card: int) -> None:
    """The last slot counts the cards in the first seven."""
    hand[hand[7]] = card
    hand[7] += 1


@testbed.hookimpl
def pet_evaluate(hand: list[int]) -> int:
    return max(score(five) for five in combinations(hand[:7], 5))


@testbed.hookimpl
def pet_rank(value: int) -> int:
    return value // 16**5


@testbed.hookimpl
def pet_ranktran(rank: int) -> int:
    return rank


@testbed.hookimpl
def pet_decode(hand: list[int], value: int) -> tuple[int, Sequence[int]]:
    return pet_rank(value), next(five for five in combinations(hand[:7], 5) if score(five) == value)


@testbed.hookimpl
def pet_cleanup() -> None:
    pass
