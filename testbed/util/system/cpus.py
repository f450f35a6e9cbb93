"""This machine's processors: what they are, how many this process may use, and pinning to one."""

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
# The keys of /proc/cpuinfo that identify a core, on x86 and then on Arm, with our word for each.
_MODEL_KEYS = {"vendor_id": "", "cpu family": "family", "model": "model", "stepping": "stepping"}
_MODEL_KEYS |= {f"CPU {word}": word for word in ("implementer", "part", "variant", "revision")}
# BMI2 is no vector set, but evaluators choose their code by it in the same way.
_VECTOR_SETS = (
    *("SSE4.2", "AVX", "AVX2", "BMI2", "GFNI"),
    *(f"AVX-512{part}" for part in ("F", "BW", "CD", "DQ", "VL", "VBMI", "VBMI2", "BITALG")),
    *("AVX-512VPOPCNTDQ", "NEON", "SVE", "SVE2"),
)
_OTHER_NAMES = {"asimd": "neon", "advsimd": "neon", "avx1_0": "avx", "avx2_0": "avx2"}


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


def cpu_model() -> str:
    """What tells apart two generations with one name, as `AuthenticAMD family 26 model 2 ...`."""
    if IS_MACOS:
        keys = {"family": "hw.cpufamily", "subfamily": "hw.cpusubfamily"}
        keys |= {name: f"machdep.cpu.{name}" for name in ("model", "stepping")}  # Intel's only
        values = {name: _output("sysctl", "-n", key).strip() for name, key in keys.items()}
        return " ".join(f"{name} {value}" for name, value in values.items() if value)
    models = (
        " ".join(f"{word} {core[key]}" for key, word in _MODEL_KEYS.items() if key in core).strip()
        for core in _cores()
    )
    return " + ".join(filter(None, dict.fromkeys(models)))  # a chip may have several kinds


def vector_instructions() -> str:
    """The sets that compiled code may use here, such as `SSE4.2 AVX AVX2 BMI2`; or ""."""
    if IS_MACOS:
        lines = re.findall(r"(?m)^hw\.optional\.(\S+): 1$", _output("sysctl", "hw.optional"))
        flags = {line.rpartition(".")[2].lower().removeprefix("feat_") for line in lines}
    else:
        cores = (core.get("flags") or core.get("Features", "") for core in _cores())
        flags = set(next(filter(None, cores), "").split())
    found = {_OTHER_NAMES.get(flag, flag).replace("_", "") for flag in flags}
    return " ".join(name for name in _VECTOR_SETS if re.sub(r"\W", "", name).lower() in found)


def _cores() -> list[dict[str, str]]:
    """The keys and values that /proc/cpuinfo has for each core."""
    blocks = _text(_PROC / "cpuinfo").split("\n\n")
    return [dict(re.findall(r"(?m)^(\w.*?)[ \t]*:[ \t]*(.*)", block)) for block in blocks]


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
