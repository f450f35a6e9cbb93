"""Running C under AddressSanitizer and UndefinedBehaviorSanitizer, inside a Python worker."""

import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from testbed.core.errors import InputError
from testbed.native.compiler import find_compiler

FLAGS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g", "-O1")

_MARK = "TESTBED_SANITIZED"
_HEADLINE = re.compile(r"ERROR: AddressSanitizer: (\S+)|(\S+: runtime error: .*)")
_FRAME = re.compile(r"#\d+ \S+ (in \S+ \S+:\d+)")


def environment() -> dict[str, str]:
    """Python was not built with ASan, so the runtime has to be loaded ahead of it."""
    if sys.platform != "linux":
        raise InputError("--sanitize works on Linux only")
    compiler = find_compiler("C")
    clang = "clang" in compiler.version
    name = f"libclang_rt.asan-{platform.machine()}.so" if clang else "libasan.so"
    runtime = Path(compiler.run([f"-print-file-name={name}"]).decode().strip())
    if not runtime.is_absolute():
        raise InputError(f"--sanitize needs {name}, which {compiler.version} does not have")
    return {
        "LD_PRELOAD": str(runtime),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python itself leaks at exit
        _MARK: "1",
    }


def are_loaded() -> bool:
    """Whether this process was started with `environment`."""
    return _MARK in os.environ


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
