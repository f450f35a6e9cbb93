"""Starting a worker by forking a clean process, which is much quicker than starting Python.

That process is a fork server. It has imported the testbed, and it never loads a plugin, so no
worker inherits anything of another's plugin. It ends when the host does.

Python's own fork server would not do. It imports the user's main script again in each process, and
it ends a process without running the exit handlers in which corrupted memory often shows.
"""

import atexit
import ctypes
import gc
import os
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module, invalidate_caches
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, TypeAlias

from testbed.util import importing
from testbed.util.errors import MachineError

#: Work that every worker would repeat, such as imports, which the server does before it forks.
#: It must be the testbed's own code, and what it leaves in memory must not depend on the
#: environment.
Preload: TypeAlias = Callable[[], object]

# -P keeps the user's folder off sys.path, where its files could hide our modules.
WORKER_PROGRAM = (sys.executable, "-P", "-u", "-m", "testbed.workers.main")
SERVE = "--serve"

_COMMON_MODULES = ("testbed.games.solvers", "importlib.metadata", "cffi.cparser")
# Python, NumPy or the system's loader reads the variables with these prefixes only as it starts.
_READ_AT_START = ("PYTHON", "LD_", "LANG", "LC_", "TZ", "MALLOC_", "GLIBC_", "NPY_")
_MOST_DESCRIPTORS = 8
_EXIT_SECONDS = 0.2


class _Request(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    preloads: Sequence[Preload]


class ForkedProcess:
    """A worker that the server has forked, with the methods of `Popen` that the supervisor uses.

    Its program gets `arguments`, and then the numbers that `descriptors` have there.
    """

    def __init__(
        self,
        arguments: Sequence[str],
        descriptors: Sequence[int],
        environment: Mapping[str, str],
        preloads: Sequence[Preload],
    ) -> None:
        self.returncode: int | None = None
        # The server sends the process's number through this pipe, and later its exit status.
        self._status_pipe, theirs = Pipe()
        try:
            with theirs:
                server.send([theirs.fileno(), 2, *descriptors], environment)
            self._status_pipe.send(_Request(arguments, environment, Path.cwd(), preloads))
            self.pid: int = self._status_pipe.recv()
        except (EOFError, ConnectionError):
            raise MachineError("a worker process could not start") from None

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            if not self._status_pipe.poll(timeout):
                raise subprocess.TimeoutExpired("worker", timeout or 0)
            with self._status_pipe:
                try:
                    self.returncode = int(self._status_pipe.recv())
                except EOFError:  # its parent was killed, so the status cannot be known
                    self.returncode = -signal.SIGKILL
        return self.returncode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


class ForkServer:
    """The host's handle on a fork server, which is started when the first worker is asked for."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A fork of the host must have a server of its own."""
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._conditions: object = None
        self._requests: socket.socket

    def send(self, descriptors: Sequence[int], environment: Mapping[str, str]) -> None:
        """Ask for a worker. A server that a new Python would now differ from is replaced first."""
        conditions = _starting_conditions(environment)
        with self._lock:
            if self._process and (
                conditions != self._conditions or self._process.poll() is not None
            ):
                self.stop()
            if not self._process:
                self._start(environment, conditions)
            socket.send_fds(self._requests, [b"."], descriptors)

    def stop(self, *, at_once: bool = False) -> None:
        """Unless `at_once`, it first forks the workers that it owes. Workers go on without it."""
        if self._process:
            with self._requests, suppress(OSError):
                self._requests.shutdown(socket.SHUT_WR)
            try:
                self._process.wait(_EXIT_SECONDS if at_once else None)
            except subprocess.TimeoutExpired:  # it is in the middle of a preload
                self._process.kill()
                self._process.wait()
            self._process = None

    def _start(self, environment: Mapping[str, str], conditions: object) -> None:
        self._conditions = conditions
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*WORKER_PROGRAM, SERVE, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=2,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,  # so that Ctrl-C reaches the host alone
            )


#: The one server of this process.
server = ForkServer()
atexit.register(server.stop, at_once=True)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=server.forget)


def _starting_conditions(environment: Mapping[str, str]) -> object:
    """What a process takes over from its parent as it starts, and a fork is not given later."""
    variables = {name: v for name, v in environment.items() if name.startswith(_READ_AT_START)}
    search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
    folders = [Path(folder).absolute() for folder in search_path if variables.get("PYTHONPATH")]
    # Installing a package changes this time, and may add a .pth file.
    packages = map(Path, (*site.getsitepackages(), site.getusersitepackages()))
    times = [folder.stat().st_mtime_ns for folder in packages if folder.is_dir()]
    limits: list[object] = [os.sched_getaffinity(0), os.getpriority(os.PRIO_PROCESS, 0)]
    with suppress(OSError):
        status = Path("/proc/self/status").read_bytes().splitlines()
        limits += [line for line in status if line.startswith((b"Umask", b"Uid", b"Gid"))]
        limits.append(Path("/proc/self/limits").read_bytes())
    return variables, folders, times, limits


def serve(descriptor: int) -> list[str]:
    """The server's program. It returns only in a new worker, with that worker's arguments."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it were ignored, no exit status is kept
    import_module("testbed.checking")
    of_any_worker = set(sys.modules)
    for module in _COMMON_MODULES:
        import_module(module)
    with socket.socket(fileno=descriptor) as requests:
        while descriptors := socket.recv_fds(requests, 1, _MOST_DESCRIPTORS)[1]:
            status_pipe, request = Connection(descriptors.pop(0)), None
            with suppress(EOFError, ConnectionError):  # the host was interrupted
                request = status_pipe.recv()
            if request:
                _prepare_for(request)
                if os.fork() == 0:
                    requests.close()
                    importing.preloaded.update(sys.modules.keys() - of_any_worker)
                    return _become_a_worker(request, status_pipe, descriptors)
            status_pipe.close()
            for each in descriptors:
                os.close(each)
            _reap_children()
    _reap_children()
    os._exit(0)


def _prepare_for(request: _Request) -> None:
    os.environ.clear()
    os.environ.update(request.environment)
    tempfile.tempdir = None
    for preload in request.preloads:
        preload()
    gc.freeze()  # or each worker's collector would touch, and so copy, all objects


def _reap_children() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become_a_worker(
    request: _Request, status_pipe: Connection, descriptors: Sequence[int]
) -> list[str]:
    """Only a parent can learn a process's exit status, so a second fork stays behind to send it."""
    if worker := os.fork():
        for each in descriptors:
            os.close(each)
        with suppress(OSError):
            status_pipe.send(os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
        os._exit(0)

    os.setsid()
    atexit.register(_keep_until_the_end, list(sys.modules))  # the first to register runs last
    output, *passed = descriptors
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    os.chdir(request.folder)
    invalidate_caches()  # a folder on sys.path may have gained modules since the server started
    if "numpy.random" in sys.modules:  # unlike Python's generator, it is not seeded again by a fork
        sys.modules["numpy.random"].seed()
    with status_pipe, suppress(OSError):
        status_pipe.send(os.getpid())
    return [*request.arguments, *map(str, passed)]


def _keep_until_the_end(inherited: Sequence[str]) -> None:
    """Hide the server's modules from Python's shutdown, which then frees only the plugin's.

    To free them, it would first copy every page that they are on, which takes longer than many a
    worker's whole job.
    """
    names = {*inherited} - {"sys", "builtins"}
    ctypes.pythonapi.Py_IncRef(ctypes.py_object([sys.modules.pop(name, None) for name in names]))
