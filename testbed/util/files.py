"""Reading users' files, writing ours, and the folders that paths start from."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from testbed.util.errors import InputError, MachineError
from testbed.util.system import try_to_lock

CACHE_VARIABLE = "TESTBED_CACHE"
TABLES_VARIABLE = "TESTBED_TABLES"  # set for every worker: where a plugin may keep its tables

# From the slash that begins an absolute path to the end of its line, since it may hold spaces.
_FROM_A_ROOT = re.compile(r"(?:(?<![\w./:])|(?<=-[IL]))/[\w.].*")
_SECONDS_BETWEEN_TRIES = 0.02
_start_folder: Path | None = None
_shown_as: dict[str, str] = {}


def read_text(path: Path, *, limit_mb: int) -> str:
    """The text of a UTF-8 file, with or without a BOM. The path `-` is standard input."""
    limit = limit_mb * 2**20
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path} is larger than the limit of {limit_mb} MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {file_name(path)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib  # most runs read no TOML

    try:
        return tomllib.loads(read_text(path, limit_mb=1))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def file_name(path: Path) -> str:
    """What a message should call the file."""
    return "standard input" if str(path) == "-" else str(path)


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line that is not blank, without `#` comments or outer spaces."""
    for number, line in enumerate(text.splitlines(), start=1):
        if content := line.partition("#")[0].strip():
            yield number, content


@contextmanager
def located(place: str, line: int | None = None) -> Iterator[None]:
    """Put the place, and the line if given, in front of any InputError that the block raises."""
    try:
        yield
    except InputError as error:
        where = place if line is None else f"{place}, line {line}"
        raise InputError(f"{where}: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which takes the place of `path` only if all goes well."""
    temporary = path.with_name(f".{path.name[:40]}.{os.urandom(16).hex()}.tmp")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def locked(
    path: Path, *, wait: bool = False, while_waiting: Callable[[], object] = lambda: None
) -> Iterator[None]:
    """Let one process at a time work on `path`. Another is refused, unless it is willing to `wait`.

    The lock ends with its process. It is on a hidden file beside `path`, since a save replaces
    `path` itself. filelock would not do: its handler for `fork` can stop a build that a fork is
    waiting for.
    """
    target = Path(os.path.realpath(path))
    lock_file = target.with_name(f".{target.name}.lock")
    target.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with lock_file.open("a") as file:
            if not try_to_lock(file):
                if not wait:
                    raise InputError(f"another process is using {path}; wait, or name another file")
                while_waiting()
                time.sleep(_SECONDS_BETWEEN_TRIES)
            elif os.fstat(file.fileno()).st_nlink:  # or else its last holder has just removed it
                try:
                    yield
                finally:
                    with suppress(OSError):
                        lock_file.unlink()
                return


def write_text(path: Path, text: str) -> None:
    """As `write_bytes`, in UTF-8."""
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Write all of the file or none of it. It keeps its mode, and a link keeps its target.

    This replaces whatever the file holds. For a path that a user names, use `Output` or `HeldFile`.
    """
    require_writable(path)
    target = Path(os.path.realpath(path))
    make_folder(target.parent)
    try:
        with replacing(target) as temporary, temporary.open("xb") as file:
            if target.exists():  # before the data, which may be private
                old = target.stat()
                with suppress(OSError, AttributeError):  # few users may, and Windows cannot
                    os.chown(temporary, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                temporary.chmod(stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder


def require_writable(path: Path) -> None:
    """Refuse a bad destination before long work, not after it. Nothing is made yet."""
    try:
        reason = _why_unwritable(path)
    except OSError as error:
        reason = error.strerror
    if reason:
        raise InputError(f"cannot write {path}: {reason}; name another file")


def _why_unwritable(path: Path) -> str | None:
    if str(path) == "-":
        return "a file is needed here, and not standard output"
    with suppress(FileNotFoundError):
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            return "it is a folder" if stat.S_ISDIR(mode) else "it is a device, a pipe or a socket"
        if not (mode & 0o222 and os.access(path, os.W_OK)):  # root has access to any file
            return "it is read-only"
    folder = next(filter(Path.exists, Path(os.path.realpath(path)).parents))
    return None if os.access(folder, os.W_OK) else "its folder is read-only"


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):  # as it always is in a worker
        folder = Path(chosen)
    else:
        import platformdirs

        folder = platformdirs.user_cache_path("card-testbed")
    return folder if folder.is_absolute() else start_folder() / folder


def exports_folder() -> Path:
    """Where the files of git revisions are, while entrants use them."""
    return cache_folder().resolve() / "revisions"


def start_folder() -> Path:
    """Where the user's relative paths start: the current folder, unless it has been pinned."""
    try:
        return _start_folder or Path.cwd()
    except FileNotFoundError:
        raise MachineError("the current folder no longer exists") from None


def pin_start_folder() -> None:
    """A worker calls this before it loads a plugin, which may change the current folder."""
    global _start_folder
    _start_folder = Path.cwd()


def show_as(copy: Path, original: Path) -> None:
    """From now on, `without_local_paths` takes the folder `copy` for the user's `original`."""
    _shown_as[f"{copy}/"] = f"{original}/".replace("//", "/")


def around_home(text: str) -> list[str]:
    """The parts of the text between the places at which a path starts with the home folder."""
    home = Path.home()
    return re.split(rf"{re.escape(str(home))}(?=/)", text) if home.name else [text]


def without_local_paths(text: str) -> str:
    """For a finding, which may be shared.

    A path inside the start folder becomes relative to it. Any other keeps only its file's name.
    """
    for copy, original in list(_shown_as.items()):
        text = text.replace(copy, original)
    start, position = start_folder(), 0
    while found := _FROM_A_ROOT.search(text, position):
        path, position = found[0], found.start() + 1
        prefixes = (path[: slash.end()] for slash in re.finditer("(?<=.)/", path))
        if existing := list(takewhile(os.path.isdir, prefixes)):
            folder = Path(os.path.normpath(existing[-1]))
            is_inside = start in folder.parents and start != start.parent
            kept = f"{folder.relative_to(start)}/" if is_inside else ""
            text = text[: found.start()] + kept + text[found.start() + len(existing[-1]) :]
    return text
