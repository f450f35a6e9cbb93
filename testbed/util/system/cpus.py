"""This machine's processors: their name, how many this process may use, and pinning to one."""

import math
import os
import platform
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from testbed.util.system import IS_MACOS

_PROC = Path("/proc")


def usable_cores() -> int:
    """How many can be busy at once, under `taskset` and a container's CPU quota."""
    cores = len(_allowed_cores()) or os.cpu_count() or 1
    return min([cores, *map(math.ceil, _cgroup_quotas())])


def pinnable_cores() -> list[int]:
    """The numbers of the cores that a process can be pinned to. macOS has none."""
    if cores := _allowed_cores():
        try:
            os.sched_setaffinity(0, cores)  # this changes nothing, but a sandbox may forbid it
        except OSError:
            return []
    return cores


def pin_thread(thread: int, core: int) -> None:
    """`core` is one of `pinnable_cores`. The thread may have ended."""
    with suppress(OSError):
        os.sched_setaffinity(thread, {core})


@cache
def cpu_name() -> str:
    """The model, or failing that the architecture."""
    if IS_MACOS:
        return _output("sysctl", "-n", "machdep.cpu.brand_string").strip() or platform.machine()
    # On Arm the kernel gives only part numbers, which lscpu can name. A chip may have several.
    names = _models(_text(_PROC / "cpuinfo")) or _models(_output("lscpu"))
    return " + ".join(names) or platform.machine()


def _models(listing: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"(?im)^ *model name[ \t]*:[ \t]*(\w.*?) *$", listing)))


def _allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def _cgroup_quotas() -> Iterator[float]:
    """In cores. A quota is so many microseconds in each period; "max" and -1 mean no limit."""
    for folder in _cgroup_folders():
        version_1 = (_text(folder / f"cpu.cfs_{name}_us") for name in ("quota", "period"))
        if limit := re.match(r"(\d+)\s+(\d+)", _text(folder / "cpu.max") or " ".join(version_1)):
            yield int(limit[1]) / int(limit[2])


def _cgroup_folders() -> Iterator[Path]:
    """Of this process's cgroup and those above it, whose limits apply to it too.

    cgroups(7) and proc_pid_mountinfo(5) describe the two files.
    """
    groups = {}  # by the type of their file system
    for controllers, path in re.findall(r"(?m)^\d+:(.*?):(.*)", _text(_PROC / "self/cgroup")):
        if not controllers or "cpu" in controllers.split(","):
            groups["cgroup" if controllers else "cgroup2"] = Path(path)
    mounts = _text(_PROC / "self/mountinfo")
    for root, place, kind in re.findall(r"(?m)^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) ", mounts):
        # A container often mounts only its own part of the tree, which starts at `root`.
        if kind in groups and groups[kind].is_relative_to(_unescaped(root)):
            group = groups[kind].relative_to(_unescaped(root))
            yield from (_unescaped(place) / each for each in (group, *group.parents))


def _unescaped(path: str) -> Path:
    return Path(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), path))


def _text(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""


def _output(*command: str) -> str:
    environment = os.environ | {"LC_ALL": "C", "PATH": f"{os.environ.get('PATH', '')}:/usr/sbin"}
    with suppress(OSError):
        done = subprocess.run(command, input=b"", capture_output=True, env=environment)
        return done.stdout.decode(errors="replace")
    return ""
