"""The rules of Quantum Go Fish.

There are as many suits as players, four cards of each, and four cards in each starting hand. No
card has a suit until play proves it. A world is one way to deal that fits all that has been said.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from testbed import InputError
from testbed_gofish.engines import flow
from testbed_gofish.facts import FOUR, MOST_PLAYERS, Bounds, Engine, Fact, Gives, Holds, Lacks

Result: TypeAlias = Literal["all_known", "four_of_a_suit", "paradox", "repetition"]


class Ask(NamedTuple):
    target: int
    suit: int


class Turn(NamedTuple):
    """`yes` is None if the ask was itself a paradox, or has not been answered yet."""

    asker: int
    ask: Ask
    yes: bool | None

    @property
    def facts(self) -> tuple[Fact, Fact]:
        """What the ask reveals, and what its answer reveals."""
        return Holds(self.asker, self.ask.suit), _answer(self.asker, self.ask, bool(self.yes))

    def in_words(self, players: Sequence[str], suits: Sequence[str]) -> str:
        """The turn as a line of a transcript, given the names of the players and the suits."""
        asker, target, suit = players[self.asker], players[self.ask.target], suits[self.ask.suit]
        answer = {True: ": yes", False: ": no", None: "?"}[self.yes]
        return f"{asker} asks {target} for {suit}{answer}"


@dataclass(frozen=True, kw_only=True)
class Table:
    """A game between two turns. `Table.start(players)` makes one.

    `hands` has how many cards each player holds, and `named` is how many suits have names.
    `result` is None until the game is over. After a paradox, `bounds` is as it was before it.
    """

    hands: tuple[int, ...]
    bounds: Bounds
    turn: int = 0
    named: int = 0
    result: Result | None = None
    winner: int | None = None
    loser: int | None = None
    _engine: Engine = field(repr=False, compare=False)
    _knowledge: Any = field(repr=False, compare=False)
    _earlier: frozenset[object] = field(default=frozenset(), repr=False, compare=False)

    @staticmethod
    def start(players: int) -> "Table":
        return start(players, flow.ENGINE)

    @property
    def players(self) -> int:
        return len(self.hands)

    def worlds(self) -> int | None:
        """The number of worlds that are left, or None if they are too many to count."""
        return 0 if self.result == "paradox" else self._engine.worlds(self._knowledge)

    def asks(self) -> list[Ask]:
        """The legal asks: any opponent, for any suit that the asker might hold.

        Unnamed suits are all alike, so only the first of them is offered.
        """
        suits = range(0 if self.result else min(self.named + 1, self.players))
        opponents = [player for player in range(self.players) if player != self.turn]
        return [
            Ask(to, suit) for suit in suits if self.bounds[self.turn][suit][1] for to in opponents
        ]

    def answers(self, ask: Ask) -> list[bool]:
        """The answers that leave a world. There are none if the ask itself is a paradox."""
        asked = self._asked(ask)
        return [yes for yes in (True, False) if self._answered(asked, ask, yes) is not None]

    def after(self, ask: Ask, yes: bool) -> "Table":
        """An ask or an answer that leaves no world loses for whoever made it."""
        if (asked := self._asked(ask)) is None:
            return replace(self, result="paradox", loser=self.turn)
        if (knowledge := self._answered(asked, ask, yes)) is None:
            return replace(self, result="paradox", loser=ask.target)
        hands = list(self.hands)
        hands[self.turn] += yes
        hands[ask.target] -= yes
        return replace(
            self,
            hands=tuple(hands),
            bounds=self._engine.bounds(knowledge),
            turn=next(player for player in self._round_from(self.turn + 1) if hands[player]),
            named=max(self.named, ask.suit + 1),
            _knowledge=knowledge,
            _earlier=self._earlier | {self._position},
        )._judged(asker=self.turn)

    def _asked(self, ask: Ask) -> Any:
        """Asking proves that the asker holds the suit. One suit too many is a paradox."""
        if self.result:
            raise InputError("the game is over")
        if ask.target == self.turn or not 0 <= ask.target < self.players:
            raise InputError(f"player {self.turn} must ask an opponent, not player {ask.target}")
        if not 0 <= ask.suit <= self.named:
            raise InputError(f"there is no suit {ask.suit}; the next new one is {self.named}")
        if ask.suit == self.players:
            return None
        return self._engine.observe(self._knowledge, Holds(self.turn, ask.suit))

    def _answered(self, asked: Any, ask: Ask, yes: bool) -> Any:
        return None if asked is None else self._engine.observe(asked, _answer(self.turn, ask, yes))

    def _judged(self, asker: int) -> "Table":
        if all(least == most for hand in self.bounds for least, most in hand):
            return replace(self, result="all_known", winner=asker)
        for player in self._round_from(asker):
            if any(least == FOUR for least, _ in self.bounds[player]):
                return replace(self, result="four_of_a_suit", winner=player)
        return replace(self, result="repetition") if self._position in self._earlier else self

    def _round_from(self, first: int) -> list[int]:
        return [(first + step) % self.players for step in range(self.players)]

    @property
    def _position(self) -> object:
        """True bounds and the sizes of the hands leave no doubt about which worlds remain."""
        return self.turn, self.hands, self.bounds


def start(players: int, engine: Engine) -> Table:
    if not 2 <= players <= MOST_PLAYERS:
        raise InputError(f"a table has 2 to {MOST_PLAYERS} players, not {players}")
    knowledge = engine.begin(players)
    bounds = engine.bounds(knowledge)
    return Table(hands=(FOUR,) * players, bounds=bounds, _engine=engine, _knowledge=knowledge)


def _answer(asker: int, ask: Ask, yes: bool) -> Fact:
    """A yes moves one card."""
    return Gives(ask.target, ask.suit, asker) if yes else Lacks(ask.target, ask.suit)
