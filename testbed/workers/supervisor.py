"""Starting a worker process, watching it, and making sure that it ends."""

import mmap
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from multiprocessing import Pipe
from typing import IO, Self, TypeVar, TypeVarTuple, cast

from testbed.model.findings import Fault, Finding
from testbed.model.heartbeat import Heartbeat
from testbed.model.settings import Settings
from testbed.native import sanitizers
from testbed.util import run_cache
from testbed.util.errors import MachineError, Unavailable, in_words
from testbed.util.files import (
    CACHE_VARIABLE,
    TIMED_VARIABLE,
    cache_folder,
    start_folder,
    without_local_paths,
)
from testbed.util.progress import Advance
from testbed.util.system import require_unix

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

#: Ctrl-C reaches only the main thread. Another thread stops waiting once its event here is set.
cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2.0  # for the entrant's cleanup, once it has been told to stop
# Idle threads of numerical libraries spin, which would count as the entrant's CPU time.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Each holds a folder, or a list of them. They must mean the same after a plugin changes folder.
_FOLDER_VARIABLES = ("TMPDIR", "PATH", "LD_LIBRARY_PATH")


class WorkerLost(Fault):
    """The worker died, or had to be stopped."""

    #: Whether it died of SIGKILL, which may have come from outside and not from the plugin.
    was_killed = False


