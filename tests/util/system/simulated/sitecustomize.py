"""With this folder on PYTHONPATH, the testbed sees the system that SIMULATED_SYSTEM names.

That goes for its workers too. Only the project's own modules see another `sys.platform`, and miss
the modules and names that the system lacks: the libraries that are installed here need Linux's.
"""

import builtins
import errno
import importlib
import os
import re
import sys
from types import ModuleType

SYSTEM = os.environ["SIMULATED_SYSTEM"]

# From the notes on availability in Python's manual, for 3.11.
LINUX_ONLY = {
    "os": r"sched_[gs]etaffinity|waitid|pipe2|memfd_create|pidfd_open|posix_fa.*|fdatasync",
    "fcntl": r"F_[GS]ETSIG|F_[GS]ETPIPE_SZ",
    "mmap": r"MADV_HUGEPAGE|MAP_POPULATE",
    "resource": r"prlimit|RUSAGE_THREAD",
    "select": r"epoll",
}
UNIX_ONLY = {
    "os": r"sched_.*|waitid|wait[34]?|P_ALL|W[A-Z]{4,}|fork|register_at_fork|killpg|[gs]etsid"
    r"|[gs]etpg.*|gete?[ug]id|uname|sysconf|getloadavg|fchmod|mkfifo|pread|O_(ASYNC|NONBLOCK)",
    "mmap": r"MADV_.*|MAP_.*|PROT_.*",
    "select": r"e?poll|POLL.*",
    "signal": r"SIG(HUP|PIPE|KILL|ALRM|CHLD|QUIT|STOP|BUS|USR.)|alarm|setitimer|pthread_.*",
    "time": r"clock_gettime.*|CLOCK_.*",
}
UNIX_MODULES = {"fcntl", "resource", "termios", "tty", "pty", "pwd", "grp", "readline"}
LINUX_FILES = r"/proc/(cpuinfo|self/(cgroup|mountinfo)|.*/schedstat)"


def is_ours(names):
    return names.get("__package__") and names["__package__"].startswith("testbed")


def hide(module, pattern):
    class Simulated(ModuleType):
        def __getattribute__(self, name):
            if name in hidden and is_ours(sys._getframe(1).f_globals):
                if name == "platform":
                    return SYSTEM
                raise AttributeError(f"{SYSTEM} has no {module.__name__}.{name}")
            return super().__getattribute__(name)

    hidden = set(filter(re.compile(pattern).fullmatch, dir(module)))
    module.__class__ = Simulated


def import_on_windows(name, *arguments, original=builtins.__import__, **keywords):
    if name in UNIX_MODULES and is_ours(sys._getframe(1).f_globals):
        raise ModuleNotFoundError(f"No module named {name!r}")
    return original(name, *arguments, **keywords)


def hide_linux_files(event, arguments):
    if event == "open" and re.fullmatch(LINUX_FILES, str(arguments[0])):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), arguments[0])


hide(sys, "platform")
for module_name, lacking in (UNIX_ONLY if SYSTEM == "win32" else LINUX_ONLY).items():
    hide(importlib.import_module(module_name), lacking)
if SYSTEM == "win32":
    builtins.__import__ = import_on_windows
sys.addaudithook(hide_linux_files)
