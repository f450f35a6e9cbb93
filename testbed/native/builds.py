"""Which builds of C and C++ a result came from."""

import hashlib
import os
import shlex
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypeAlias

from testbed.native.compiler import Compiler, Language, find_compiler
from testbed.util.run_cache import once_per_run
from testbed.util.system.cpus import cpu_name

#: For each language, its compiler, flags and CPU, in words that are the same on a like machine.
Builds: TypeAlias = dict[Language, str]

#: If this is set, Rust and Go are not built for this CPU. See `migrations.upgraded` in jobs.
BASELINE_VARIABLE = "TESTBED_BASELINE_CPU"

#: The languages of the libraries that this process has asked for.
languages_used: set[Language] = set()


def builds_here(languages: Iterable[Language]) -> Builds:
    return {language: _described(find_compiler(language)) for language in languages}


def difference(first: Builds, second: Builds) -> tuple[str, str] | None:
    """Two builds of one language that differ. A language that only one has used is no conflict."""
    pairs = ((first[language], second[language]) for language in first if language in second)
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


@cache
@once_per_run
def _described(compiler: Compiler) -> str:
    # The predefined macros tell which of the CPU's features the flags have turned on.
    macros = compiler.run(["-x", compiler.language.lower(), "-E", "-dM", os.devnull])
    features = hashlib.sha256(b"".join(sorted(macros.splitlines()))).hexdigest()[:8]
    command = shlex.join([Path(compiler.command[0]).name, *compiler.command[1:], *compiler.flags])
    return f"{command} ({compiler.version}) on {cpu_name()}, features {features}"
