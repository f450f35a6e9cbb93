"""What a worker asks of Linux or macOS: to end with the host, and which libraries it has loaded."""

import ctypes
import os
import select
import signal
import threading
from contextlib import suppress
from pathlib import Path

from testbed.util.system import IS_LINUX, IS_MACOS, IS_WINDOWS

if not IS_WINDOWS:
    import fcntl
    import resource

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


def loaded_libraries(pid: int | None = None) -> set[str]:
    """Their paths. macOS tells only those of this process, which is the default."""
    with suppress(OSError):
        lines = os.fsdecode(Path(f"/proc/{pid or 'self'}/maps").read_bytes()).splitlines()
        rows = (line.split(maxsplit=5) for line in lines if " r-x" in line)
        return {row[5] for row in rows if row[5:] and row[5].startswith("/")}
    if IS_MACOS and not pid:
        with suppress(AttributeError):
            loader = ctypes.CDLL(None)
            loader._dyld_get_image_name.restype = ctypes.c_char_p
            names = map(loader._dyld_get_image_name, range(loader._dyld_image_count()))
            return {os.fsdecode(name) for name in names if name}
    return set()
