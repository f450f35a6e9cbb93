"""What can go wrong, sorted by who has to fix it."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The user's input is wrong. The message names the cause and the place."""


class Unavailable(Exception):
    """This machine lacks something that a plugin needs. The message says what."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no choice is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f" Did you mean {by_lower[close[0]]}?" if close else ""


def misspelt_as(missing: str, present: Iterable[str]) -> str:
    """The same for a name that should be there: which of the `present` names may be meant."""
    return did_you_mean(missing, present).replace("Did you mean", "Is it misspelt as")
