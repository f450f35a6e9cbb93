"""A running program, and the lines that go to and from it. docs/programs.md has the protocol."""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from testbed.core import heartbeat
from testbed.core.findings import Fault, Finding
from testbed.core.text import printable

_EXIT_SECONDS = 2.0
# Of its standard error. A finding quotes both ends, since a stack trace may come first or last.
_KEPT_BYTES, _KEPT_LINES = 65536, 4


class Process:
    """Whatever goes wrong is a Fault. A hang is left to the worker's supervisor."""

    def __init__(self, name: str, command: Sequence[str], folder: Path) -> None:
        self._name, self._errors, self._replies_owed = name, b"", 1
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder
            )
        except OSError as error:
            what = f"{name} could not run {command[0]} ({error.strerror})"
            raise Fault(Finding("init", f"{what}.")) from None
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self._copier = threading.Thread(target=self._pass_on_errors, daemon=True)
        self._copier.start()

    def send(self, *requests: bytes) -> None:
        self._replies_owed += len(requests)
        self._errors = b""  # a finding quotes only what it says from now on
        with suppress(BrokenPipeError):  # the next reply, or the lack of one, will say why
            self._input.write(b"\n".join([*requests, b""]))
            self._input.flush()

    def reply(self, word: bytes) -> bytes:
        """The rest of the next line, which must begin with `word`."""
        line = self._output.readline()
        if not line.endswith(b"\n"):
            raise self._ending(cut_short=bool(line))
        first, _, rest = line.rstrip().partition(b" ")
        if first == b"error":
            said = _text(rest)[:1000].rstrip(".")
            if word == b"testbed":
                raise Fault(Finding("import", f"{self._name} could not start: {said}."))
            raise heartbeat.fault("exception", f"{self._name} failed with {said}")
        if first != word or (rest and word == b"ok"):
            said = _text(line[:80]).strip()
            what = f"{self._name} printed {said!r}, where `{word.decode()}` was due,"
            advice = " Standard output is for the protocol alone: print to standard error."
            raise Fault(heartbeat.current().finding("protocol", what, advice))
        self._replies_owed -= 1
        return rest

    def close(self) -> None:
        """Let it exit. If it is in the middle of a request, something has already gone wrong."""
        try:
            if not self._replies_owed:
                with suppress(BrokenPipeError):
                    self._input.close()
                if self._status():
                    raise self._ending()
        finally:
            self._process.kill()
            self._process.wait()
            self._output.close()
            with suppress(BrokenPipeError):
                self._input.close()

    def _status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
            self._copier.join(_EXIT_SECONDS)
        return self._process.returncode

    def _ending(self, *, cut_short: bool = False) -> Fault:
        status = self._status()
        if status is None:
            kind, what = "protocol", "closed its standard output"
        elif status < 0:
            kind, what = "crash", f"crashed ({signal.strsignal(-status)})"
        else:
            kind, what = "exit", f"ended with exit status {status}"
        if cut_short:
            what += ", partway through a line,"
        lines = [line for line in _text(self._errors).splitlines() if line.strip()]
        if len(lines) > 2 * _KEPT_LINES:
            lines[_KEPT_LINES:-_KEPT_LINES] = ["..."]
        quoted = [" On standard error, it said:", *(line[:200] for line in lines)]
        advice = "\n".join(quoted) if lines else ""
        return Fault(heartbeat.current().finding(kind, f"{self._name} {what}", advice))

    def _pass_on_errors(self) -> None:
        with cast(IO[bytes], self._process.stderr) as errors:
            while more := os.read(errors.fileno(), _KEPT_BYTES):
                self._errors = (self._errors + more)[-_KEPT_BYTES:]
                with suppress(OSError):
                    os.write(2, more)


def _text(data: bytes) -> str:
    return printable(data.decode(errors="replace"))
