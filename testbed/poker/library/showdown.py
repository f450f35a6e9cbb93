"""What hands are worth, by the rules and to an evaluator, and which of them win their pots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias

from testbed.model.cards import Card, card_name
from testbed.model.findings import Finding
from testbed.poker.library.given_hands import Hand
from testbed.poker.library.pots import payouts, winners
from testbed.poker.rules.best_hand import MOST_PLAYING
from testbed.poker.rules.lazy_numpy import np
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.variant import Variant

#: For each variant that decides a pot, whether each of the pot's hands wins in it.
Won: TypeAlias = tuple[tuple[bool, ...], ...]

_FEW_HANDS = 500  # plain Python judges these in less time than NumPy takes to start
_HANDS_AT_ONCE = 1 << 13
_NO_CARD = b"\xff"


@dataclass(frozen=True)
class Judgement:
    """`hand_class` counts from 1, to 7462 in hold'em, and the larger wins. 0 is no low.

    `best` is the cards that play. It is empty if none do, or if the judge was an evaluator that
    cannot name them. `category` is what players call the hand, such as "flush" or "seven-high".

    `share` is the hand's part of the pot, from 0 to 1, against the hands that were judged with it.
    It is None if the hand is in no pot. In hi-lo the other fields are of the high hand, and `low`
    is the low one, if it qualifies. `payout` is the player's chips, if stakes were given.
    """

    cards: tuple[Card, ...]
    rank: Rank
    hand_class: int
    best: tuple[Card, ...]
    category: str = field(default="", compare=False)
    share: float | None = field(default=1.0, compare=False)
    low: "Judgement | None" = None
    payout: int | None = field(default=None, compare=False)

    def to_json(self) -> dict[str, Any]:
        cards = [card_name(card) for card in self.cards]
        low = {"low": _worth(self.low)} if self.low else {}
        payout = {} if self.payout is None else {"payout": self.payout}
        return {"cards": cards, **_worth(self), "share": self.share, **payout, **low}


def _worth(judgement: Judgement) -> dict[str, Any]:
    return {
        "rank": judgement.rank.name.lower(),
        "category": judgement.category,
        "class": judgement.hand_class,
        "best": [card_name(card) for card in judgement.best],
    }


@dataclass(frozen=True)
class Evaluation:
    """An evaluator's value for a hand, the judgement that follows from it, and what is wrong.

    There is no judgement if the evaluator's answers do not amount to one, or if it would hide that
    the evaluator compares this hand wrongly with another. Then there is a mistake.
    """

    #: As text if it is not an integer. An evaluator that compares two hands has none.
    value: int | str | None
    judgement: Judgement | None
    mistake: Finding | None


class Ranked(NamedTuple):
    """The class of each hand in one variant, and its cards that play."""

    variant: Variant
    classes: list[int]
    best: list[bytes]

    @classmethod
    def by_the_rules(cls, variant: Variant, hands: Sequence[bytes]) -> Self:
        play = variant.play
        if len(hands) <= _FEW_HANDS:
            best = [bytes(play.best_cards(hand)) for hand in hands]
            return cls(variant, [*map(play.class_of, hands)], best)
        sizes, classes = np.array([*map(len, hands)]), np.empty(len(hands), np.uint16)
        playing = np.empty((len(hands), MOST_PLAYING), np.uint8)
        for size in play.hand_sizes:
            alike = np.flatnonzero(sizes == size)
            for start in range(0, len(alike), _HANDS_AT_ONCE):
                some = alike[start : start + _HANDS_AT_ONCE]
                cards = b"".join([hands[n] for n in some.tolist()])
                rows = np.frombuffer(cards, np.uint8).reshape(-1, size)
                classes[some] = found = play.oracle.classes(rows)
                playing[some] = play.oracle.best_cards(rows, found, ord(_NO_CARD))
        best = [row.rstrip(_NO_CARD) for row in playing.view(f"V{MOST_PLAYING}")[:, 0].tolist()]
        return cls(variant, classes.tolist(), best)

    def judgement(self, index: int, hand: Hand) -> Judgement:
        hand_class, best = self.classes[index], tuple(self.best[index])
        strength = self.variant.play.strengths[hand_class]
        return Judgement(tuple(hand.cards), strength.rank, hand_class, best, strength.category)


class Showdown(NamedTuple):
    """`rankings` are the high and, in hi-lo, the low. An evaluator may add `evaluations`."""

    hands: Sequence[Hand]
    pots: Sequence[Sequence[int]]
    rankings: Sequence[Ranked]
    evaluations: Sequence[Evaluation]
    #: The chips that each player put in, if those were given. The hands are then all in one pot.
    stakes: Sequence[int] = ()

    def payouts(self) -> list[int]:
        return payouts(self.stakes, self.who_wins)

    def who_wins(self, pot: Sequence[int]) -> Won:
        return tuple([winners([*map(each.classes.__getitem__, pot)]) for each in self.rankings])
