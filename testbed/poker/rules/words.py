"""Hands in plain words, for people."""

from collections.abc import Sequence

from testbed.core.cards import FACES, Card, format_cards
from testbed.poker.rules.ranking import ACE, Rank, Strength
from testbed.poker.rules.variants import Variant

_FACE_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)
_TAKE_AN_ARTICLE = {Rank.PAIR, Rank.STRAIGHT, Rank.FLUSH, Rank.FULL_HOUSE, Rank.STRAIGHT_FLUSH}


def rank_name(rank: int) -> str:
    return Rank(rank).name.lower().replace("_", " ")


def a_rank(rank: int) -> str:
    """`a flush` or `two pair`, for a Rank or for whatever number an evaluator gave as one."""
    if not Rank.HIGH_CARD <= rank <= Rank.STRAIGHT_FLUSH:
        return f"{rank} (not a valid rank)"
    return f"a {rank_name(rank)}" if rank in _TAKE_AN_ARTICLE else rank_name(rank)


def title(strength: Strength) -> str:
    """The rank as players say it."""
    royal = strength.rank == Rank.STRAIGHT_FLUSH and strength.faces[0] == ACE
    return "royal flush" if royal else rank_name(strength.rank)


def faces_of(strength: Strength) -> str:
    """`K-K-9-7-4`, or `A-2-3-4-5` for a straight, which people read upwards."""
    upwards = strength.rank in (Rank.STRAIGHT, Rank.STRAIGHT_FLUSH)
    return "-".join(FACES[face] for face in (strength.faces[::-1] if upwards else strength.faces))


def described(variant: Variant, cards: Sequence[Card]) -> str:
    """`Ks Kd 9h 7c 4d 3s 2h (pair, K-K-9-7-4)`."""
    strength = variant.best_strength(cards)
    return f"{format_cards(cards)} ({title(strength)}, {faces_of(strength)})"


def why_it_wins(winner: Strength, loser: Strength) -> str:
    if winner.rank != loser.rank:
        return f"{a_rank(winner.rank)} beats {a_rank(loser.rank)}"
    higher, lower = next((a, b) for a, b in zip(winner.faces, loser.faces, strict=True) if a != b)
    return f"its {_FACE_NAMES[higher]} beats the other's {_FACE_NAMES[lower]}"
