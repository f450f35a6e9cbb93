"""How a worker process, and those that it starts, come to an end. Not for Windows."""

import ctypes
import fcntl
import os
import resource
import select
import signal
import threading

from testbed.util.system import IS_LINUX

_PR_SET_CHILD_SUBREAPER = 36


def leave_no_core_dump() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def die_with_the_host(lifeline: int) -> None:
    """The host never writes to this pipe, so a read from it returns only when the host is gone."""

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()
    if IS_LINUX:  # the kernel can do it too, even while a plugin holds the GIL
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def adopt_orphans() -> None:
    """Then a process whose parent has ended is still this one's descendant, for the host to see."""
    if IS_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def nobody_reads_stderr() -> bool:
    output = select.poll()
    output.register(2, select.POLLERR)
    return bool(output.poll(0))
