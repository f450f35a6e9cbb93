"""Building a manifest's program, and making sure that its command runs what was just built."""

import hashlib
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from glob import glob
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.model.plugin_files import REPORT_VARIABLE, File, files_at, files_in, recorder
from testbed.native.compiler import BUILD_SECONDS, first_lines, require_no_machine_fault
from testbed.poker.evaluators import toolchains
from testbed.poker.evaluators.manifest import Manifest
from testbed.util import run_cache
from testbed.util.files import cache_folder, exports_folder, locked
from testbed.util.system.processes import own_descendants

# How the executables of Linux and macOS begin.
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
# The word after one of these names what a build writes.
_OUTPUT_OPTIONS = ("-o", "-d", "-B", "--build", "--target-dir", "--out-dir", "--outDir")
_SHELLS = ("sh", "bash", "dash", "zsh")
_MOST_NEIGHBOURS = 5000


class _Built(NamedTuple):
    command: Sequence[str]
    files: list[File]
    #: When the build began, and the files that are known to come from it.
    began: float
    products: set[Path]


def built_command(program: Manifest) -> list[str]:
    """The command that runs the program, which is built first, once in each run."""
    lock = _alone(program) if program.build else nullcontext()
    with heartbeat.current().without_timeout("being built"), lock:
        built = _built(program, _environment(program))
    recorder.add(built.files)
    return toolchains.adjusted(built.command, program.path)


@contextmanager
def starting(program: Manifest) -> Iterator[None]:
    """The block starts the program. If a shell script does that, only then can its file be seen."""
    if not program.build:
        yield
        return
    first, run = Path(program.command[0]), run_cache.folder.get()
    is_script = first.name in _SHELLS or _first_bytes(program.path / first).startswith(b"#!")
    verified = Path(run, f"{_digest(program.path / program.name)}.verified")
    if not (is_script and run) or verified.exists():
        with _alone(program):
            pass  # another run may be rebuilding it
        yield
        return
    with _alone(program):
        yield
        built, running = _built(program, _environment(program)), set[Path]()
        for process in own_descendants():
            with suppress(psutil.Error):
                running.add(Path(process.exe()))
        own = [p for p in running - built.products if _is_in(p, program.path) and p.is_file()]
        untouched = [p for p in own if p.stat().st_mtime < built.began and _is_product(p, program)]
        with heartbeat.current().without_timeout("being built"):
            _require_rebuilt(untouched, program)
        verified.touch()


@contextmanager
def _alone(program: Manifest) -> Iterator[None]:
    """Other workers wait, even those of other runs, so that none runs a half-built program."""
    with locked(_journal(program), wait=True, while_waiting=heartbeat.alive):
        _put_back(program)  # if a run was killed
        yield


def _journal(program: Manifest) -> Path:
    """The file that lists what has been set aside."""
    with suppress(OSError):
        (cache_folder() / "products").mkdir(parents=True, exist_ok=True)
    path = _product_mark(program.path)
    if os.access(path.parent, os.W_OK):
        return path
    return Path(run_cache.folder.get() or tempfile.gettempdir(), path.name)


def _environment(program: Manifest) -> dict[str, str]:
    if not program.build:
        return {}
    added = toolchains.environment_for(program.build, program.path)
    # If the user has one folder for all that Cargo builds, then of two versions of a package, the
    # second would replace the first, and both entrants would run it.
    if shared := toolchains.cargo_target_folder(program.path):
        if program.path.is_relative_to(exports_folder()):
            added["CARGO_TARGET_DIR"] = str(program.path / "target")
        elif program.build[0] == "cargo":  # a script may look for the product in the usual place
            added["CARGO_TARGET_DIR"] = str(shared / f"testbed-{_digest(program.path)[:16]}")
    return added


