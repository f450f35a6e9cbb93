"""Hands in plain words, for people."""

from collections.abc import Sequence

from testbed.model.cards import FACE_NAMES, FACES, Card
from testbed.poker.rules.ranking import ACE, Rank, Strength, rank_name
from testbed.poker.rules.variant import Variant

_TAKE_AN_ARTICLE = ("straight", "flush", "full house", "hand")  # how such categories end


def a_category(category: str) -> str:
    """`a flush`, `two pair` or `seven-high`."""
    takes_one = category == "pair" or category.endswith(_TAKE_AN_ARTICLE)
    return f"a {category}" if takes_one else category


def a_rank(rank: int) -> str:
    """The same for a Rank, or for whatever number an evaluator gave as one."""
    if not Rank.HIGH_CARD <= rank <= Rank.STRAIGHT_FLUSH:
        return f"{rank} (not a valid rank)"
    return a_category(rank_name(rank))


def title(strength: Strength) -> str:
    """The category as players say it."""
    royal = strength.rank == Rank.STRAIGHT_FLUSH and strength.faces[0] == ACE
    return "royal flush" if royal else strength.category


def faces_of(strength: Strength) -> str:
    """`K-K-9-7-4`, or `A-2-3-4-5` for a straight, which people read upwards."""
    upwards = strength.rank in (Rank.STRAIGHT, Rank.STRAIGHT_FLUSH)
    return "-".join(FACES[face] for face in (strength.faces[::-1] if upwards else strength.faces))


def with_faces(words: str, strength: Strength) -> str:
    """`pair, K-K-9-7-4`. A hand that does not qualify has no faces."""
    return f"{words}, {faces_of(strength)}" if strength.faces else words


def described(variant: Variant, cards: Sequence[Card]) -> str:
    """`Ks Kd 9h 7c 4d 3s 2h (pair, K-K-9-7-4)`."""
    strength = variant.play.best_strength(cards)
    return f"{variant.play.written(cards)} ({with_faces(title(strength), strength)})"


def why_it_wins(winner: Strength, loser: Strength) -> str:
    if winner.category == loser.category:
        for ours, theirs in zip(winner.faces, loser.faces, strict=False):
            if ours != theirs:
                return f"its {FACE_NAMES[ours]} beats the other's {FACE_NAMES[theirs]}"
    return f"{a_category(winner.category)} beats {a_category(loser.category)}"


def the_rules(variant: Variant) -> str:
    """A sentence to append to a message, if the variant has a summary."""
    return f" In {variant.name}, {variant.summary}." if variant.summary else ""
