"""The files that a plugin consists of, and the stored tables that are valid for those files.

A plugin's files are learnt from the running plugin and from its build, and never from its text.
Workers write each one down in a `Record` in the cache. The record outlasts a run, because a run
that finds its tables ready may never load the code that built them. When a recorded file changes,
the plugin gets a new record, with empty folders for its tables.

Long jobs read the same record, to recognise a plugin in a checkpoint and to send it to a cluster.
"""

import atexit
import hashlib
import json
import os
import re
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, get_args

from testbed.model import heartbeat
from testbed.model.settings import PathLike
from testbed.util.files import TABLES_VARIABLE, cache_folder, locked

#: "code" is what the plugin loaded as code or declared, and only that is sent to a cluster.
#: "opened" is any other file that it read. A file that it has "written" is its output, such as a
#: log, so that a change to it does not count. An "absent" file is one that an import looked for.
Role: TypeAlias = Literal["absent", "code", "opened", "written"]

#: Names a file to which C or a child process appends a line for each file: role, space, path.
REPORT_VARIABLE = "TESTBED_FILES_REPORT"
#: How the digest of a symbolic link begins. The rest is the relative path to its target.
LINK = "link to "

_UNUSED_SECONDS = 30 * 24 * 3600
_CHUNK_BYTES = 2**24
# These choose which files a plugin loads, or what is built from them.
_VARIABLES = ("PYTHONPATH", "NODE_PATH", "NODE_OPTIONS", "LD_LIBRARY_PATH", "CC", "CXX", "CFLAGS")
_SYSTEM_FOLDERS = (
    *("/proc", "/sys", "/dev", "/etc", "/bin", "/lib", "/lib64", "/System"),
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *(f"{sys.base_prefix}/{name}" for name in ("lib", "lib64")),
)
# The installed packages that a worker imports for the testbed's own use.
_OUR_LIBRARIES = {
    *("numpy", "cffi", "_cffi_backend", "pycparser", "pluggy", "psutil", "platformdirs", "click"),
    *("lazy_loader", "pyperf", "rich", "cattrs", "attr", "attrs", "typing_extensions"),
}
# How the names of our folders and libraries in the cache look. TESTBED_CACHE may be a folder in
# which the user has a `tables` or `libraries` of their own.
_RECORD_NAME = r"[0-9a-f]{16}-\w{8}"
_MADE_BY_US = re.compile(rf"/{_RECORD_NAME}/|-[0-9a-f]{{24}}\.so$")
_TESTBED = Path(__file__).resolve().parents[1]


class File(NamedTuple):
    """One version of a file. While `stamp` stays the same, it need not be read again."""

    path: str
    role: Role
    digest: str
    stamp: str = ""


def file_at(path: str, role: Role = "code", earlier: File | None = None) -> File | None:
    """The file or symbolic link as it is now, or None if there is none that can be read."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            target = os.path.relpath(os.path.realpath(path), Path(path).parent)
            return File(path, role, LINK + target)
        if not stat.S_ISREG(status.st_mode):
            return None
        stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        if earlier and earlier.stamp == stamp:
            return File(path, role, earlier.digest, stamp)
        digest = hashlib.sha256()
        with Path(path).open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                digest.update(chunk)
                heartbeat.alive()
        return File(path, role, digest.hexdigest(), stamp)
    except OSError:
        return None


def files_at(paths: Iterable[PathLike], role: Role = "code") -> list[File]:
    """These files and the symbolic links on the way to them, but none of the system's or ours."""
    if role == "absent":
        missing = (path for path in map(os.path.realpath, paths) if not os.access(path, os.F_OK))
        return [File(path, role, "") for path in missing if not is_systems(path)]
    known = _current.earlier | _current.files if _current else {}
    places = (place for path in paths for place in _links_and_target(Path(path).absolute()))
    return list(filter(None, (file_at(place, role, known.get(place)) for place in places)))


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or all in the folder but those that are hidden or that Python writes."""
    if path.is_file():
        yield path
    elif path.is_dir() and os.access(path, os.R_OK):
        for inner in sorted(path.iterdir()):
            is_circular = inner.is_symlink() and path.resolve().is_relative_to(inner.resolve())
            if not (inner.name.startswith((".", "__pycache__")) or is_circular):
                yield from files_in(inner)


def installed_as(path: str) -> str:
    """The part of a path that follows site-packages, or "" if pip did not install the file."""
    _, found, inner = path.replace("/dist-packages/", "/site-packages/").partition(
        "/site-packages/"
    )
    return inner if found else ""


def is_testbeds(path: str) -> bool:
    """Whether the file is the testbed's own Python, or that of a library that it uses."""
    is_ours = path.startswith(f"{_TESTBED}/") and not path.startswith(f"{_TESTBED}/c_src/")
    return is_ours or installed_as(path).partition("/")[0].partition(".")[0] in _OUR_LIBRARIES


