"""Starting a worker process, watching it, and making sure that it ends."""

import mmap
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from multiprocessing import Pipe
from typing import IO, Any

from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.heartbeat import Heartbeat, Saved
from testbed.model.settings import Settings
from testbed.native import sanitizers
from testbed.util import run_cache
from testbed.util.errors import MachineError, Unavailable, in_words
from testbed.util.files import (
    CACHE_VARIABLE,
    cache_folder,
    start_folder,
    without_local_paths,
)
from testbed.util.progress import Advance
from testbed.util.system import IS_LINUX, require_unix
from testbed.workers.fork_server import (
    WORKER_PROGRAM,
    ForkedProcess,
    Preload,
)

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


@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    #: Whether it runs under ASan and UBSan.
    sanitize: bool = False
    #: Whether its plugin will be timed, so that nothing may watch it at the cost of its speed.
    timed: bool = False
    #: Whether it must be a new Python, and not a fork, as when its memory is to be measured.
    fresh: bool = False
    preloads: Sequence[Preload] = ()
    #: Variables to add.
    environment: Mapping[str, str] = field(default_factory=dict)
    on_progress: Advance = lambda fraction: None


class Worker:
    """A process that runs plugin code, from now until `close`. Findings blame `name`.

    `plugins` is copied into the process, and is the first argument of every call there.
    Whatever the process starts counts towards its memory, and is stopped with it. It leads its own
    process group, so that Ctrl-C reaches the host alone. Whatever it prints goes to stderr.
    """

    def __init__(
        self,
        plugins: object,
        name: str,
        settings: Settings,
        options: WorkerOptions,
        first_heartbeat: Heartbeat,
    ) -> None:
        require_unix("running a plugin")
        self._unsent_plugins: object | None = plugins
        self._name, self._settings, self._options = name, settings, options
        self._killed = False
        self._memory_checked_at = time.monotonic()
        #: Whether it answered its last call, and so can take another.
        self.is_idle = True
        #: As it was when the last call ended.
        self.last_heartbeat = first_heartbeat
        #: What a check in the worker last saved, through `heartbeat.collect` or `conclude`.
        self.saved: Sequence[Finding] | CheckResult = ()
        self._start()

    def call(self, function: Callable[..., Any], arguments: Sequence[object]) -> Any:
        """Run an importable function in the worker. Whatever goes wrong there is a Fault here."""
        plugins, self._unsent_plugins = self._unsent_plugins, None
        return self._exchange((plugins, function, arguments))

    def resume(self) -> Any:
        """Go on with a call that has replied `Waiting`."""
        return self._exchange(None)

    def _exchange(self, message: object) -> Any:
        self.is_idle = False
        try:
            self._connection.send(message)
            outcome = self._reply()
            if time.monotonic() - self._memory_checked_at > _POLL_SECONDS:
                self._check_memory()  # a series of short calls is never kept waiting
        except (EOFError, OSError):
            raise self._death() from None
        except WorkerLost:
            self._stop()  # now, so that it does not keep running beside something that is timed
            raise
        self.is_idle = True
        if isinstance(outcome, Fault | Unavailable):
            raise outcome
        return outcome

    def dismiss(self) -> None:
        """Tell an idle worker to exit, without waiting for it, so that many can exit at once."""
        self._tree.refresh()
        self._connection.close()

    def wait_for_exit(self) -> None:
        """After `dismiss`. Memory that the entrant corrupted may crash the worker only now."""
        with suppress(subprocess.TimeoutExpired):
            if self._process.wait(_GRACE_SECONDS) < 0:
                message = (
                    f"{self._name} crashed as its process ended, so it probably wrote to memory "
                    "that is not its own. `check --sanitize` may find where."
                )
                raise WorkerLost(Finding("crash", message))

    def close(self) -> None:
        """Let the plugins clean up, and then kill whatever is left. A second call does nothing."""
        with self._resources:
            if not self._killed:
                self._stop()

    def _start(self) -> None:
        # Imported late, so that a game's workers need not import psutil.
        from testbed.util.system.processes import ProcessTree

        environment = self._environment()
        with ExitStack() as ours, ExitStack() as theirs:
            self._output = (
                ours.enter_context(sanitizers.output_file()) if self._options.sanitize else None
            )
            shared = theirs.enter_context(_heartbeat_file(self.last_heartbeat))
            self._shared = ours.enter_context(mmap.mmap(shared.fileno(), 0))
            self._connection, their_connection = Pipe()
            # Nothing is sent through this pipe. The worker sees it close if the host dies.
            their_lifeline, lifeline = Pipe(duplex=False)
            ours.enter_context(self._connection)
            ours.enter_context(lifeline)
            theirs.enter_context(their_connection)
            theirs.enter_context(their_lifeline)
            descriptors = [their_connection.fileno(), their_lifeline.fileno(), shared.fileno()]
            self._process = self._launch(descriptors, environment)
            self._tree = ProcessTree(self._process.pid)
            self._resources = ours.pop_all()

    def _environment(self) -> dict[str, str]:
        start, folders = start_folder(), {CACHE_VARIABLE: str(cache_folder())}
        for name in filter(os.environ.get, _FOLDER_VARIABLES):
            given = os.environ[name].split(os.pathsep)
            # The dynamic loader expands a folder that starts with `$`.
            folders[name] = os.pathsep.join(f if f[:1] == "$" else str(start / f) for f in given)
        return {
            **os.environ,
            **_ONE_THREAD,
            **folders,
            **self._options.environment,
            **(sanitizers.environment() if self._options.sanitize else {}),
        }

    def _launch(
        self, descriptors: Sequence[int], environment: Mapping[str, str]
    ) -> subprocess.Popen[bytes] | ForkedProcess:
        arguments = [
            self._name,
            run_cache.folder.get(),
            "timed" if self._options.timed else "watched",
        ]
        # The sanitizers are loaded as a process starts. On macOS, system libraries may crash in a
        # process that was forked.
        if IS_LINUX and not (self._options.fresh or self._options.sanitize):
            return ForkedProcess(arguments, descriptors, environment, self._options.preloads)
        return subprocess.Popen(
            [*WORKER_PROGRAM, *arguments, *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            stdout=self._output or 2,
            stderr=self._output,
            pass_fds=descriptors,
            env=environment,
            start_new_session=True,
        )

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat.from_buffer_copy(self._shared[:])

    def _reply(self) -> Any:
        try:
            while True:
                self._wait_for_message()
                if not isinstance(message := self._connection.recv(), Saved):
                    return message
                self.saved = message.progress
        finally:  # now, since a worker that is being stopped goes on to other steps
            self.last_heartbeat = self._heartbeat()

    def _wait_for_message(self) -> None:
        last_seen, last_change = b"", time.monotonic()
        while not self._connection.poll(_POLL_SECONDS):
            if (event := cancelled.get()) and event.is_set():
                raise KeyboardInterrupt
            if self._process.poll() is not None and not self._connection.poll():
                raise EOFError
            heartbeat = self._heartbeat()
            self._options.on_progress(heartbeat.fraction_done)
            if bytes(heartbeat) != last_seen or heartbeat.timeout_suspended:
                last_seen, last_change = bytes(heartbeat), time.monotonic()
            elif time.monotonic() - last_change > self._settings.timeout:
                what = f"made no progress for {self._settings.timeout:g} s"
                raise self._lost("timeout", what, " If it is only slow, raise --timeout.")
            self._check_memory()

    def _check_memory(self) -> None:
        self._memory_checked_at = time.monotonic()
        self._tree.refresh()
        compiling = self._heartbeat().timeout_suspended  # the compiler is not the entrant's child
        if self._tree.uses_more_than(self._settings.memory_limit, worker_alone=compiling):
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
            self._tree.refresh()
            if not self.is_idle and not self._heartbeat().beats:
                return  # it is still starting: it has nothing to clean up, and no handler yet
            if not self.is_idle:  # before the close, or the signal might land in its cleanup
                self._process.send_signal(signal.SIGINT)
            self._connection.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
        finally:
            self._kill()

    def _kill(self) -> None:
        if not self._killed:  # later, the group's number may be somebody else's
            self._tree.kill_descendants()  # they may have left the group
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._killed = True


@contextmanager
def _heartbeat_file(heartbeat: Heartbeat) -> Iterator[IO[bytes]]:
    """Its bytes are written now. A hole would crash the worker that fills it on a full disk."""
    with tempfile.TemporaryFile(buffering=0) as file:
        try:
            unwritten = bytes(heartbeat)
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
        except OSError as error:
            raise MachineError(
                f"cannot write to the temporary folder {tempfile.gettempdir()} "
                f"({in_words(error)}). Name another folder in TMPDIR"
            ) from None
        yield file
