"""Starting a worker by forking a clean process, which is much quicker than starting Python.

That process is the fork server. It has imported the testbed, and it never loads a plugin, so one
worker can inherit nothing from another. The host starts a server on first need, and the server
ends when the host does.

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

from testbed.util.errors import MachineError

#: Work that every worker would repeat, such as imports, which the server does before it forks.
#: It must be the testbed's own code, and its result must not depend on the environment.
Preload: TypeAlias = Callable[[], object]

# -P keeps the user's folder off sys.path, where its files could hide our modules.
WORKER_PROGRAM = (sys.executable, "-P", "-u", "-m", "testbed.workers.main")
SERVE = "--serve"

_COMMON_MODULES = (
    "testbed.checking",
    "testbed.games.solvers",
    "importlib.metadata",
    "cffi.cparser",
)
# Python, NumPy or the system's loader reads the variables with these prefixes only as it starts.
_READ_AT_START = ("PYTHON", "LD_", "LANG", "LC_", "TZ", "MALLOC_", "GLIBC_", "NPY_")
_MOST_DESCRIPTORS = 8


class _Request(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    preload: Preload | None


class ForkedProcess:
    """A worker that the server has forked, with the methods of `Popen` that the supervisor uses.

    Its program gets `arguments`, and then the numbers that `descriptors` have there.
    """

    def __init__(
        self,
        arguments: Sequence[str],
        descriptors: Sequence[int],
        environment: Mapping[str, str],
        preload: Preload | None,
    ) -> None:
        self.returncode: int | None = None
        self._news, theirs = Pipe()  # it brings the process's number, and later its exit status
        try:
            with theirs:
                _server.send([theirs.fileno(), 2, *descriptors], environment)
            self._news.send(_Request(arguments, environment, Path.cwd(), preload))
            self.pid: int = self._news.recv()
        except (EOFError, ConnectionError):
            raise MachineError("a worker process could not start") from None

    def poll(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            if not self._news.poll(timeout):
                raise subprocess.TimeoutExpired("worker", timeout or 0)
            with self._news:
                try:
                    self.returncode = int(self._news.recv())
                except EOFError:  # its parent was killed, so the status cannot be known
                    self.returncode = -signal.SIGKILL
        return self.returncode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


class _Server:
    """The host's handle on its fork server."""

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
            if self._process and (conditions != self._conditions or self._process.poll()):
                self.stop()
            if not self._process:
                self._start(environment, conditions)
            socket.send_fds(self._requests, [b"."], descriptors)

    def stop(self) -> None:
        """The workers that the server has forked go on without it."""
        if self._process:
            with self._requests, suppress(OSError):
                self._requests.shutdown(socket.SHUT_WR)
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


_server = _Server()
atexit.register(_server.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_server.forget)


def _starting_conditions(environment: Mapping[str, str]) -> object:
    """What a process takes over as it starts, and a fork cannot be given later."""
    variables = {name: v for name, v in environment.items() if name.startswith(_READ_AT_START)}
    search_path = environment.get("PYTHONPATH", "").split(os.pathsep)
    folders = [Path(folder).absolute() for folder in search_path if variables.get("PYTHONPATH")]
    # Installing a package changes this time, and may add a .pth file.
    packages = map(Path, (*site.getsitepackages(), site.getusersitepackages()))
    times = [folder.stat().st_mtime_ns for folder in packages if folder.is_dir()]
    return variables, folders, times, os.sched_getaffinity(0)


def serve(descriptor: int) -> list[str]:
    """The server's program. It returns only in a new worker, with that worker's arguments."""
    for module in _COMMON_MODULES:
        import_module(module)
    with socket.socket(fileno=descriptor) as requests:
        while descriptors := socket.recv_fds(requests, 1, _MOST_DESCRIPTORS)[1]:
            news, request = Connection(descriptors.pop(0)), None
            with suppress(EOFError, ConnectionError):  # the host was interrupted
                request = news.recv()
            if request:
                if request.preload:
                    request.preload()
                gc.freeze()  # or each worker's collector would touch, and so copy, all objects
                if os.fork() == 0:
                    requests.close()
                    return _become_a_worker(request, news, descriptors)
            news.close()
            for each in descriptors:
                os.close(each)
            _reap_children()
    _reap_children()
    os._exit(0)


def _reap_children() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become_a_worker(request: _Request, news: Connection, descriptors: Sequence[int]) -> list[str]:
    """Only a parent can learn a process's exit status, so a second fork stays behind to send it."""
    if worker := os.fork():
        for each in descriptors:
            os.close(each)
        with suppress(OSError):
            news.send(os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
        os._exit(0)

    os.setsid()
    atexit.register(_keep_until_the_end, list(sys.modules))  # the first to register runs last
    output, *passed = descriptors
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    os.chdir(request.folder)
    os.environ.clear()
    os.environ.update(request.environment)
    tempfile.tempdir = None
    invalidate_caches()  # a folder on sys.path may have gained modules since the server started
    if "numpy.random" in sys.modules:  # unlike Python's generator, it is not seeded again by a fork
        sys.modules["numpy.random"].seed()
    with news, suppress(OSError):
        news.send(os.getpid())
    return [*request.arguments, *map(str, passed)]


def _keep_until_the_end(inherited: Sequence[str]) -> None:
    """Hide the server's modules from Python's shutdown, which then frees only the plugin's.

    To free them, it would first copy every page that they are on, which takes longer than many a
    worker's whole job.
    """
    names = {*inherited} - {"sys", "builtins"}
    ctypes.pythonapi.Py_IncRef(ctypes.py_object([sys.modules.pop(name, None) for name in names]))
