"""Compiling sources into a shared library in the per-user cache."""

import hashlib
import os
import platform
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from testbed.model import heartbeat
from testbed.model.plugin_files import File, files_at
from testbed.native.compiler import (
    CompileError,
    Compiler,
    Language,
    compiler_without_cflags,
    find_compiler,
    languages_used,
)
from testbed.util.errors import MachineError
from testbed.util.files import CACHE_VARIABLE, cache_folder, locked, replacing, start_folder
from testbed.util.run_cache import once_per_run
from testbed.util.system import IS_LINUX

CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".C", ".hpp", ".hh", ".hxx")
LINKABLE_SUFFIXES = (".a", ".o", ".so", ".dylib")

# Warnings are the author's business.
_ALWAYS = ("-fPIC", "-fvisibility=hidden", "-w")
# Older C relies on things that GCC 14 and Clang 16 have made errors.
_LENIENT_C = (
    "-Wno-declaration-missing-parameter-type",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-incompatible-pointer-types",
    "-Wno-int-conversion",
    "-Wno-return-mismatch",
    "-Wno-return-type",
)
# Compilers' own defaults differ. GCC 15's is C23, in which old code cannot define its own `bool`.
_USUAL_STANDARD = {"C": "-std=gnu11", "C++": "-std=gnu++17"}
# A missing function should be the linker's error, not a failure to load. On macOS it is anyway.
_NO_UNDEFINED = ("-Wl,-z,defs",) if IS_LINUX else ()
# Older versions of glibc keep threads and clocks in libraries of their own.
_STANDARD_LIBRARIES = ("-lm", "-lpthread", "-lrt") if IS_LINUX else ("-lm",)


class Preprocessed(NamedTuple):
    #: The text of every included file, and every macro, even those that describe the CPU.
    text: bytes
    #: The source and the files that it included, other than the system's.
    files: list[File]


class Library(NamedTuple):
    path: Path
    #: What it was built from, as those files were then.
    files: list[File]


@dataclass(frozen=True)
class Unit:
    """A source file, its language and its flags.

    The cache tells versions of the file apart by their preprocessed text. A caller that already
    has a digest of everything that the file includes can give it as `digest` instead.
    """

    path: Path
    language: Language
    flags: Sequence[str] = ()
    digest: bytes = b""

    @property
    def compiler(self) -> Compiler:
        return find_compiler(self.language)

    def preprocessed(self) -> Preprocessed:
        with tempfile.NamedTemporaryFile() as rule:
            text = self._run("-E", "-dD", "-MMD", "-MF", rule.name, "-MT", "target")
            included = dependencies_in(os.fsdecode(Path(rule.name).read_bytes()))
        paths = dict.fromkeys(start_folder() / name for name in (str(self.path), *included))
        return Preprocessed(text, files_at(paths))

    def compile(self, target: Path) -> None:
        self._run("-c", "-o", target)

    def _run(self, *action: str | Path) -> bytes:
        """Unless the flags name a standard, try the usual one, and then the compiler's default."""
        compiler, lenient = self.compiler, _LENIENT_C if self.language == "C" else ()
        language = () if self.path.suffix in (".s", ".S") else ("-x", self.language.lower())
        arguments = [*_ALWAYS, *lenient, *self.flags, *action, *language, self.path]
        chosen = (*compiler.command, *compiler.flags, *self.flags)
        if any(flag.startswith(("-std=", "--std", "-ansi")) for flag in chosen):
            return compiler.run(arguments)
        try:
            return compiler.run([_USUAL_STANDARD[self.language], *arguments])
        except CompileError as as_usual:
            try:
                return compiler.run(arguments)
            except CompileError as by_default:
                # The standard that the code was written for finds fewer mistakes in it.
                raise min(as_usual, by_default, key=lambda error: error.finding.count) from None


def dependencies_in(makefile: str) -> list[str]:
    """What the first rule depends on, in the form in which GCC, Clang and Cargo write one."""
    rule = makefile.replace("\\\n", " ").partition("\n")[0].partition(": ")[2]
    names = re.findall(r"(?:\\ |\S)+", rule)
    return [re.sub(r"\\([ #])", r"\1", name).replace("$$", "$") for name in names]


def language_of(path: Path) -> Language:
    return "C++" if path.suffix in CPP_SUFFIXES else "C"