@run_cache.once_per_run
def _built(program: Manifest, environment: dict[str, str]) -> _Built:
    """`environment` is an argument so that a build with other variables is not taken for this."""
    folder, began = program.path, time.time()
    if not program.build:
        return _Built(program.command, _files(program, program.command, (), ()), began, set())
    before = {path: _stamp(path) for path in _run_by(program.command, folder)}
    by_cargo, sources = _build(program)
    # Cargo's settings can send a program to another folder than the command expects.
    moved = {path.name: str(path) for path in by_cargo}
    command = [
        moved.get(Path(word).name, word) if _may_be_cargos(word, folder) else word
        for word in program.command
    ]
    # A script may be a source or a product. One that a build has once created is a product.
    for path in set(_run_by(command, folder)) - before.keys():
        with suppress(OSError):
            _product_mark(path).touch()
    products = [path for path in _run_by(command, folder) if _is_product(path, program)]
    known = {path.resolve() for path in by_cargo}
    declared = (file for path in program.declared_files for file in files_in(path))
    if _touch_backdated({*sources, *declared}, {*known, *products}):
        _, sources = _build(program)
    untouched = [p for p in products if p not in known and before.get(p) == _stamp(p)]
    _require_rebuilt(untouched, program)
    return _Built(command, _files(program, command, sources, products), began, {*known, *products})