def is_systems(path: str) -> bool:
    """Whether the file belongs to the operating system or to Python."""
    return path.startswith(_system_folders()) and not installed_as(path)


@cache
def _system_folders() -> tuple[str, ...]:
    return tuple({f"{n}/" for each in _SYSTEM_FOLDERS for n in (each, os.path.realpath(each))})


def _links_and_target(path: Path) -> Iterator[str]:
    target = os.path.realpath(path)
    is_ours = is_testbeds(target) or _MADE_BY_US.search(target)
    if is_ours or is_systems(target) or not os.access(target, os.F_OK):
        return
    if target != str(path):
        links = filter(Path.is_symlink, (*path.parents, path))
        yield from (str(link.parent.resolve() / link.name) for link in links)
    yield target


class Record:
    """A folder in the cache, for one version of a plugin. Any number of workers share it.

    `files.jsonl` has a line for the plugin's options, and then a line for each `File`. Workers only
    append to it. Each worker also keeps a file `PID.worker` there, which is empty unless the worker
    may have loaded files that it has yet to write down.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.options, self.opened_at = folder, "", time.time()
        self.files: dict[str, File] = {}
        #: Those of the record that this one replaced, which save reading unchanged files again.
        self.earlier: dict[str, File] = {}
        #: Those that this process has loaded.
        self.own: dict[str, File] = {}
        self._is_consistent = True
        self.read()

    def read(self) -> None:
        try:
            options, *lines = (self.folder / "files.jsonl").read_text(encoding="ascii").splitlines()
            self.options, files = json.loads(options), [File(*json.loads(line)) for line in lines]
        except (OSError, ValueError, TypeError):
            self._is_consistent = False
            return
        outputs = {file.path for file in files if file.role == "written"}
        for file in files:
            self._is_consistent &= file.path in outputs or not self.conflicts_with(file)
            if self._is_news(file):
                self.files[file.path] = file

    def add(self, file: File) -> None:
        self.own[file.path] = file
        if self._is_news(file):
            self.files[file.path] = file
            self.append(file)

    def append(self, line: object) -> None:
        try:
            with (self.folder / "files.jsonl").open("a", encoding="ascii") as lines:
                lines.write(json.dumps(line) + "\n")
        except OSError:  # tables must not outlast a record that is incomplete
            shutil.rmtree(self.folder, ignore_errors=True)

    def conflicts_with(self, file: File) -> bool:
        known = self.files.get(file.path, file)
        return known.digest != file.digest and "written" not in (known.role, file.role)

    def predates(self, file: File) -> bool:
        """Whether the file is new to it, and has appeared since it stored a table.

        The table may then have been made from a file that this one hides, or from fewer files.
        """
        if file.path in self.files or file.role in ("absent", "written"):
            return False
        with suppress(OSError):
            changed = os.lstat(file.path).st_ctime
            return any(stored < changed < self.opened_at for stored in self._table_times())
        return False

    def is_valid(self) -> bool:
        for worker in self._workers(alive=False):
            with suppress(OSError):
                if (left := worker.stat()).st_size and self.last_table_time() >= left.st_mtime:
                    self.append(None)  # it died after it had stored a table, from unknown files
                    return False
                worker.unlink()
        inputs = (file for file in self.files.values() if file.role != "written")
        return self._is_consistent and all(
            (now.digest if (now := file_at(file.path, file.role, file)) else "") == file.digest
            for file in inputs
        )

    def last_table_time(self) -> float:
        """0 if there is no table."""
        with suppress(OSError):
            return max(self._table_times(), default=0)
        return time.time()  # one has just been renamed

    def mark(self, *, busy: bool) -> None:
        with suppress(OSError):
            (self.folder / f"{os.getpid()}.worker").write_text("busy" * busy)

    def delete_unless_in_use(self) -> None:
        if not any(self._workers(alive=True)):
            shutil.rmtree(self.folder, ignore_errors=True)

    def _table_times(self) -> Iterator[float]:
        return (path.lstat().st_ctime for path in self.folder.glob("*/*"))

    def _is_news(self, file: File) -> bool:
        known = self.files.get(file.path)
        return not known or (known.role == "opened" and file.role in ("code", "written"))

    def _workers(self, *, alive: bool) -> Iterator[Path]:
        return (each for each in self.folder.glob("*.worker") if _is_alive(int(each.stem)) == alive)


def _is_alive(pid: int) -> bool:
    with suppress(ProcessLookupError):
        with suppress(PermissionError):
            os.kill(pid, 0)
        return True
    return False


class Owner(NamedTuple):
    """Whose record it is. `identity` tells plugins apart; other `options` are another version."""

    identity: str
    options: str


# In a worker: the record of each plugin that it has loaded, and the one that is running now.
_records: dict[Owner, Record] = {}
_current: Record | None = None
_running: tuple[Owner, str] | None = None
_environment: Mapping[str, str] | None = None


def keep_records() -> None:
    """A worker calls this as it starts. In any other process, the functions below do nothing."""
    global _environment
    _environment = dict(os.environ)


def stop_recording() -> None:
    """For a worker whose plugin has been given another folder for its tables."""
    global _environment
    _environment = None


def switch_to(owner: Owner, tables: str) -> None:
    """From now on, files are this plugin's, and TESTBED_TABLES is its folder called `tables`."""
    global _current, _running
    if _environment is None or _running == (owner, tables):
        return
    if owner not in _records:
        _records[owner] = _valid_record(owner)
    _current, _running = _records[owner], (owner, tables)
    with suppress(OSError):
        (_current.folder / tables).mkdir(exist_ok=True)
    os.environ[TABLES_VARIABLE] = str(_current.folder / tables)
    os.environ[REPORT_VARIABLE] = str(_current.folder / f"{os.getpid()}.report")


