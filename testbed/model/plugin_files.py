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
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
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
        return [File(path, role, "") for path in missing if not belongs_to_the_system(path)]
    places = (place for path in paths for place in _links_and_target(Path(path).absolute()))
    return list(filter(None, (file_at(place, role, recorder.seen.get(place)) for place in places)))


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


def is_installed(path: PathLike) -> bool:
    """Whether it is site-packages, or anything in there."""
    return bool(installed_as(f"{path}/."))


def belongs_to_the_testbed(path: str) -> bool:
    """Whether the file is the testbed's own Python, or that of a library that it uses."""
    is_ours = path.startswith(f"{_TESTBED}/") and not path.startswith(f"{_TESTBED}/c_src/")
    return is_ours or installed_as(path).partition("/")[0].partition(".")[0] in _OUR_LIBRARIES


def belongs_to_the_system(path: str) -> bool:
    """Whether the file belongs to the operating system or to Python."""
    return path.startswith(_system_folders()) and not installed_as(path)


@cache
def _system_folders() -> tuple[str, ...]:
    return tuple({f"{n}/" for each in _SYSTEM_FOLDERS for n in (each, os.path.realpath(each))})


def _links_and_target(path: Path) -> Iterator[str]:
    target = os.path.realpath(path)
    is_ours = belongs_to_the_testbed(target) or _MADE_BY_US.search(target)
    if is_ours or belongs_to_the_system(target) or not os.access(target, os.F_OK):
        return
    if target != str(path):
        links = filter(Path.is_symlink, (*path.parents, path))
        yield from (str(link.parent.resolve() / link.name) for link in links)
    yield target


class Record:
    """A folder in the cache, for one version of a plugin. Any number of workers share it.

    `files.jsonl` has a line for the plugin's options, and then a line for each `File`. Workers only
    append to it. Each worker also keeps a file `PID.worker` there, which is empty unless the worker
    may have loaded files that it has yet to write down. Each subfolder holds stored tables.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.options, self.opened_at = folder, "", time.time()
        self.files: dict[str, File] = {}
        #: The files that this process has loaded. `files` also has those of other processes.
        self.own: dict[str, File] = {}
        try:
            options, *lines = (folder / "files.jsonl").read_text(encoding="ascii").splitlines()
            self.options, files = json.loads(options), [File(*json.loads(line)) for line in lines]
            self._is_consistent = True
        except (OSError, ValueError, TypeError):
            self._is_consistent, files = False, []
        outputs = {file.path for file in files if file.role == "written"}
        for file in files:
            self._is_consistent &= file.path in outputs or not self.conflicts_with(file)
            if self._lacks(file):
                self.files[file.path] = file

    @classmethod
    def create(cls, parent: Path | None, prefix: str, options: str) -> Self:
        """An empty record in `parent`, or else in the system's temporary folder."""
        record = cls(Path(tempfile.mkdtemp(prefix=prefix, dir=parent)))
        record._append(options)
        return record

    @property
    def report(self) -> Path:
        """The file that REPORT_VARIABLE names in this worker."""
        return self.folder / f"{os.getpid()}.report"

    def add(self, file: File) -> None:
        self.own[file.path] = file
        if self._lacks(file):
            self.files[file.path] = file
            self._append(file)

    def invalidate(self) -> None:
        """Append a line that is not a `File`, so that no worker opens the record again."""
        self._append(None)

    def conflicts_with(self, file: File) -> bool:
        """Whether the record has another version of the file."""
        known = self.files.get(file.path, file)
        return known.digest != file.digest and "written" not in (known.role, file.role)

    def has_a_table_older_than(self, file: File) -> bool:
        """Whether the file is new to the record, and has appeared since a table was stored.

        The table may then have been made from a file that this one hides, or from fewer files.
        """
        if file.path in self.files or file.role in ("absent", "written"):
            return False
        with suppress(OSError):
            changed = os.lstat(file.path).st_ctime
            return any(stored < changed < self.opened_at for stored in self._table_times())
        return False

    def is_valid(self) -> bool:
        """Whether the record lists all that its tables were made from, and none has changed."""
        for worker in self._workers(alive=False):
            with suppress(OSError):
                if (left := worker.stat()).st_size and self.has_stored_since(left.st_mtime):
                    self.invalidate()  # the worker died before it could list the table's files
                    return False
                worker.unlink()
        inputs = (file for file in self.files.values() if file.role != "written")
        return self._is_consistent and all(
            (now.digest if (now := file_at(file.path, file.role, file)) else "") == file.digest
            for file in inputs
        )

    def has_stored_since(self, moment: float) -> bool:
        with suppress(OSError):
            return any(stored >= moment for stored in self._table_times())
        return True  # a table has just been renamed

    def mark(self, *, busy: bool) -> None:
        with suppress(OSError):
            (self.folder / f"{os.getpid()}.worker").write_text("busy" * busy)

    def delete_unless_in_use(self) -> None:
        if not any(self._workers(alive=True)):
            shutil.rmtree(self.folder, ignore_errors=True)

    def _append(self, line: object) -> None:
        try:
            with (self.folder / "files.jsonl").open("a", encoding="ascii") as lines:
                lines.write(json.dumps(line) + "\n")
        except OSError:  # tables must not outlast a record that is incomplete
            shutil.rmtree(self.folder, ignore_errors=True)

    def _lacks(self, file: File) -> bool:
        known = self.files.get(file.path)
        return not known or (known.role == "opened" and file.role in ("code", "written"))

    def _table_times(self) -> Iterator[float]:
        return (path.lstat().st_ctime for path in self.folder.glob("*/*"))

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


