"""Worker processes that are forked from a server, which has done their slow imports once.

A real worker takes up to half a second to start Python, import NumPy and tabulate the rules, and
the tests start over a thousand. A forked one runs the same `main` under the same supervisor, in a
process of its own. `pytest --real-workers` turns this off, and so does a test that runs the
command in another process.
"""

import atexit
import multiprocessing.forkserver
import os
import subprocess
import sys
from multiprocessing.reduction import DupFd
from pathlib import Path

import pytest

from testbed.workers import main as worker

_CONTEXT = multiprocessing.get_context("forkserver")


def start_server():
    _CONTEXT.set_forkserver_preload(["forked_workers_preload"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        multiprocessing.forkserver.ensure_running()


def launch(command, **options):
    """Stands in for `subprocess.Popen`. Sanitizers must be loaded as a process starts."""
    needs_a_real_start = "LD_PRELOAD" in options["env"]
    return (subprocess.Popen if needs_a_real_start else _Forked)(command, **options)


class _Descriptor:
    """An open file, which can be sent to the server only while a process is being started."""

    def __init__(self, number):
        self.number = number

    def __reduce__(self):
        return _received, (DupFd(self.number),)


def _received(duplicate):
    return duplicate.detach()


class _Forked:
    """As much of `subprocess.Popen` as the supervisor uses."""

    def __init__(self, command, *, pass_fds, env, **_):
        arguments = command[command.index(worker.__name__) + 1 : -len(pass_fds)]
        descriptors = list(map(_Descriptor, [2, *pass_fds]))
        self._process = _CONTEXT.Process(target=_run, args=(arguments, descriptors, env))
        self._process.start()
        self.pid = self._process.pid
        while self.poll() is None and not self._leads_a_group():  # as `start_new_session` ensures
            self._process.join(0.001)

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired("worker", timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def _leads_a_group(self):
        try:
            return os.getpgid(self.pid) == self.pid
        except ProcessLookupError:
            return False


def _run(arguments, descriptors, environment):
    os.setsid()
    output, *descriptors = descriptors
    for stream in (1, 2):
        os.dup2(output, stream)
    sys.stdout.reconfigure(write_through=True)
    os.environ.clear()
    os.environ.update(environment)
    worker.main(*arguments, *descriptors)
    atexit._run_exitfuncs()  # multiprocessing skips them
