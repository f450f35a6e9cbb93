"""What a hand is worth, and what an evaluator makes of it."""

from dataclasses import dataclass, field
from typing import Any

from testbed.model.cards import Card, card_name
from testbed.model.findings import Finding
from testbed.poker.rules.ranking import Rank


@dataclass(frozen=True)
class Judgement:
    """`hand_class` counts from 1, to 7462 in hold'em, and the larger wins. 0 is no low.

    `best` is the cards that play. It is empty if none do, or if the judge was an evaluator that
    cannot name them. `category` is what players call the hand, such as "flush" or "seven-high".

    `share` is the hand's part of the pot, from 0 to 1, against the hands that were judged with it.
    It is None if the hand is in no pot. In hi-lo the other fields are of the high hand, and `low`
    is the low one, if it qualifies.
    """

    cards: tuple[Card, ...]
    rank: Rank
    hand_class: int
    best: tuple[Card, ...]
    category: str = field(default="", compare=False)
    share: float | None = field(default=1.0, compare=False)
    low: "Judgement | None" = None

    def to_json(self) -> dict[str, Any]:
        cards = [card_name(card) for card in self.cards]
        low = {"low": self.low._worth()} if self.low else {}
        return {"cards": cards, **self._worth(), "share": self.share, **low}

    def _worth(self) -> dict[str, Any]:
        return {
            "rank": self.rank.name.lower(),
            "category": self.category,
            "class": self.hand_class,
            "best": [card_name(card) for card in self.best],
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