def _build(program: Manifest) -> tuple[list[Path], list[Path]]:
    """Run the build. If that is Cargo, return the programs that it made, and their sources."""
    title, environment = _title(program), _environment(program)
    # A build tool that is written in Python opens much that is no part of the program.
    unwatched = {} if "NODE_OPTIONS" in environment else {REPORT_VARIABLE: ""}
    try:
        done = subprocess.run(
            toolchains.adjusted(program.build, program.path),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=program.path,
            env=os.environ | environment | unwatched,
            timeout=BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Fault(Finding("compile", f"{title} did not finish in {BUILD_SECONDS} s.")) from None
    except OSError as error:
        raise Fault(Finding("compile", f"{title} could not be run: {error.strerror}.")) from None
    programs, sources, lines = toolchains.cargo_results(done.stdout.decode(errors="replace"))
    if done.returncode:
        require_no_machine_fault("\n".join(lines))
        # Many lines of progress or of warnings may come before the cause.
        first_error = next((n for n, line in enumerate(lines) if "error" in line.lower()), 0)
        ending = f"{title} failed with exit status {done.returncode}{':' if lines else '.'}"
        raise Fault(Finding("compile", "\n".join([ending, *first_lines(lines[first_error:])])))
    return programs, sources


def _touch_backdated(sources: set[Path], products: set[Path]) -> bool:
    """Whether there were any sources that arrived after the program was made, with an older date.

    `mv` and `cp -p` keep a file's date, so Cargo and Make would not see that it has changed.
    """
    made_at, found = min((path.stat().st_mtime for path in products), default=0), False
    for path in sources - products:
        with suppress(OSError):
            if path.stat().st_mtime < made_at < path.stat().st_ctime:
                os.utime(path)
                found = True
    return found


def _require_rebuilt(paths: Sequence[Path], program: Manifest) -> None:
    """The build left these alone, either as up to date, or because it does not make them.

    The only way to tell for any build tool is to take them away and build again.
    """
    if not paths:
        return
    _journal(program).write_bytes(b"\0".join(map(bytes, paths)))
    try:
        for path in paths:
            with suppress(OSError):  # then no build can replace it, and so it is not the build's
                path.rename(_aside(path))
        with suppress(Fault):  # it may need one of them, which it then cannot have made
            _build(program)
        missing = [os.path.relpath(path, program.path) for path in paths if not path.exists()]
    finally:
        _put_back(program)
    if missing:
        message = (
            f"{_title(program)} does not make {missing[0]}, so the command would run an old "
            "program. Make `build` and `command` agree; or if that file is made in some other "
            "way, list it in `data_files`."
        )
        raise Fault(Finding("compile", message))


def _put_back(program: Manifest) -> None:
    """Each file that was set aside, unless there is a new one."""
    if (journal := _journal(program)).exists():
        for path in map(Path, filter(None, os.fsdecode(journal.read_bytes()).split("\0"))):
            with suppress(FileNotFoundError):
                _aside(path).unlink() if path.exists() else _aside(path).rename(path)
        journal.unlink()


def _aside(path: Path) -> Path:
    return path.with_name(f"{path.name}.testbed.old")


def _run_by(command: Sequence[str], folder: Path) -> list[Path]:
    """The files of the user's that the command names, and for Java, the file of its main class."""
    named = _named(command, folder)
    classes = [f"{word.replace('.', os.sep)}.class" for word in command if os.sep not in word]
    places = [folder, *filter(Path.is_dir, named)]
    paths = [*named, *(place / name for place in places for name in classes)]
    # A link that leads elsewhere is to something installed, such as a virtual environment's Python.
    own = (p for p in paths if os.path.isfile(p) and (not p.is_symlink() or _is_in(p, folder)))  # noqa: PTH113
    return list(dict.fromkeys(path.resolve() for path in own))


def _named(command: Sequence[str], folder: Path) -> list[Path]:
    """The files and folders that its words name, whole or in a list such as Java's class path."""
    words = command if command and os.sep in command[0] else command[1:]  # or it is on the PATH
    names = [part for word in words for part in dict.fromkeys([word, *word.split(os.pathsep)])]
    names += [jar for name in names if name.endswith("/*") for jar in glob(name, root_dir=folder)]  # noqa: PTH207
    found = (folder / name for name in names if name and os.access(folder / name, os.F_OK))
    return [path for path in found if path.is_relative_to(folder)]


def _is_product(path: Path, program: Manifest) -> bool:
    """Whether a file that the command runs should come from the build."""
    if path in program.declared_files or path == (program.path / program.build[0]).resolve():
        return False
    jars = [(program.path / b).resolve() for a, b in pairwise(program.command) if a == "-jar"]
    is_compiled = path in jars or path.suffix in (".class", ".wasm", ".dll") or _is_native(path)
    return is_compiled or _product_mark(path).exists()


def _product_mark(path: Path) -> Path:
    return cache_folder() / "products" / _digest(path)


def _may_be_cargos(word: str, folder: Path) -> bool:
    return os.sep in word and (not os.access(folder / word, os.F_OK) or _is_native(folder / word))


def _is_native(path: Path) -> bool:
    return _first_bytes(path) in _MACHINE_CODE


def _first_bytes(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(4)
    return b""


def _files(
    program: Manifest, command: Sequence[str], sources: Sequence[Path], products: Sequence[Path]
) -> list[File]:
    """What the program consists of, beyond what its manifest lists. A product is never sent."""
    folder, build = program.path, program.build
    outputs = [folder / word for option, word in pairwise(build) if option in _OUTPUT_OPTIONS]
    inputs = [path for path in _named(build, folder) if path not in outputs]
    # A folder that holds the manifest, such as ".", also holds much that is not the program.
    inputs = [path for path in inputs if not _is_in(folder, path)]
    opened, code = list(products), list(sources)
    for path in (*inputs, *_named(command, folder)):
        is_private = Path(os.path.normpath(path)).name.startswith(".") or _is_in(folder, path)
        is_sent = not (is_private or path in outputs or path.resolve() in products)
        (code if is_sent else opened).extend(files_in(path))
    if not program.declared_files[1:] and Path(command[0]).name != "node":
        # The manifest lists no sources, and there is no seeing what an interpreter imports.
        for script in (path for path in _run_by(command, folder) if not _is_native(path)):
            neighbours = islice(files_in(script.parent), _MOST_NEIGHBOURS)
            opened += [path for path in neighbours if path.suffix == script.suffix != ""]
    return [*files_at(opened, "opened"), *files_at(code)]


def _is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns


def _digest(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()


def _title(program: Manifest) -> str:
    return f"The build, `{shlex.join(program.build)}`,"
