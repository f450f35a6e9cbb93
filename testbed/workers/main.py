"""The program that a worker process runs: take a call, make it, send back what happened."""

import fcntl
import mmap
import os
import pickle
import resource
import signal
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from testbed.core import heartbeat, run_cache
from testbed.core.errors import Unavailable
from testbed.core.findings import Fault, Finding

_OUR_FOLDER = str(Path(__file__).parents[1]) + os.sep


def main(name: str, run_folder: str, calls: int, lifeline: int, shared: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    heartbeat.share(heartbeat.Heartbeat.from_buffer(mmap.mmap(shared, 0)))
    run_cache.folder.set(run_folder)
    _die_with_the_host(lifeline)

    connection = Connection(calls)
    with suppress(EOFError, OSError, KeyboardInterrupt):
        heartbeat.alive()
        while True:
            call = connection.recv_bytes()
            try:
                function, arguments = pickle.loads(call)  # this imports modules, and so may fail
                outcome = function(*arguments)
            except (Fault, Unavailable) as error:
                outcome = error
            except BaseException as error:  # a Rust panic is not an Exception
                outcome = Fault(_explain(name, error))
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


def _explain(name: str, error: BaseException) -> Finding:
    if isinstance(error, SystemExit):
        return heartbeat.current().finding("exit", f"{name} called exit({error.code!r})")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((_OUR_FOLDER, "<"))]
    if isinstance(error, SyntaxError):
        place = ""  # its own text has the place
    else:
        last = (theirs or frames)[-1]
        place = f" ({Path(last.filename).name}, line {last.lineno})"
    said = f"{type(error).__name__}: {error}".removesuffix(": ")[:1000]
    kind = "memory" if isinstance(error, MemoryError) else "exception"
    return heartbeat.current().finding(kind, f"{name} raised {said}{place}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
