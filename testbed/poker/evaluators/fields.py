"""Finding a function's value inside the object that it returns, for the option `--value`."""

import inspect
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

from testbed.model import heartbeat
from testbed.util.text import some_of

_MOST_FIELDS = 20


def access_code(name: str, result: Any, path: str) -> str:
    """The Python that leads from a result to its value, such as `.entry['rank']` or `.score()`.

    A timed loop has this written into it, so that it costs what it would in the user's own loop.
    `name` is the function's, and `Convention` has made sure that the `path` is only words and dots.
    """
    code = ""
    for part in path.split("."):
        if isinstance(result, Mapping) and part in result:
            code, result = f"{code}[{part!r}]", result[part]
        elif part.isdecimal() and isinstance(result, Sequence) and int(part) < len(result):
            code, result = f"{code}[{int(part)}]", result[int(part)]
        elif part.isidentifier() and hasattr(result, part):
            code, result = f"{code}.{part}", getattr(result, part)
            if inspect.isroutine(result):
                code, result = f"{code}()", result()
        else:
            others = f" but has {some_of(fields)}," if (fields := fields_of(result)) else ""
            what = f"{name} returned {_shown(result)}, which has no {part},{others}"
            raise heartbeat.fault("field", what)
    return code


def fields_of(result: Any) -> list[str]:
    """The keys, attributes and getters that may hold a value. A JavaScript object's hold None."""
    if isinstance(result, Mapping):
        pairs = (pair for pair in result.items() if str(pair[0]).isidentifier())
        names = [key for key, value in pairs if value is None or _may_be_a_value(value)]
        return names[:_MOST_FIELDS]
    if isinstance(result, Real) or type(result).__module__ in ("builtins", "numpy"):
        return []
    public = (each for each in dir(result) if not each.startswith("_"))
    return [*islice((each for each in public if _holds_a_value(result, each)), _MOST_FIELDS)]


def _holds_a_value(result: Any, name: str) -> bool:
    with suppress(Exception):  # a property may raise anything
        value = getattr(result, name)
        return _may_be_a_value(value() if name.startswith("get") and callable(value) else value)
    return False


def _may_be_a_value(value: object) -> bool:
    if isinstance(value, tuple | list):
        return bool(value) and all(map(_may_be_a_value, value))
    return isinstance(value, Real) and not isinstance(value, bool)


def _shown(result: object) -> str:
    has_a_repr = type(result).__repr__ is not object.__repr__
    return reprlib.repr(result) if has_a_repr else f"an object of the class {type(result).__name__}"
