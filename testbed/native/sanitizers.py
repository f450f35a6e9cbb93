"""Running C under AddressSanitizer and UndefinedBehaviorSanitizer, inside a Python worker."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

from testbed.native.compiler import CompileError, Compiler, find_compiler
from testbed.util.errors import InputError, MachineError, Unavailable
from testbed.util.run_cache import once_per_run
from testbed.util.system import IS_LINUX

FLAGS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g", "-O1")

_MARK = "TESTBED_SANITIZED"
_HEADLINE = re.compile(r"ERROR: AddressSanitizer: (\S+)|(\S+: runtime error: .*)")
_FRAME = re.compile(r"#\d+ \S+ (in \S+ \S+:\d+)")
_ASAN = re.compile(r"libasan\.so(?:\.\d+)?|libclang_rt\.asan.*\.so")
_CPP_RUNTIME = re.compile(r"lib(stdc\+\+|c\+\+|c\+\+abi)\.so")

_loaded = False


def environment() -> dict[str, str]:
    """Python was not built with ASan, so the runtime has to be loaded ahead of it."""
    if not IS_LINUX:
        raise InputError("--sanitize works on Linux only")
    compiler = find_compiler("C")
    if not (asan := _linked(compiler, _ASAN)):
        raise InputError(
            f"--sanitize needs the shared runtime of AddressSanitizer, which {compiler.version} "
            "does not have. Install GCC's libasan, or Clang's compiler-rt"
        )
    return {
        # ASan wraps `throw`, and looks for the real one only as the process starts.
        "LD_PRELOAD": " ".join(map(str, [*asan, *_cpp_runtime()])),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python itself leaks at exit
        _MARK: "1",
    }


def take_from_environment() -> None:
    """For a worker, as it starts. The programs that it runs do not inherit the preloading.

    One of them is the compiler, which may not run with another version of the C++ runtime.
    """
    global _loaded
    if os.environ.pop(_MARK, None):
        _loaded = True
        del os.environ["LD_PRELOAD"]


def are_loaded() -> bool:
    """Whether this process was started with `environment`."""
    return _loaded


def require_same_runtime(compiler: Compiler) -> None:
    """A process can hold only one ASan, and a worker has the C compiler's."""

    def versions(each: Compiler) -> list[str]:
        return [name for path in _linked(each, _ASAN) for name in _ASAN.findall(path.name)]

    if versions(compiler) != versions(for_c := find_compiler("C")):
        raise MachineError(
            "--sanitize needs CC and CXX to share a sanitizer runtime, but they are "
            f"{for_c.version} and {compiler.version}"
        )


def _cpp_runtime() -> list[Path]:
    try:
        return _linked(find_compiler("C++"), _CPP_RUNTIME)
    except MachineError:
        raise
    except Unavailable:  # C needs no C++ compiler
        return []


def _linked(compiler: Compiler, name: re.Pattern[str]) -> list[Path]:
    return [path for path in _shared_libraries(compiler) if name.match(path.name)]


@cache
@once_per_run
def _shared_libraries(compiler: Compiler) -> list[Path]:
    """Those that a sanitized library is linked with, or none if it cannot be linked.

    The linker is asked, since their names and folders differ from system to system, and since a
    `.so` file may be a linker script that names the real one.
    """
    shared = ["-shared-libsan"] if "clang" in compiler.version else []
    with tempfile.TemporaryDirectory() as scratch, suppress(CompileError):
        empty = ["-x", "c", os.devnull, "-o", f"{scratch}/empty.so"]
        trace = compiler.run([*FLAGS, *shared, "-shared", "-Wl,--trace", *empty])
        # Older linkers print `-lasan (PATH)`.
        lines = (re.sub(r"^-l\S+ \((.*)\)$", r"\1", x) for x in os.fsdecode(trace).splitlines())
        files = dict.fromkeys(Path(line).resolve() for line in lines if ".so" in line)
        return list(filter(_is_elf, files))
    return []


def _is_elf(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
    return False


@contextmanager
def output_file() -> Iterator[IO[bytes]]:
    """A file for a worker's output, where a sanitizer reports. It is then copied to stderr."""
    with tempfile.NamedTemporaryFile() as output:
        try:
            yield output
        finally:
            sys.stderr.write(Path(output.name).read_text(errors="replace"))


def cause_in(output: IO[bytes]) -> str:
    """What a sanitizer found, if one has reported anything in a worker's output."""
    report = Path(output.name).read_text(errors="replace")
    if not (headline := _HEADLINE.search(report)):
        return ""
    frame = _FRAME.search(report)
    return headline[2] or f"{headline[1]} {frame[1] if frame else ''}".strip()
