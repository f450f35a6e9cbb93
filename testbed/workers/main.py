"""The program that a worker process runs: take a call, make it, send back what happened."""

import mmap
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Protocol

from testbed.model import heartbeat
from testbed.model.findings import Fault
from testbed.native import sanitizers
from testbed.util import run_cache
from testbed.util.errors import DISK_ERRORS, MachineError, Unavailable, in_words
from testbed.util.files import pin_start_folder, without_local_paths
from testbed.util.system import unix
from testbed.workers import fork_server, turns
from testbed.workers.blame import Blame
from testbed.workers.watching import watcher


class _Plugins(Protocol):
    """What this program needs of the plugins that the host sends it."""

    def blame(self) -> Blame: ...

    def stop(self) -> None: ...


def main(name: str, run_folder: str, mode: str, calls: int, lifeline: int, shared: int) -> None:
    unix.leave_no_core_dump()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection = turns.host = Connection(calls)
    heartbeat.share(heartbeat.Heartbeat.from_buffer(mmap.mmap(shared, 0)), connection.send)
    run_cache.folder.set(run_folder)
    pin_start_folder()
    sanitizers.take_from_environment()
    unix.die_with_the_host(lifeline)
    unix.adopt_orphans()
    watcher.start(timed=mode == "timed")

    plugins: _Plugins | None = None  # they come with the first call
    with suppress(EOFError, OSError, KeyboardInterrupt):
        heartbeat.alive()
        while True:
            call = connection.recv_bytes()
            try:
                sent, function, arguments = pickle.loads(call)  # this imports, and so may fail
                plugins = sent or plugins
                with watcher.one_call():
                    outcome = function(plugins, *arguments)
            except BaseException as error:  # a Rust panic is not an Exception
                outcome = _for_the_host(error, name, plugins.blame() if plugins else Blame(()))
            connection.send(outcome)
    if plugins:
        with suppress(BaseException):  # the host has been told of any fault that matters
            plugins.stop()


def _for_the_host(error: BaseException, name: str, blame: Blame) -> Fault | Unavailable:
    if isinstance(error, Unavailable):
        return error
    if cause := _machine_fault_behind(error):
        return MachineError(f"{name} was stopped by a fault of the machine: {in_words(cause)}")
    finding = error.finding if isinstance(error, Fault) else blame.finding_for(error, name)
    return Fault(replace(finding, message=without_local_paths(finding.message)))


def _machine_fault_behind(error: BaseException | None) -> OSError | None:
    while error is not None:
        if isinstance(error, OSError) and error.errno in DISK_ERRORS:
            return error
        if isinstance(error, BrokenPipeError) and unix.nobody_reads_stderr():
            return error
        error = error.__context__
    return None


if __name__ == "__main__":
    if sys.argv[1] == fork_server.SERVE:
        sys.argv[1:] = fork_server.serve(int(sys.argv[2]))
    main(sys.argv[1], sys.argv[2], sys.argv[3], *map(int, sys.argv[4:]))