class Worker:
    """A process that runs plugin code for the length of a `with` block. Findings blame `name`.

    Whatever it starts counts towards its memory, and is stopped with it. It leads its own process
    group, so that Ctrl-C reaches the host alone. Whatever it prints goes to stderr.
    """

    def __init__(
        self,
        name: str,
        settings: Settings,
        *,
        sanitize: bool = False,
        timed: bool = False,
        environment: Mapping[str, str] | None = None,
        on_progress: Advance = lambda fraction: None,
    ) -> None:
        require_unix("running a plugin")
        self._name = name
        self._settings = settings
        self._sanitize = sanitize
        self._environment = {
            **(environment or {}),
            **({TIMED_VARIABLE: "1"} if timed else {}),
            **(sanitizers.environment() if sanitize else {}),
        }
        self._on_progress = on_progress
        self._busy = self._killed = False
        #: Whether the last call ended with many cases in hand, so that any may be to blame.
        self.in_batch = False
        #: The heartbeat's `block` when the last call ended.
        self.block = 0
        self._memory_checked_at = time.monotonic()

    def __enter__(self) -> Self:
        # Imported late, so that a game's workers need not import psutil.
        from testbed.util.system.processes import ProcessTree

        environment = _common_environment()
        with ExitStack() as ours, ExitStack() as theirs:
            self._output = ours.enter_context(sanitizers.output_file()) if self._sanitize else None
            heartbeat = theirs.enter_context(_heartbeat_file())
            self._shared = ours.enter_context(mmap.mmap(heartbeat.fileno(), 0))
            self._connection, their_connection = Pipe()
            # Nothing is sent through this pipe. The worker sees it close if the host dies.
            their_lifeline, lifeline = Pipe(duplex=False)
            ours.enter_context(self._connection)
            ours.enter_context(lifeline)
            theirs.enter_context(their_connection)
            theirs.enter_context(their_lifeline)
            descriptors = [their_connection.fileno(), their_lifeline.fileno(), heartbeat.fileno()]
            # -P keeps the user's folder off sys.path, where its files could hide our modules.
            program = [sys.executable, "-P", "-u", "-m", "testbed.workers.main"]
            self._process = subprocess.Popen(
                [*program, self._name, run_cache.folder.get(), *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=self._output or 2,
                stderr=self._output,
                pass_fds=descriptors,
                env=environment | self._environment,
                start_new_session=True,
            )
            self._family = ProcessTree(self._process.pid)
            self._resources = ours.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._resources:
            self._stop()

    def call(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Run an importable function in the worker. Whatever goes wrong there is a Fault here."""
        self._busy = True
        try:
            self._connection.send((function, arguments))
            try:
                self._wait_for_reply()
            finally:  # now, since a worker that is stopped goes on to other steps
                last = self._heartbeat()
                self.in_batch, self.block = bool(last.in_batch), last.block
            outcome = self._connection.recv()
            if time.monotonic() - self._memory_checked_at > _POLL_SECONDS:
                self._check_memory()  # a series of short calls is never kept waiting
        except (EOFError, ConnectionError):
            raise self._death() from None
        except WorkerLost:
            self._stop()  # now, so that it does not keep running beside something that is timed
            raise
        self._busy = False
        if isinstance(outcome, Fault | Unavailable):
            raise outcome
        return cast(Result, outcome)

    def dismiss(self) -> None:
        """Tell an idle worker to exit, without waiting for it, so that many can exit at once."""
        self._family.refresh()
        self._connection.close()

    def finish(self) -> None:
        """Wait for the worker to exit. Memory that the entrant corrupted may crash it only now."""
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            if self._process.wait(_GRACE_SECONDS) < 0:
                message = (
                    f"{self._name} crashed as its process ended, so it probably wrote to memory "
                    "that is not its own. `check --sanitize` may find where."
                )
                raise WorkerLost(Finding("crash", message))

    @property
    def is_idle(self) -> bool:
        """Whether it answered its last call, and so can take another."""
        return not self._busy

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat.from_buffer_copy(self._shared[:])

    def _wait_for_reply(self) -> None:
        last_seen, last_change = b"", time.monotonic()
        while not self._connection.poll(_POLL_SECONDS):
            if (event := cancelled.get()) and event.is_set():
                raise KeyboardInterrupt
            if self._process.poll() is not None:
                raise EOFError
            heartbeat = self._heartbeat()
            self._on_progress(heartbeat.fraction_done)
            if bytes(heartbeat) != last_seen or heartbeat.timeout_suspended:
                last_seen, last_change = bytes(heartbeat), time.monotonic()
            elif time.monotonic() - last_change > self._settings.timeout:
                what = f"made no progress for {self._settings.timeout:g} s"
                raise self._lost("timeout", what, " If it is only slow, raise --timeout.")
            self._check_memory()

    def _check_memory(self) -> None:
        self._memory_checked_at = time.monotonic()
        self._family.refresh()
        compiling = self._heartbeat().timeout_suspended  # the compiler is not the entrant's child
        if self._family.uses_more_than(self._settings.memory_limit, worker_alone=compiling):
            self._kill()  # at once: it may still be growing
            what = f"used more than {self._settings.memory_limit} MB of memory"
            raise self._lost("memory", what, " If it needs that much, raise --memory-limit.")

    def _death(self) -> WorkerLost | MachineError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        status = self._process.returncode
        if self._output and (cause := sanitizers.cause_in(self._output)):
            what, found = f"A sanitizer stopped {self._name}", without_local_paths(cause)
            return WorkerLost(self._heartbeat().finding("sanitizer", what, f" It found: {found}"))
        if status != -signal.SIGKILL and not self._heartbeat().beats:  # no plugin has run yet
            return MachineError(f"a worker process could not start (exit status {status})")
        if status is None:
            return self._lost("crash", "closed its connection to the testbed")
        if status >= 0:
            return self._lost("exit", f"ended the process with exit({status})")
        crash = self._lost("crash", f"crashed ({signal.strsignal(-status)})")
        crash.was_killed = status == -signal.SIGKILL
        return crash

    def _lost(self, kind: str, what: str, advice: str = "") -> WorkerLost:
        return WorkerLost(self._heartbeat().finding(kind, f"{self._name} {what}", advice))

    def _stop(self) -> None:
        try:
            self._family.refresh()
            if self._busy and not self._heartbeat().beats:
                return  # it is still starting: it has nothing to clean up, and no handler yet
            if self._busy:  # before the close, or the signal might land in its cleanup
                self._process.send_signal(signal.SIGINT)
            self._connection.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        finally:
            self._kill()

    def _kill(self) -> None:
        if not self._killed:  # later, the group's number may be somebody else's
            self._family.kill_descendants()  # they may have left the group
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._killed = True


def _common_environment() -> dict[str, str]:
    start, folders = start_folder(), {CACHE_VARIABLE: str(cache_folder())}
    for name in filter(os.environ.get, _FOLDER_VARIABLES):
        given = os.environ[name].split(os.pathsep)
        # The dynamic loader expands a folder that starts with `$`.
        folders[name] = os.pathsep.join(f if f[:1] == "$" else str(start / f) for f in given)
    return {**os.environ, **_ONE_THREAD, **folders}


@contextmanager
def _heartbeat_file() -> Iterator[IO[bytes]]:
    """Its bytes are written now. A hole would crash the worker that fills it on a full disk."""
    with tempfile.TemporaryFile(buffering=0) as file:
        try:
            blank = bytes(Heartbeat())
            while blank:
                blank = blank[file.write(blank) :]
        except OSError as error:
            raise MachineError(
                f"cannot write to the temporary folder {tempfile.gettempdir()} "
                f"({in_words(error)}). Name another folder in TMPDIR"
            ) from None
        yield file
