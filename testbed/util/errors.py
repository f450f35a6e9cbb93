"""What can go wrong, sorted by who has to fix it."""

import difflib
import errno
from collections.abc import Iterable
from pathlib import Path


class InputError(ValueError):
    """The user's input is wrong. The message names the cause and the place."""


class Unavailable(Exception):
    """This machine lacks something that a plugin needs. The message says what."""


class MachineError(Unavailable):
    """The machine failed, as when a disk is full. It ends the run, and is never a finding."""


#: The failures of a write that no program is to blame for.
DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)


def in_words(error: OSError) -> str:
    """The reason, after the file if there is one."""
    reason = error.strerror or str(error)
    return f"{error.filename}: {reason}" if error.filename else reason


def exception_at(error: BaseException, file: str = "", line: int = 0) -> str:
    """`KeyError: 'T' (mine.py, line 3)`. A SyntaxError's own text has its place."""
    said = f"{type(error).__name__}: {error}".removesuffix(": ")[:1000]
    has_place = file and not isinstance(error, SyntaxError)
    return f"{said} ({Path(file).name}, line {line})" if has_place else said


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no choice is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]}?" if close else ""


def misspelt_as(missing: str, present: Iterable[str]) -> str:
    """The same for a name that should be there: which of the `present` names may be meant."""
    return did_you_mean(missing, present).replace("Did you mean", "Is it misspelt as")
