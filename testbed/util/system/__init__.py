"""What differs between Linux, macOS and Windows. docs/platforms.md says what works on each.

`cpus` describes the processors, `accounting` asks the kernel about running processes, and
`lifetime` ties a worker to its host. All but `lifetime` can be imported on Windows.
"""

import signal
import sys
from typing import IO, Any

from testbed.util.errors import Unavailable

IS_LINUX = sys.platform == "linux"
IS_MACOS = sys.platform == "darwin"
IS_WINDOWS = sys.platform == "win32"

#: Besides Ctrl-C's, the signals that ask a command to stop.
STOP_SIGNALS = (signal.SIGTERM,) if IS_WINDOWS else (signal.SIGTERM, signal.SIGHUP)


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
