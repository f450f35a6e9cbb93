"""A game at the terminal, between people and computer players in any mix."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TypeVar

import click

from testbed import InputError, games
from testbed.games import Connection, options
from testbed_gofish import display, names, refereeing, transcripts
from testbed_gofish.record import Record
from testbed_gofish.rules import Ask

Move = TypeVar("Move")

_HELP = """To ask, name a player and a suit, such as `{} Narwhal`. To answer, type yes or no.
At any time: hint, undo, table, save FILE, help or quit."""
_ASKING = "(?:for|do you have|have you got|have you|got)"
_NEW_SUITS = "Narwhal Butterfly Turtle Otter Falcon Gecko Walrus Badger Lemur Crab Zebra Moth Yak"


class _Undone(Exception):
    """The record has been wound back, so the question no longer stands."""


@dataclass
class Session:
    """`computers` are by seat. The game is written to `autosave` after every change."""

    record: Record
    computers: Mapping[int, Connection]
    adviser: Callable[[], AbstractContextManager[Connection]]
    seed: int
    as_text: Callable[[Record], str]
    autosave: Path | None = None
    #: Files that hold this game, which saving may replace.
    own_files: set[Path] = field(default_factory=set)
    #: The game as it began or was last written, which leaving would not lose.
    _saved: Record = field(init=False)

    def run(self) -> None:
        """However a game with people is cut short, its turns are in a file or on the screen."""
        people = len(self.computers) < len(self.record.players)
        self._saved = self.record
        try:
            self._play(people)
        finally:
            if people and self.record is not self._saved and not self.record.table.result:
                _say(f"\nThis game is not saved. For --resume, it is:\n{self.as_text(self.record)}")

    def _play(self, people: bool) -> None:
        if people:
            self._help()
        _say(display.hands(self.record))
        with suppress(EOFError):
            while True:
                with suppress(_Undone):
                    self._become(self.record)
                    while not self.record.table.result:
                        self._take_turn()
                    _say(f"\n{display.ending(self.record)}")
                    if not people:
                        return
                    self._prompt("Type undo, save FILE or quit: ", _game_over, _game_over)

    def _take_turn(self) -> None:
        ask, suit = self._get_ask()
        yes = self._get_answer(ask, suit) if self.record.table.answers(ask) else None
        self._become(self.record.after(ask, suit, yes))
        _say(f"\n{display.turn(self.record)}")

    def _get_ask(self) -> tuple[Ask, str]:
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

        def understand(reply: str) -> tuple[Ask, str]:
            ask, suit, note = record.understand(asker, *_target_and_suit(reply, record))
            if note or ask.suit == len(record.suits):
                _say(note or f"{suit} is a new suit.")
            return ask, suit

        if table.turn in self.computers:
            return chosen_by(self.computers[table.turn])
        suits = dict.fromkeys((*record.suits, "a new suit")[ask.suit] for ask in table.asks())
        return self._prompt(
            f"\n{asker} asks whom, for what ({', '.join(suits)})? ", understand, hint
        )

    def _get_answer(self, ask: Ask, suit: str) -> bool:
        table, players = self.record.table, self.record.players

        def chosen_by(connection: Connection) -> bool:
            return connection.call(refereeing.answer_of, table, ask, self._rng())

        def understand(reply: str) -> bool:
            if (word := reply.lower().rstrip(".!")) not in transcripts.ANSWERS:
                raise InputError("answer yes or no")
            return transcripts.ANSWERS[word]

        if ask.target in self.computers:
            return chosen_by(self.computers[ask.target])
        legal = ["yes" if yes else "no" for yes in table.answers(ask)]
        choices = " or ".join(legal) if len(legal) > 1 else f"only {legal[0]} is legal"
        return self._prompt(
            f"{players[ask.target]}, {players[table.turn]} asks you for {suit} ({choices}): ",
            understand,
            lambda connection: f"Say {'yes' if chosen_by(connection) else 'no'}.",
            after_own_ask=table.turn not in self.computers,
        )

    def _prompt(
        self,
        question: str,
        understand: Callable[[str], Move],
        hint: Callable[[Connection], str],
        *,
        after_own_ask: bool = False,
    ) -> Move:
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
                    self._undo(after_own_ask)
                case ["save", file] if "save" not in map(str.casefold, self.record.players):
                    self._save(file)
                case _:
                    return [understand(reply)]
            return []

        while not (moves := options.prompt(games.printable(question), obey)):
            pass
        return moves[0]

    def _undo(self, only_the_ask: bool) -> None:
        """Back to before the last turn in which a person had a say."""
        if not only_the_ask:
            spoke = [{t.asker, t.ask.target} - set(self.computers) for t in self.record.turns]
            if not any(spoke):
                raise InputError("there is nothing to undo")
            self._become(self.record.until(max(n for n, people in enumerate(spoke) if people)))
            _say(f"Back to turn {len(self.record.turns) + 1}.\n{display.hands(self.record)}")
        raise _Undone

    def _save(self, file: str) -> None:
        if not file:
            raise InputError("name a file, as in `save game.txt`")
        path = Path(file.strip("\"'")).expanduser()
        require_own(path, self.own_files)
        self._write(path)
        self.own_files.add(path.resolve())
        _say(f"Saved {path}.")

    def _become(self, record: Record) -> None:
        self.record = record
        if self.autosave:
            self._write(self.autosave)

    def _write(self, path: Path) -> None:
        games.write_text(path, self.as_text(self.record))
        self._saved = self.record

    def _help(self) -> None:
        _say(_HELP.format(self.record.players[-1]))

    def _rng(self) -> Random:
        """Of the turn alone, so that a computer repeats itself after an undo."""
        return Random(f"{self.seed} {len(self.record.turns)}")


def require_own(path: Path, own_files: set[Path]) -> None:
    games.require_writable(path)
    if path.exists() and path.resolve() not in own_files:
        raise InputError(f"{path} exists already; choose another name")


def _target_and_suit(reply: str, record: Record) -> tuple[str, str]:
    """`Green Narwhal`, `Green, do you have any Narwhals?` or `Blue asks Green for Narwhal`."""
    asker = re.escape(record.players[record.table.turn])
    words = re.sub(rf"(?i)^({asker} asks|ask) ", "", " ".join(reply.strip("?.!").split()))
    known = "|".join(map(re.escape, sorted(record.players, key=len, reverse=True)))
    if not (found := re.fullmatch(rf"(?i)({known}|[^ ,]+)[ ,]+(?:{_ASKING} )?(.+)", words)):
        raise InputError("name a player and a suit, or type help")
    if transcripts.ends_in_an_answer(found[2]):
        raise InputError("give only the ask; its answer comes next")
    return found[1], found[2]


def _game_over(_: object) -> str:
    raise InputError("the game is over")


def _say(text: str) -> None:
    click.echo(games.printable(text))
