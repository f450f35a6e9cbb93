"""Hands in plain words, for people."""

from collections.abc import Sequence

from testbed.model.cards import FACE_NAMES, FACES, Card, format_cards
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.ranking import ACE, Rank, Strength, rank_name
from testbed.poker.rules.variant import Variant, board_and_hole, is_like_omaha

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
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


def written(variant: Variant, cards: Sequence[Card]) -> str:
    """A hand's cards. Where it matters which are the board, they are `HOLE on BOARD`."""
    if not is_like_omaha(variant):
        return format_cards(cards)
    board, hole = board_and_hole(variant, cards)
    return f"{format_cards(hole)} on {format_cards(board)}"


def described(variant: Variant, cards: Sequence[Card]) -> str:
    """`Ks Kd 9h 7c 4d 3s 2h (pair, K-K-9-7-4)`."""
    strength = rules_of(variant).best_strength(cards)
    return f"{written(variant, cards)} ({with_faces(title(strength), strength)})"


def why_it_wins(winner: Strength, loser: Strength) -> str:
    if winner.category == loser.category:
        for ours, theirs in zip(winner.faces, loser.faces, strict=False):
            if ours != theirs:
                return f"its {FACE_NAMES[ours]} beats the other's {FACE_NAMES[theirs]}"
    return f"{a_category(winner.category)} beats {a_category(loser.category)}"


def hole_cards_used(variant: Variant, count: int) -> str:
    """`uses one hole card, and Omaha needs exactly two`."""
    game = "Omaha" if variant.name.startswith("omaha") else variant.name
    return f"uses {hole_cards(count)}, and {game} needs exactly two"


def hole_cards(count: int) -> str:
    return f"{_NUMBERS[count]} hole card{'' if count == 1 else 's'}"


def the_rules(variant: Variant) -> str:
    """A sentence to append to a message, if the variant has a summary."""
    return f" In {variant.name}, {variant.summary}." if variant.summary else ""
