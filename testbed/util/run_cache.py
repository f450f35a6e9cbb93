"""Results that the workers of one run share, so that only the first to need one computes it.

A run starts many worker processes, which would each ask the compiler the same questions and deal
the same hands. The results are kept in a temporary folder that is deleted when the run ends, so
they cannot be out of date in a later run.
"""

import hashlib
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from testbed.util.files import replacing

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

#: The folder of the current run, or "" outside a run. Workers inherit it from the host.
folder: ContextVar[str] = ContextVar("folder", default="")


@contextmanager
def one_run() -> Iterator[None]:
    """The block is one run, or part of the run that it is already in."""
    if folder.get():
        yield
        return
    with tempfile.TemporaryDirectory(prefix="testbed-", ignore_cleanup_errors=True) as path:
        token = folder.set(path)
        try:
            yield
        finally:
            folder.reset(token)


def once_per_run(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A decorator that lets the worker processes of one run share a slow function's results.

    The results must be picklable. They are looked up by the function's name and the `repr` of its
    arguments, so that must show all of each argument. A long NumPy array's does not.
    """
    if "<" in function.__qualname__:  # a lambda or a closure, whose name others may share
        raise TypeError(f"once_per_run needs a top-level function, not {function.__qualname__}")

    @wraps(function)
    def shared(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if not folder.get():
            return function(*arguments, **keywords)
        call = repr((function.__module__, function.__qualname__, arguments, keywords))
        file = Path(folder.get(), hashlib.sha256(call.encode()).hexdigest())
        result: Result
        if file.exists():
            with file.open("rb") as saved:
                result = pickle.load(saved)
            return result
        result = function(*arguments, **keywords)
        # On a full disk, the next worker computes it again.
        with suppress(OSError), replacing(file) as draft:
            draft.write_bytes(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        return result

    return shared
