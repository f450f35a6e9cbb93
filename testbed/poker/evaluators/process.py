"""A running program, and the lines that go to and from it. docs/plugins.md has the protocol."""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.model.plugin_files import recorder
from testbed.poker.evaluators.toolchains import environment_for
from testbed.util.system.processes import own_descendants
from testbed.util.system.unix import loaded_libraries
from testbed.util.text import printable

_EXIT_SECONDS = 2.0
# Of its standard error. A finding quotes both ends, since a stack trace may come first or last.
_KEPT_BYTES, _KEPT_LINES = 65536, 4


class Process:
    """Whatever goes wrong is a Fault. A hang is left to the worker's supervisor."""

    def __init__(self, name: str, command: Sequence[str], folder: Path, own_pipes: bool) -> None:
        """With `own_pipes`, the command gets two more arguments: the descriptors to use."""
        self._name, self._errors, self._replies_owed = name, b"", 1
        (requests, to_it), (from_it, replies) = os.pipe(), os.pipe()
        self._input, self._output = os.fdopen(to_it, "wb"), os.fdopen(from_it, "rb")
        (errors, its_errors), passed = os.pipe(), (requests, replies) if own_pipes else ()
        try:
            self._process = subprocess.Popen(
                [*command, *map(str, passed)],
                stdin=subprocess.PIPE if own_pipes else requests,
                stdout=its_errors if own_pipes else replies,
                stderr=its_errors,
                pass_fds=passed,
                cwd=folder,
                env=os.environ | environment_for(command, folder),
            )
        except OSError as error:
            self._input.close()
            self._output.close()
            os.close(errors)
            what = f"{name} could not run {command[0]} ({error.strerror})"
            raise Fault(Finding("init", f"{what}.")) from None
        finally:
            for theirs in (requests, replies, its_errors):
                os.close(theirs)
        if self._process.stdin:  # an empty pipe, since Node treats /dev/null as a file
            self._process.stdin.close()
        self._copier = threading.Thread(target=self._pass_on_errors, args=(errors,), daemon=True)
        self._copier.start()

    def note_files(self) -> None:
        """Add what the started program has loaded to the plugin's files."""
        recorder.read_reports()
        if recorder.record:
            processes = own_descendants()
            recorder.note({f for p in processes for f in loaded_libraries(p.pid)}, "opened")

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
            raise self._stray_output(line, word)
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

    def _ending(self, *, cut_short: bool = False, printed: bytes = b"") -> Fault:
        status = self._status()
        if status is None:
            kind, what = "protocol", "closed its standard output"
        elif status < 0:
            kind, what = "crash", f"crashed ({signal.strsignal(-status)})"
        else:
            kind, what = "exit", f"ended with exit status {status}"
        if cut_short:
            what += ", partway through a line,"
        quotes = (_quoted("standard output", printed), _quoted("standard error", self._errors))
        advice = f" {quoted}" if (quoted := "\n".join(filter(None, quotes))) else ""
        return Fault(heartbeat.current().finding(kind, f"{self._name} {what}", advice))

    def _stray_output(self, line: bytes, due: bytes) -> Fault:
        """A runtime that is dying may say why on standard output, as Java's does."""
        with suppress(BrokenPipeError):
            self._input.close()
        if self._status():
            os.set_blocking(self._output.fileno(), False)  # a child may still hold the pipe
            return self._ending(printed=line + (self._output.read(_KEPT_BYTES) or b""))
        said = _text(line[:80]).strip()
        what = f"{self._name} printed {said!r}, where `{due.decode()}` was due,"
        advice = " Standard output is for the protocol alone: print to standard error."
        return Fault(heartbeat.current().finding("protocol", what, advice))

    def _pass_on_errors(self, errors: int) -> None:
        with os.fdopen(errors, "rb", buffering=0) as pipe:
            while more := pipe.read(_KEPT_BYTES):
                self._errors = (self._errors + more)[-_KEPT_BYTES:]
                with suppress(OSError):
                    os.write(2, more)


def _quoted(stream: str, data: bytes) -> str:
    lines = [line for line in _text(data).splitlines() if line.strip("# \t")]
    if len(lines) > 2 * _KEPT_LINES:
        lines[_KEPT_LINES:-_KEPT_LINES] = ["..."]
    return "\n".join([f"On {stream}, it said:", *(line[:200] for line in lines)]) if lines else ""


def _text(data: bytes) -> str:
    return printable(data.decode(errors="replace"))
