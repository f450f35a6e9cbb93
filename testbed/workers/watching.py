"""In a worker: seeing which files a plugin loads and opens, to note them in its record.

Python's audit events show imports and opened files as they happen. No event shows a shared library
that C code loads, so the system's loader is asked after each of the host's calls.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import _cffi_backend

from testbed.model import plugin_files
from testbed.model.plugin_files import Role
from testbed.util import PROJECT
from testbed.util.files import TIMED_VARIABLE
from testbed.util.system.unix import loaded_libraries
from testbed.workers.python_path import sitecustomize

_WATCHERS = (__file__, sitecustomize.__file__)

# The files and temporary folders that the plugin has made in this process. None is its input.
_outputs: set[str] = set()
_libraries: set[str] = set()


def begin() -> None:
    """An audit hook slows down calls such as `id`, so a worker that is timed goes without it.

    By then, other workers have checked the plugin and run it on the same workloads.
    """
    plugin_files.keep_records()
    _libraries.update(loaded_libraries())
    sitecustomize.distrust_old_bytecode()
    if not os.environ.pop(TIMED_VARIABLE, None):
        sys.addaudithook(_on_event)
        sitecustomize.watch_searches(_on_search)
        folders = (str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH"))
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    load = _cffi_backend.load_library

    def load_and_note(filename: Any, flags: int = 0) -> Any:
        """cffi has no audit event, and may have closed the library by the end of the call."""
        library = load(filename, flags)
        _on_event("ctypes.dlopen", (filename,))
        note_libraries()
        return library

    _cffi_backend.load_library = load_and_note  # type: ignore[assignment]


@contextmanager
def one_call() -> Iterator[None]:
    """By the end of the block, the records have all the files that were loaded in it."""
    began = {}
    for record in plugin_files.records():
        record.mark(busy=True)
        began[record] = record.last_table_time()
    try:
        yield
    finally:
        note_libraries()
        plugin_files.read_reports()
        records = plugin_files.records()
        has_stored = any(
            each.last_table_time() > began.get(each, each.opened_at) for each in records
        )
        for record in records:
            record.mark(busy=False)
        if has_stored:  # only then does the cache grow by much
            plugin_files.delete_useless_records()


def note_libraries() -> None:
    if plugin_files.current():
        for library in loaded_libraries() - _libraries:
            _libraries.add(library)
            _read(library, "code")


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _HANDLERS and plugin_files.current():
        with suppress(OSError, ValueError, TypeError):  # the call itself will fail, and say why
            _HANDLERS[event](*arguments)


def _on_exec(code: object) -> None:
    if isinstance(code, CodeType) and not code.co_filename.startswith("<"):
        _read(code.co_filename, "code")


def _on_open(path: Any, _mode: object, flags: int) -> None:
    if not isinstance(path, int) and _is_plugins_doing():
        _wrote(path) if flags & sitecustomize.WRITES else _read(path, "opened")


def _on_start(program: Any, words: Any, folder: Any, _environment: object) -> None:
    """What a process other than Python reads cannot be seen, but its command often names it."""
    if _is_plugins_doing():
        for word in (shutil.which(program) or program, *words):
            _read(Path(folder or "", os.fsdecode(word)), "opened")


def _on_import(_module: str, extension_file: str | None, *_: object) -> None:
    if extension_file:
        _read(extension_file, "code")


def _on_search(absent: Path) -> None:
    if plugin_files.current() and _is_plugins_doing():
        plugin_files.note([absent], "absent")


def _on_dlopen(name: Any) -> None:
    if os.sep in os.fsdecode(name):  # or else the loader searches for it
        _read(name, "code")


def _on_connect(database: Any) -> None:
    _read(os.fsdecode(database).removeprefix("file:").partition("?")[0], "opened")


def _on_output(path: Any) -> None:
    if _is_plugins_doing():
        _wrote(path)


_HANDLERS: dict[str, Callable[..., None]] = {
    "exec": _on_exec,
    "import": _on_import,
    "ctypes.dlopen": _on_dlopen,
    "open": _on_open,
    "sqlite3.connect": _on_connect,
    "subprocess.Popen": _on_start,
    "os.rename": lambda _old, new, *_: _on_output(new),
    "tempfile.mkdtemp": _on_output,
}


def _is_plugins_doing() -> bool:
    """Whether the nearest caller is not the testbed. Python's library and NumPy act for either."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__package__"))
        if module.partition(".")[0] == PROJECT and file not in _WATCHERS:
            return False
        if not (file[:1] == "<" or plugin_files.is_systems(file) or plugin_files.is_testbeds(file)):
            return True
        frame = frame.f_back
    return False


def _read(given: Any, role: Role) -> None:
    record, path = plugin_files.current(), Path(os.fsdecode(given)).absolute()
    known = record and record.own.get(str(path))
    if (known and role in ("opened", known.role)) or "__pycache__" in path.parts:
        return
    if not (_outputs and _outputs.intersection(map(str, (path, *path.parents)))):
        plugin_files.note([path], role)


def _wrote(given: Any) -> None:
    record, path = plugin_files.current(), Path(os.fsdecode(given)).absolute()
    _outputs.add(str(path))
    if record and os.path.realpath(path) in record.files:
        plugin_files.note([path], "written")