def build_library(name: str, units: Sequence[Unit], link: Sequence[str] = ()) -> Library:
    """It is compiled now unless the cache has it. Safe under concurrent runs."""
    languages_used.update(unit.language for unit in units)
    return _library(name, units, link, [_digest(unit.path) for unit in units])


def build_own_library(source: Path) -> Path:
    """For C that the testbed runs for itself, from one file that includes only the system's.

    It is no part of any plugin's build, so CFLAGS do not apply, nor does a sanitizer in CC.
    """
    compiler = compiler_without_cflags()
    flags = ["-shared", "-fPIC", "-fno-sanitize=all", _USUAL_STANDARD["C"]]
    key = hashlib.sha256(repr((platform.machine(), compiler, flags, _digest(source))).encode())
    return _cached(
        source.stem, key.hexdigest(), lambda target: compiler.run([*flags, "-o", target, source])
    )


def ffi_for(declarations: str) -> Any:
    """A cffi FFI that knows these C declarations. Lines that start with `#` are left out."""
    import cffi

    ffi = cffi.FFI()
    # Each stays as an empty line, so that cffi's errors have the right line numbers.
    ffi.cdef("\n".join("" if line[:1] == "#" else line for line in declarations.split("\n")))
    return ffi


@once_per_run
def _library(
    name: str, units: Sequence[Unit], link: Sequence[str], digests: list[bytes]
) -> Library:
    """`digests` are of the units' own files, which a plugin may rewrite within a run."""
    texts = [
        Preprocessed(unit.digest, []) if unit.digest else unit.preprocessed() for unit in units
    ]
    linked = list(_linked_files(link))
    files = [*(file for each in texts for file in each.files), *files_at(linked)]
    flags = [_ALWAYS, _USUAL_STANDARD, [(unit.compiler, *unit.flags) for unit in units], [*link]]
    contents = [*digests, *map(_digest, linked)]
    key = hashlib.sha256(repr((platform.machine(), flags, contents)).encode())
    for preprocessed in texts:
        key.update(preprocessed.text)
    return Library(_cached(name, key.hexdigest(), partial(_build, units, link)), files)


def _cached(name: str, key: str, build: Callable[[Path], object]) -> Path:
    target = cache_folder() / "libraries" / f"{name}-{key[:24]}.so"
    try:
        if not _is_whole(target):
            with heartbeat.current().without_timeout("compiling"), locked(target, wait=True):
                if not _is_whole(target):  # another process may have built it meanwhile
                    with replacing(target) as draft:
                        build(draft)
                        target.with_suffix(".sha256").write_bytes(_digest(draft))
    except OSError as error:
        raise MachineError(
            f"cannot write to the cache {target.parent} ({error.strerror}). "
            f"Name another folder in {CACHE_VARIABLE}"
        ) from None
    return target


def _build(units: Sequence[Unit], link: Sequence[str], target: Path) -> None:
    linker = find_compiler("C++" if any(unit.language == "C++" for unit in units) else "C")
    # A sanitizer's functions come from the runtime that the worker preloads.
    strict = () if any(flag.startswith("-fsanitize") for flag in link) else _NO_UNDEFINED
    with tempfile.TemporaryDirectory() as scratch:
        objects = [Path(scratch, f"{n}-{unit.path.stem}.o") for n, unit in enumerate(units)]
        for unit, path in zip(units, objects, strict=True):
            unit.compile(path)
        linker.run(["-shared", *strict, "-o", target, *objects, *link, *_STANDARD_LIBRARIES])


def _is_whole(library: Path) -> bool:
    """Loading a truncated library would crash, and look like the entrant's fault."""
    try:
        return _digest(library) == library.with_suffix(".sha256").read_bytes()
    except OSError:
        return False


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()


def _linked_files(link: Sequence[str]) -> Iterator[Path]:
    """The user's own libraries: those given by path, and those that -l finds in a -L folder."""
    folders = [flag[2:] for flag in link if flag.startswith("-L")]
    for flag in link:
        candidates = [Path(flag)] if not flag.startswith("-") else []
        if flag.startswith("-l"):
            candidates = [
                Path(folder, f"lib{flag[2:]}{suffix}")
                for folder in folders
                for suffix in LINKABLE_SUFFIXES
            ]
        yield from filter(os.path.isfile, (start_folder() / each for each in candidates))
