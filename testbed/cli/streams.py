"""Standard streams that are closed, or that cannot be written."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

from testbed.util.system import IS_WINDOWS

_READER_LEFT = 141  # 128 + SIGPIPE, which a shell shows for any program in front of `| head`


@contextmanager
def guarded_streams() -> Iterator[None]:
    """If output is lost, say so and exit 2, whatever status the block would have exited with."""
    if sys.stdout is None:
        _stop("standard output is closed; to discard it, use >/dev/null", 2)
    if sys.stderr is None:
        _stop("standard error is closed; to discard it, use 2>/dev/null", 1)
    if sys.stdin is None:
        os.open(os.devnull, os.O_RDONLY)  # takes the number 0, which a worker's pipe must not get
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_ClosedInput()))
    is_captured = sys.stdout is not sys.__stdout__
    if is_captured:
        yield
        return

    # A lost warning is no reason to abandon a measurement, so only standard output raises.
    output, errors = _Output(1, raises=True), _Output(2, raises=False)
    sys.stdout, sys.stderr = output.in_place_of(sys.stdout), errors.in_place_of(sys.stderr)
    try:
        yield
    finally:
        output.raises = False
        sys.stdout.flush()
        sys.stderr.flush()
        if isinstance(output.failure or errors.failure, BrokenPipeError):
            raise SystemExit(_READER_LEFT)
        if output.failure:
            _stop(f"cannot write to standard output: {output.failure.strerror}", 2)
        if errors.failure:
            raise SystemExit(2)  # in silence, since a message would spoil the results


class _ClosedInput(io.RawIOBase):
    """Most commands read no input, so a closed one is an error only when it is read."""

    name = "standard input"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise OSError(errno.EBADF, "it is closed", self.name)


class _Output(io.FileIO):
    """A stream that remembers a write that failed, even if the writer ignores it."""

    failure: OSError | None = None

    def __init__(self, descriptor: int, *, raises: bool) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.raises = raises

    def in_place_of(self, stream: TextIO) -> TextIO:
        if IS_WINDOWS and stream.isatty():  # its console takes Unicode only through Python's class
            return stream
        # There, a file or pipe gets a local code page, which lacks most characters.
        encoding = "utf-8" if IS_WINDOWS else stream.encoding
        buffer = io.BufferedWriter(self)
        return io.TextIOWrapper(buffer, encoding, stream.errors, line_buffering=True)

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.failure = error
            if self.raises:
                raise SystemExit(2) from None
            return len(data)


def _stop(message: str, descriptor: int) -> NoReturn:
    with suppress(OSError):
        os.write(descriptor, f"Error: {message}\n".encode())
    raise SystemExit(2)
