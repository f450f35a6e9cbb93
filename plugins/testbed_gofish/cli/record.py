"""A game with names: who is playing, what the suits are called, and each turn so far."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from testbed import InputError
from testbed_gofish import rules
from testbed_gofish.cli import names
from testbed_gofish.engines import flow
from testbed_gofish.facts import Engine
from testbed_gofish.rules import Ask, Table, Turn

MOST_TURNS = 2000


@dataclass(frozen=True)
class Record:
    """`tables` has the table at the start and after each turn.

    `suits` may have one more name than there are suits, since naming it was the last paradox.
    `unanswered` is the first half of the next turn. Its suit is in `suits` already.
    `computers` has the solver at each seat that is not a person's.
    """

    players: tuple[str, ...]
    tables: tuple[Table, ...]
    suits: tuple[str, ...] = ()
    turns: tuple[Turn, ...] = ()
    unanswered: Turn | None = None
    computers: Mapping[int, str] = field(default_factory=dict, hash=False)

    @staticmethod
    def start(players: Iterable[str], engine: Engine = flow.ENGINE) -> "Record":
        seated = tuple(map(names.tidy, players))
        table = rules.start(len(seated), engine)
        for seat, name in enumerate(seated):
            if names.find_player(name, seated) != seat:
                raise InputError(f"two players are called {name}")
        return Record(seated, (table,))

    @property
    def table(self) -> Table:
        return self.tables[-1]

    def line_for(self, turn: Turn) -> str:
        return turn.in_words(self.players, self.suits)

    def understand(self, asker: str, target: str, suit: str) -> tuple[Ask, str, str]:
        """An ask in words as numbers, with the suit's name and any note about that name."""
        asking, asked = (names.find_player(name, self.players) for name in (asker, target))
        if self.table.result:
            raise InputError(f"the game ended on turn {len(self.turns)}")
        if self.unanswered:
            raise InputError("the ask before this needs an answer: end it with `: yes` or `: no`")
        if asking != self.table.turn:
            mover = self.players[self.table.turn]
            raise InputError(f"it is {mover}'s turn, and not {self.players[asking]}'s")
        if asked == asking:
            raise InputError(f"{self.players[asking]} must ask an opponent")
        name = names.suit_name(suit)
        number, note = names.find_suit(name, self.suits)
        return Ask(asked, number), (*self.suits, name)[number], note

    def after(self, ask: Ask, suit: str, yes: bool | None) -> "Record":
        """If `yes` is None, the ask is left unanswered, unless it is a paradox."""
        if len(self.turns) == MOST_TURNS:
            raise InputError(f"a game may have at most {MOST_TURNS:,} turns")
        suits = (*self.suits, suit) if ask.suit == len(self.suits) else self.suits
        if not self.table.answers(ask):
            yes = None
        elif yes is None:
            return replace(self, suits=suits, unanswered=Turn(self.table.turn, ask, None))
        return Record(
            self.players,
            (*self.tables, self.table.after(ask, bool(yes))),
            suits,
            (*self.turns, Turn(self.table.turn, ask, yes)),
            computers=self.computers,
        )

    def renamed(self, suit: int, text: str) -> "Record":
        name, before, after = names.suit_name(text), self.suits[:suit], self.suits[suit + 1 :]
        others = before + after
        if (other := names.find_suit(name, others)[0]) < len(others):
            raise InputError(f"another suit is called {others[other]}")
        return replace(self, suits=(*before, name, *after))

    def until(self, turns: int) -> "Record":
        """The record as it stood after so many turns."""
        named = max((turn.ask.suit + 1 for turn in self.turns[:turns]), default=0)
        return Record(
            self.players,
            self.tables[: turns + 1],
            self.suits[:named],
            self.turns[:turns],
            computers=self.computers,
        )