class Recorder:
    """Adds files to the record of the plugin that is running. It does nothing before `start`."""

    def __init__(self) -> None:
        #: The record of each plugin that this worker has loaded.
        self.records: dict[Owner, Record] = {}
        #: The files of every record that was read, so that an unchanged file is not read again.
        self.seen: dict[str, File] = {}
        self._variables: list[str | None] | None = None
        self._running: tuple[Owner, str] | None = None
        self._busy: list[Record] = []
        self._has_tidied = False
        #: What is wrong with using a file, if anything. `busy` raises it as a Fault.
        self.objection: Callable[[File], Finding | None] = lambda file: None
        self._objections: list[Finding] = []

    def start(self) -> None:
        """A worker calls this before it loads a plugin, which may change the environment."""
        self._variables = [os.environ.get(name) for name in _VARIABLES]

    def stop(self) -> None:
        """For a worker whose plugin has been given another folder for its tables."""
        self._variables = None

    @property
    def record(self) -> Record | None:
        """The record of the plugin that is running."""
        return self.records[self._running[0]] if self._running else None

    def switch_to(self, owner: Owner, tables: str) -> None:
        """From now on, files are this plugin's, and TESTBED_TABLES is its subfolder `tables`."""
        if self._variables is None or self._running == (owner, tables):
            return
        if owner not in self.records:
            self.records[owner] = self._open_record(owner)
        record, self._running = self.records[owner], (owner, tables)
        self._mark_busy(record)
        with suppress(OSError):
            (record.folder / tables).mkdir(exist_ok=True)
        os.environ[TABLES_VARIABLE] = str(record.folder / tables)
        os.environ[REPORT_VARIABLE] = str(record.report)

    def note(self, paths: Iterable[PathLike], role: Role = "code") -> None:
        """The running plugin has loaded these files. Any that does not exist is left out."""
        if self._running:
            self.add(files_at(paths, role))

    def add(self, files: Sequence[File]) -> None:
        """As `note`, for files that were read earlier in the run, when something was built."""
        if not self._running:
            return
        owner, tables = self._running
        record = self.records[owner]
        # A conflict arises when a build has just replaced a program, for example.
        if any(
            record.conflicts_with(file) or record.has_a_table_older_than(file) for file in files
        ):
            self._running = None
            record.invalidate()
            files = [*(record.own | {file.path: file for file in files}).values()]
            record = self.records[owner] = self._open_record(owner, files)
            self.switch_to(owner, tables)
        for file in files:
            record.add(file)
            self._objections += filter(None, [self.objection(file)])
            self.seen[file.path] = file

    def read_reports(self) -> None:
        """Note the files that C or a child process has reported through REPORT_VARIABLE."""
        for record in list(self._busy):
            try:
                taken = record.report.rename(record.report.with_suffix(".taken"))
                lines = os.fsdecode(taken.read_bytes()).splitlines()
                taken.unlink()
            except OSError:  # nothing has been reported
                continue
            for role in get_args(Role):
                paths = [line.partition(" ")[2] for line in lines if line.startswith(f"{role} ")]
                self.note(dict.fromkeys(paths), role)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """A plugin runs in the block. If the worker dies there, tables stored in it are dropped."""
        if self.record:
            self._mark_busy(self.record)
        try:
            yield
        finally:
            records, self._busy = self._busy, []
            for record in records:
                record.mark(busy=False)
            # The cache grows by much only when a table is stored.
            if not self._has_tidied and any(r.has_stored_since(r.opened_at) for r in records):
                self._has_tidied = True
                _delete_useless_records()
        if self._objections:  # only now, since the plugin might have caught it
            raise Fault(self._objections[0])

    def _mark_busy(self, record: Record) -> None:
        if record not in self._busy:
            self._busy.append(record)
            record.mark(busy=True)

    def _open_record(self, owner: Owner, loaded: Sequence[File] = ()) -> Record:
        """The record that agrees with the disk and with the `loaded` files, or else a new one."""
        options = repr([owner.options, *(self._variables or ())])
        prefix = hashlib.sha256(os.fsencode(f"{sys.prefix} {owner.identity}")).hexdigest()[:16]
        with suppress(OSError), _all_records() as parent:
            found = None
            for name in sorted(n for n in os.listdir(parent) if n.startswith(f"{prefix}-")):  # noqa: PTH208
                record = Record(parent / name)
                self.seen |= record.files
                suits = record.options == options and not any(map(record.conflicts_with, loaded))
                if not found and suits and record.is_valid():
                    found = record
                else:
                    record.delete_unless_in_use()
            found = found or Record.create(parent, f"{prefix}-", options)
            self._mark_busy(found)  # before the lock ends, so that no other worker deletes it
            return found
        # The cache cannot be written, so the tables are made again in each process.
        record = Record.create(None, f"{prefix}-", options)
        atexit.register(shutil.rmtree, record.folder, ignore_errors=True)
        return record


#: The one recorder of this process.
recorder = Recorder()


def _delete_useless_records() -> None:
    """Delete the records of plugins that have changed, have gone, or have not run for a month."""
    with suppress(OSError), _all_records() as parent:
        for path in parent.iterdir():
            if re.fullmatch(_RECORD_NAME, path.name) and (path / "files.jsonl").exists():
                record = Record(path)
                if time.time() - path.lstat().st_mtime > _UNUSED_SECONDS or not record.is_valid():
                    record.delete_unless_in_use()


@contextmanager
def _all_records() -> Iterator[Path]:
    """The folder of the records. One process at a time may choose, create or delete a record."""
    folder = cache_folder() / "tables"
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, wait=True, while_waiting=heartbeat.alive):
        yield folder
