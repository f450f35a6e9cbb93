"""The program that a worker process runs: take a call, make it, send back what happened."""

import ctypes
import fcntl
import mmap
import os
import pickle
import resource
import select
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from testbed.core import heartbeat, run_cache
from testbed.core.errors import DISK_ERRORS, MachineError, Unavailable, in_words
from testbed.core.files import pin_start_folder, without_local_paths
from testbed.core.findings import Fault
from testbed.workers import blame

_PR_SET_CHILD_SUBREAPER = 36


def main(name: str, run_folder: str, calls: int, lifeline: int, shared: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    heartbeat.share(heartbeat.Heartbeat.from_buffer(mmap.mmap(shared, 0)))
    run_cache.folder.set(run_folder)
    pin_start_folder()
    _die_with_the_host(lifeline)
    _adopt_orphans()

    connection = Connection(calls)
    with suppress(EOFError, OSError, KeyboardInterrupt):
        heartbeat.alive()
        while True:
            call = connection.recv_bytes()
            try:
                function, arguments = pickle.loads(call)  # this imports modules, and so may fail
                outcome = function(*arguments)
            except BaseException as error:  # a Rust panic is not an Exception
                outcome = _for_the_host(error, name)
            connection.send(outcome)


def _die_with_the_host(lifeline: int) -> None:
    """The host never writes to this pipe, so a read from it returns only when the host is gone."""

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
    if sys.platform == "linux":  # the kernel can do it too, even while a plugin holds the GIL
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _adopt_orphans() -> None:
    """Then a process whose parent has ended is still this one's descendant, for the host to see."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def _for_the_host(error: BaseException, name: str) -> Fault | Unavailable:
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
        if isinstance(error, BrokenPipeError) and _nobody_reads_our_output():
            return error
        error = error.__context__
    return None


def _nobody_reads_our_output() -> bool:
    output = select.poll()
    output.register(2, select.POLLERR)
    return bool(output.poll(0))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
