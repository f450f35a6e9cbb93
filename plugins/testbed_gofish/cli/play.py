"""A game at the terminal, between people and computer players in any mix."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeVar

import click

from testbed import InputError, games
from testbed.games import Connection, SavedGame, options
from testbed_gofish import refereeing
from testbed_gofish.cli import display, names, replies, transcripts
from testbed_gofish.cli.record import Record
from testbed_gofish.cli.replies import Query, TypedTurn
from testbed_gofish.rules import Ask

Move = TypeVar("Move")

_HELP = """To ask, name a player and a suit, such as `{0} Narwhal`. Names may be shortened.
To answer, type yes, no or go fish. Or type the whole turn: `{0} Narwhal no`.
At any time: hint, undo, table, log, rename SUIT to NAME, save FILE, help or quit."""
_NEW_SUITS = "Narwhal Butterfly Turtle Otter Falcon Gecko Walrus Badger Lemur Crab Zebra Moth Yak"


class _Changed(Exception):
    """An undo or a renaming has changed the record, so the question no longer stands."""


@dataclass
class Session:
    """`computers` are by seat. `as_text` gives the transcript to save."""

    record: Record
    computers: Mapping[int, Connection]
    adviser: Callable[[], AbstractContextManager[Connection]]
    seed: int
    as_text: Callable[[Record], str]
    saved: SavedGame

    def run(self) -> None:
        people = len(self.computers) < len(self.record.players)
        if people:
            self._help()
        _say(display.hands(self.record))
        with suppress(EOFError):
            while True:
                with suppress(_Changed):
                    self._become(self.record)
                    while not self.record.table.result:
                        self._take_turn()
                    _say(f"\n{display.ending(self.record)}")
                    if not people:
                        return
                    self._prompt("Type undo, save FILE or quit: ", _game_over, _game_over)

    def _take_turn(self) -> None:
        """An ask is recorded, and so saved, before its answer is known."""
        typed = None
        if not self.record.unanswered:
            ask, suit, typed = self._get_ask()
            self._become(self.record.after(ask, suit, None))
        if waiting := self.record.unanswered:
            ask, suit = waiting.ask, self.record.suits[waiting.ask.suit]
            self._become(self.record.after(ask, suit, self._get_answer(ask, suit, typed)))
        _say(f"\n{display.turn(self.record)}")

    def _get_ask(self) -> tuple[Ask, str, bool | None]:
        """The next ask, the suit's name, and the answer if that was typed on the same line."""
        record, table = self.record, self.record.table
        asker = record.players[table.turn]

        def chosen_by(connection: Connection) -> tuple[Ask, str]:
            ask = connection.call(refereeing.ask_of, table, self._rng())
            unused = (
                n for n in _NEW_SUITS.split() if names.find_suit(n, record.suits)[0] >= table.named
            )
            return ask, (*record.suits, next(unused))[ask.suit]

        def hint(connection: Connection) -> str:
            ask, suit = chosen_by(connection)
            return f"Ask {record.players[ask.target]} for {suit}."

        if table.turn in self.computers:
            return *chosen_by(self.computers[table.turn]), None
        suits = dict.fromkeys((*record.suits, "a new suit")[ask.suit] for ask in table.asks())
        question = f"\n{asker} asks whom, for what ({', '.join(suits)})? "
        typed: TypedTurn | Query | None = None
        while not isinstance(typed, TypedTurn):
            if typed:
                typed = self._prompt(typed.question, partial(self._settle, typed), hint)
            else:
                typed = self._prompt(question, self._read, hint)
        if typed.note:
            _say(typed.note)
        return typed.ask, typed.suit, typed.yes

    def _read(self, reply: str) -> TypedTurn | Query:
        return replies.turn_in(reply, self.record)

    def _settle(self, query: Query, reply: str) -> TypedTurn | Query | None:
        """The person may answer the query, or type the turn again. None withdraws the turn."""
        yes = transcripts.answer_in(reply)
        word = reply.lower() if yes is None else _word(yes)
        if word in query.outcomes:
            return query.outcomes[word]
        return self._read(reply) if yes is None else None

    def _get_answer(self, ask: Ask, suit: str, typed: bool | None) -> bool:
        """`typed` is the answer, if it came on one line with the ask."""
        table, players = self.record.table, self.record.players

        def chosen_by(connection: Connection) -> bool:
            return connection.call(refereeing.answer_of, table, ask, self._rng())

        def hint(connection: Connection) -> str:
            return f"Say {_word(chosen_by(connection))}."

        def understand(reply: str) -> bool:
            if (yes := transcripts.answer_in(reply)) is None:
                raise InputError("answer yes or no")
            return yes

        def understand_or_lose(reply: str) -> bool | None:
            return None if reply.lower() == "lose" else understand(reply)

        if ask.target in self.computers:
            return chosen_by(self.computers[ask.target])
        legal = table.answers(ask)
        if typed is None:
            choices = "yes or no" if len(legal) > 1 else f"only {_word(legal[0])} is legal"
            question = f"{players[ask.target]}, {players[table.turn]} asks you for {suit}"
            typed = self._prompt(f"{question} ({choices}): ", understand, hint)
        while typed not in legal:
            question = (
                f"Saying {_word(typed)} would be a paradox. "
                f"{players[ask.target]}, say {_word(not typed)}, or type lose: "
            )
            if (again := self._prompt(question, understand_or_lose, hint)) is None:
                break
            typed = again
        return typed

    def _prompt(
        self, question: str, understand: Callable[[str], Move], hint: Callable[[Connection], str]
    ) -> Move:
        players = [name.casefold() for name in self.record.players]

        def obey(reply: str) -> list[Move]:
            word, _, rest = reply.partition(" ")
            match [word.lower(), rest.strip()]:
                case ["help" | "?", ""]:
                    self._help()
                case ["table", ""]:
                    _say(display.hands(self.record))
                case ["hint", ""]:
                    with self.adviser() as connection:
                        _say(hint(connection))
                case ["undo", ""]:
                    self._undo()
                case ["log", ""]:
                    _say(transcripts.as_text(self.record, numbered=True).rstrip())
                case ["rename", words] if "rename" not in players:
                    self._rename(words)
                case ["save", file] if "save" not in players:
                    self.saved.save_as(file)
                case _:
                    return [understand(reply)]
            return []

        while not (moves := options.prompt(games.printable(question), obey)):
            pass
        return moves[0]

    def _undo(self) -> None:
        """Take back a person's unanswered ask, or else the last turn in which one had a say."""
        record = self.record
        spoke = [{t.asker, t.ask.target} - set(self.computers) for t in record.turns]
        if record.unanswered and record.unanswered.asker not in self.computers:
            self._become(record.until(len(record.turns)))
        elif any(spoke):
            self._become(record.until(max(n for n, people in enumerate(spoke) if people)))
            _say(f"Back to turn {len(self.record.turns) + 1}.\n{display.hands(self.record)}")
        else:
            raise InputError("there is nothing to undo")
        raise _Changed

    def _rename(self, words: str) -> None:
        suit, name = replies.renaming_in(words, self.record)
        old = self.record.suits[suit]
        self._become(self.record.renamed(suit, name))
        _say(f"{old} is now called {self.record.suits[suit]}.")
        raise _Changed

    def _become(self, record: Record) -> None:
        self.record = record
        self.saved.update(self.as_text(record), is_over=bool(record.table.result))

    def _help(self) -> None:
        _say(_HELP.format(self.record.players[-1]))

    def _rng(self) -> Random:
        """The seed depends only on the turn, so that a computer repeats its move after an undo."""
        return Random(f"{self.seed} {len(self.record.turns)}")


def _word(yes: bool) -> str:
    return "yes" if yes else "no"


def _game_over(_: object) -> str:
    raise InputError("the game is over")


def _say(text: str) -> None:
    click.echo(games.printable(text))
