"""What differs between Linux, macOS and Windows. docs/commands.md says what works on each.

`cpus` describes the processors, `processes` finds and measures running processes, and `unix` has
the calls that only a worker makes. All three can be imported on Windows.
"""

import os
import signal
import sys
import threading
from typing import IO, Any

from testbed.util.errors import Unavailable

IS_LINUX = sys.platform == "linux"
IS_MACOS = sys.platform == "darwin"
IS_WINDOWS = sys.platform == "win32"

#: Besides Ctrl-C's, the signals that ask a command to stop.
STOP_SIGNALS = (signal.SIGTERM,) if IS_WINDOWS else (signal.SIGTERM, signal.SIGHUP)

#: A fork waits while another thread holds this. Otherwise the child would inherit the locks that
#: the thread has taken, such as an import's or a build's, with no thread to release them.
no_fork = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
    )


def require_unix(work: str) -> None:
    """`work` begins the message, as in "compiling C"."""
    if IS_WINDOWS:
        raise Unavailable(
            f"{work} needs Linux or macOS. On Windows, use WSL (Windows Subsystem for Linux)"
        )


def try_to_lock(file: IO[Any]) -> bool:
    """False if another holds the file's lock. Windows, and some file systems, go on without one."""
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError) as error:
        return not isinstance(error, BlockingIOError)
    return True
