"""Finding the C or C++ compiler, choosing its flags, running it, and describing its builds."""

import hashlib
import os
import platform
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.util.errors import DISK_ERRORS, MachineError, Unavailable
from testbed.util.files import CACHE_VARIABLE, start_folder, without_local_paths
from testbed.util.run_cache import once_per_run
from testbed.util.system import require_unix
from testbed.util.system.cpus import cpu_name

Language: TypeAlias = Literal["C", "C++"]
#: For each language, its compiler, flags and CPU, in words that are the same on a like machine.
Builds: TypeAlias = dict[Language, str]

BUILD_SECONDS = 600
#: If this is set, Rust and Go are not built for this CPU. See `migrations.upgraded` in jobs.
BASELINE_VARIABLE = "TESTBED_BASELINE_CPU"

#: The languages of the libraries that this process has asked for.
languages_used: set[Language] = set()

_VARIABLE_AND_DEFAULT = {"C": ("CC", "cc"), "C++": ("CXX", "c++")}
_MESSAGE_LINES = 20
# What gcc, clang and their linkers say when the machine fails. A line with `|` quotes the source.
_MACHINE_FAULT = re.compile(
    rf"(?m)^[^|\n]*: '?({'|'.join(map(os.strerror, DISK_ERRORS))})'?$"
    r"|^[^|\n]*: (Killed)(?: signal terminated program .*)?$"
)


class CompileError(Fault):
    """The `count` of its finding is the compiler's errors."""


@dataclass(frozen=True)
class Compiler:
    language: Language
    command: tuple[str, ...]
    version: str
    flags: tuple[str, ...]
    #: A digest of the predefined macros, which tell which of the CPU's features the flags turn on.
    features: str

    @property
    def description(self) -> str:
        """Checkpoints hold this text, so its form must not change."""
        command = shlex.join([Path(self.command[0]).name, *self.command[1:], *self.flags])
        return f"{command} ({self.version}) on {cpu_name()}, features {self.features}"

    def run(self, arguments: Sequence[str | Path]) -> bytes:
        """Its standard output. A failure is a CompileError with the compiler's own message."""
        with heartbeat.current().without_timeout("compiling"):
            try:
                done = subprocess.run(
                    [*self.command, *self.flags, *arguments],
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=BUILD_SECONDS,
                    cwd=start_folder(),  # for relative paths in the command and the flags
                    env=os.environ | {"LANGUAGE": "C"},  # its messages are read below
                    restore_signals=False,  # then `ulimit -f` is an error, and not a crash
                )
            except subprocess.TimeoutExpired:
                message = f"The compiler did not finish in {BUILD_SECONDS} s."
                raise CompileError(Finding("compile", message)) from None
        if done.returncode == 0:
            return done.stdout
        said = done.stderr.decode(errors="replace")
        require_no_machine_fault(said)
        raise CompileError(_diagnosis(self.language, said))


def require_no_machine_fault(compiler_output: str) -> None:
    if failure := _MACHINE_FAULT.search(compiler_output):
        advice = f". It writes to TMPDIR and to {CACHE_VARIABLE}" if failure[1] else ""
        raise MachineError(f"the compiler could not finish: {failure[0]}{advice}")


def first_lines(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MESSAGE_LINES else [*lines[:_MESSAGE_LINES], "..."]


def find_compiler(language: Language) -> Compiler:
    require_unix(f"compiling {language}")
    variable, default = _VARIABLE_AND_DEFAULT[language]
    return _probe(language, os.environ.get(variable) or default, os.environ.get("CFLAGS", ""))


def compiler_without_cflags() -> Compiler:
    """For C. The fork server asks, so the answer is not kept: a later worker's PATH may differ."""
    require_unix("compiling C")
    variable, default = _VARIABLE_AND_DEFAULT["C"]
    return _probe.__wrapped__("C", os.environ.get(variable) or default, "")


def builds_here(languages: Iterable[Language]) -> Builds:
    return {language: find_compiler(language).description for language in languages}


def difference(first: Builds, second: Builds) -> tuple[str, str] | None:
    """Two builds of one language that differ. A language that only one has used is no conflict."""
    pairs = ((first[language], second[language]) for language in first if language in second)
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


@cache
@once_per_run
def _probe(language: Language, command_line: str, cflags: str) -> Compiler:
    variable = _VARIABLE_AND_DEFAULT[language][0]
    try:
        command, chosen = tuple(shlex.split(command_line)), tuple(shlex.split(cflags))
    except ValueError as error:
        raise Unavailable(f"{variable} or CFLAGS cannot be read: {error}") from None
    version = os.fsdecode(_output([*command, "--version"]) or b"").partition("\n")[0]
    if not version:
        raise Unavailable(
            f"no {language} compiler: {command_line!r} does not run. "
            f"Install one, or name it in {variable}"
        )

    # "This CPU" is -march on x86. On Arm it is -mcpu: -march may leave out the tuning, and older
    # Clang refuses it. A compiler that knows neither builds for its default CPU.
    native = [("-march=native",), ("-mcpu=native",)]
    if platform.machine() in ("aarch64", "arm64"):
        native.reverse()
    names_a_cpu = any(flag.startswith(("-march=", "-mcpu=")) for flag in chosen)
    targets = [()] if names_a_cpu else [*native, ()]
    for target in targets:
        flags = ("-O3", *target, *chosen)
        macros = _output([*command, *flags, "-x", language.lower(), "-E", "-dM", os.devnull])
        if macros is not None:
            features = hashlib.sha256(b"".join(sorted(macros.splitlines()))).hexdigest()[:8]
            return Compiler(language, command, version, flags, features)
    raise Unavailable(f"{command_line!r} does not compile {language} with the flags -O3 {cflags}")


def _output(command: Sequence[str]) -> bytes | None:
    try:
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=start_folder()
        )
    except (OSError, subprocess.CalledProcessError):
        return None


def _diagnosis(language: Language, output: str) -> Finding:
    """The start of the compiler's message, without the chain of includes that led to it.

    GCC before 14 also remarks on the -Wno- flags that are there for later versions.
    """
    lines = [
        line
        for line in output.splitlines()
        if not line.lstrip().startswith(("In file included from", "from "))
        and "may have been intended to silence" not in line
    ]
    errors = max(1, sum("error:" in line for line in lines))
    message = "\n".join([f"The {language} compiler says:", *first_lines(lines)])
    return Finding("compile", without_local_paths(message), count=errors)