def current() -> Record | None:
    return _current


def records() -> list[Record]:
    return list(_records.values())


def note(paths: Iterable[PathLike], role: Role = "code") -> None:
    """The running plugin has loaded these files. Any that does not exist is left out."""
    if _current:
        add(files_at(paths, role))


def declare(paths: Iterable[Path]) -> None:
    """The running plugin says that these files and folders are part of it."""
    note(file for path in paths for file in files_in(path))


def add(files: Iterable[File]) -> None:
    """As `note`, for files that were read earlier in the run, when something was built."""
    global _running
    if not (_current and _running):
        return
    files = list(files)
    # A conflict arises when a build has just replaced a program, for example.
    if any(_current.conflicts_with(file) or _current.predates(file) for file in files):
        (owner, tables), _running = _running, None
        _current.append(None)  # so that no other worker takes it
        files = [*(_current.own | {file.path: file for file in files}).values()]
        _current.mark(busy=False)
        _records[owner] = _valid_record(owner, files)
        switch_to(owner, tables)
    for file in files:
        _current.add(file)


def read_reports() -> None:
    """Note the files that C or a child process has reported through REPORT_VARIABLE."""
    for record in records():
        report, lines = record.folder / f"{os.getpid()}.report", []
        with suppress(OSError):
            taken = report.rename(report.with_suffix(".taken"))
            lines = os.fsdecode(taken.read_bytes()).splitlines()
            taken.unlink()
        for role in get_args(Role):
            paths = [line.partition(" ")[2] for line in lines if line.startswith(f"{role} ")]
            note(dict.fromkeys(paths), role)


@cache  # once in a process is enough
def delete_useless_records() -> None:
    """Those of plugins that have changed, have gone, or have not been run for a month."""
    with suppress(OSError), _one_at_a_time():
        for path in (cache_folder() / "tables").iterdir():
            if re.fullmatch(_RECORD_NAME, path.name) and (path / "files.jsonl").exists():
                is_unused = time.time() - path.lstat().st_mtime > _UNUSED_SECONDS
                if is_unused or not Record(path).is_valid():
                    Record(path).delete_unless_in_use()


def _valid_record(owner: Owner, loaded: Iterable[File] = ()) -> Record:
    """The record that agrees with the disk, and with what has been `loaded`; or else a new one."""
    assert _environment is not None
    options = repr([owner.options, *map(_environment.get, _VARIABLES)])
    prefix = hashlib.sha256(os.fsencode(f"{sys.prefix} {owner.identity}")).hexdigest()[:16]
    earlier: dict[str, File] = {}

    def new_record(parent: Path | None) -> Record:
        record = Record(Path(tempfile.mkdtemp(prefix=f"{prefix}-", dir=parent)))
        record.append(options)
        record.earlier = earlier
        record.mark(busy=True)
        return record

    with suppress(OSError):
        (parent := cache_folder() / "tables").mkdir(parents=True, exist_ok=True)
        with _one_at_a_time():
            found = None
            for record in map(Record, sorted(parent.glob(f"{prefix}-*"))):
                suits = record.options == options and not any(map(record.conflicts_with, loaded))
                if not found and suits and record.is_valid():
                    found = record
                    found.mark(busy=True)
                else:
                    earlier |= record.files
                    record.delete_unless_in_use()
            return found or new_record(parent)
    # The cache cannot be written, so the tables are made again in each process.
    record = new_record(None)
    atexit.register(shutil.rmtree, record.folder, ignore_errors=True)
    return record


def _one_at_a_time() -> AbstractContextManager[None]:
    return locked(cache_folder() / "tables", wait=True, while_waiting=heartbeat.alive)
