"""Saving a game that is played at the terminal: `--save`, `--resume` and `save FILE`."""

import os
import shlex
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import click

from testbed.util.errors import InputError
from testbed.util.files import read_text, require_writable
from testbed.util.outputs import HeldFile
from testbed.util.text import printable

_LIMIT_MB = 1


class SavedGame:
    """Keeps the text of a game in progress in a file. `SavedGame.open` makes one.

    The game calls `update` with its whole text, at the start and after every change. To keep the
    user's comments, it should make that text by editing `resumed`. A game is never saved over
    another, since a person's moves cannot be computed again.
    """

    def __init__(self, stack: ExitStack) -> None:
        #: The text of the game to go on with, or nothing for a new game.
        self.resumed = ""
        self._stack = stack
        self._held: dict[str, HeldFile] = {}  # by real path
        self._file: HeldFile | None = None
        self._text = ""
        #: The text that leaving would not lose: as the game began, or as it was last written.
        self._safe_text = ""
        self._is_over = False
        self._failure: InputError | None = None

    @classmethod
    @contextmanager
    def open(cls, command: str, *, resume: Path | None, save: Path | None) -> Iterator[Self]:
        """The game is saved in `save`, or else in `resume`. `command` is as "testbed crib play".

        However the block ends, an unfinished game is then in a file or on the screen.
        """
        with ExitStack() as stack:
            game = cls(stack)
            if save and not (resume and os.path.realpath(save) == os.path.realpath(resume)):
                game._file = game._hold_new(save)
            elif resume and resume.is_file() and (save or _can_be_saved(resume)):
                game._file = game._hold(resume)
            if resume:  # only now, when no other game can be adding to it
                game.resumed = read_text(resume, limit_mb=_LIMIT_MB).replace("\r\n", "\n")
            try:
                yield game
            finally:
                game._leave(command)
            if game._failure:
                raise game._failure

    def update(self, text: str, *, is_over: bool) -> None:
        """If the file cannot be written, the player is told, and the game goes on."""
        self._text, self._is_over = text, is_over
        self._safe_text = self._safe_text or self.resumed or text
        if not self._file or (text == self._safe_text and self._file.content):
            self._failure = None
            return
        try:
            self._write(self._file)
        except InputError as error:
            if not self._failure:
                _say(f"Not saved: {error}. To save the game elsewhere, type `save FILE`.")
            self._failure = error

    def save_as(self, name: str) -> None:
        """Obey `save FILE`: save there now, and after every change."""
        if name:
            path = Path(name.strip("\"'"))
            with suppress(RuntimeError):  # no such user, so ~ is part of the name, as in a shell
                path = path.expanduser()
            file = self._held.get(os.path.realpath(path)) or self._hold_new(path)
        elif self._file:
            file = self._file
        else:
            raise InputError("name a file, as in `save game.txt`")
        self._write(file)
        _say(f"Saved in {file.path}.")

    def _hold(self, path: Path) -> HeldFile:
        file = self._stack.enter_context(HeldFile.open(path, limit_mb=_LIMIT_MB))
        self._held[os.path.realpath(path)] = file
        return file

    def _hold_new(self, path: Path) -> HeldFile:
        require_writable(path)
        # The second test is for a game that was saved there just before we had the lock.
        if (path.exists() and path.stat().st_size) or (file := self._hold(path)).content:
            self._held.pop(os.path.realpath(path), None)
            raise InputError(
                f"{path} already exists. Name another file, or if it is a saved game, go on with "
                "it by --resume"
            )
        return file

    def _write(self, file: HeldFile) -> None:
        """A file that was edited on Windows keeps its line ends and its byte order mark."""
        text = self._text.replace("\n", "\r\n") if b"\r\n" in file.content else self._text
        file.write("\ufeff" * file.content.startswith(BOM_UTF8) + text)
        self._file, self._safe_text, self._failure = file, self._text, None

    def _leave(self, command: str) -> None:
        if self._text != self._safe_text and (self._file or not self._is_over):
            _say(f"\n# This game is not saved. For --resume, it is:\n{self._text.rstrip()}")
        elif self._file and self._text and not self._is_over and not self._failure:
            _say(f"To go on: {command} --resume {shlex.quote(str(self._file.path))}")


def _can_be_saved(path: Path) -> bool:
    try:
        require_writable(path)
    except InputError:
        _say(f"{path} is read-only. To keep the moves that you add, type `save FILE`.")
        return False
    return True


def _say(text: str) -> None:
    click.echo(printable(text))
