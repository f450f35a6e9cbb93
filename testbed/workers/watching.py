"""In a worker: seeing which files a plugin loads and opens, to note them in its record.

Python's audit events show imports and opened files as they happen. No event shows a shared library
that C code loads, so the system's loader is asked after each of the host's calls.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import _cffi_backend

from testbed.model.plugin_files import Role, belongs_to_the_system, belongs_to_the_testbed, recorder
from testbed.util import PROJECT
from testbed.util.system.unix import loaded_libraries
from testbed.workers.python_path import sitecustomize


class Watcher:
    """Tells the recorder of the files that the running plugin reads and writes."""

    def __init__(self) -> None:
        #: The files and temporary folders that the plugin has made here. None is its input.
        self._outputs: set[str] = set()
        #: The shared libraries that have been noted, or that were loaded before any plugin.
        self._libraries: set[str] = set()

    def start(self, *, timed: bool) -> None:
        """An audit hook slows down calls such as `id`, so a worker that is timed goes without it.

        By then, other workers have checked the plugin and run it on the same workloads.
        """
        recorder.start()
        self._libraries = loaded_libraries()
        sitecustomize.distrust_old_bytecode()
        self._watch_cffi()
        if not timed:
            self._watch_audit_events()
            sitecustomize.watch_searches(self._on_search)
            folders = (str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH"))
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))

    @contextmanager
    def one_call(self) -> Iterator[None]:
        """By the end of the block, the records have all the files that were loaded in it."""
        with recorder.busy():
            try:
                yield
            finally:
                self.catch_up()

    def catch_up(self) -> None:
        """Note the files that no event has shown: shared libraries, and those in reports."""
        if recorder.record:
            for library in loaded_libraries() - self._libraries:
                self._libraries.add(library)
                self._note(library, "code")
            recorder.read_reports()

    def _watch_cffi(self) -> None:
        """cffi has no audit event, and may have closed a library by the end of the host's call."""
        load = _cffi_backend.load_library

        def load_and_note(filename: Any, flags: int = 0) -> Any:
            library = load(filename, flags)
            with suppress(TypeError):  # None stands for the C library
                self._on_dlopen(filename)
            self.catch_up()
            return library

        _cffi_backend.load_library = load_and_note  # type: ignore[assignment]

    def _watch_audit_events(self) -> None:
        handlers: dict[str, Callable[..., None]] = {
            "exec": self._on_exec,
            "import": self._on_import,
            "ctypes.dlopen": self._on_dlopen,
            "open": self._on_open,
            "sqlite3.connect": self._on_connect,
            "subprocess.Popen": self._on_start,
            "os.rename": lambda _old, new, *_: self._on_write(new),
            "tempfile.mkdtemp": self._on_write,
        }

        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and recorder.record:
                with suppress(OSError, ValueError, TypeError):  # the call will fail, and say why
                    handlers[event](*arguments)

        sys.addaudithook(on_event)

    def _on_exec(self, code: object) -> None:
        if isinstance(code, CodeType) and not code.co_filename.startswith("<"):
            self._note(code.co_filename, "code")

    def _on_import(self, _module: str, extension_file: str | None, *_: object) -> None:
        if extension_file:
            self._note(extension_file, "code")

    def _on_search(self, absent: Iterable[str]) -> None:
        if recorder.record and _is_plugins_doing():
            recorder.note(absent, "absent")

    def _on_dlopen(self, name: Any) -> None:
        if os.sep in os.fsdecode(name):  # or else the loader searches for it
            self._note(name, "code")

    def _on_open(self, path: Any, _mode: object, flags: int) -> None:
        if isinstance(path, int):  # the descriptor of a file that is open already
            return
        if flags & sitecustomize.WRITES:
            self._on_write(path)
        elif _is_plugins_doing():
            self._note(path, "opened")

    def _on_connect(self, database: Any) -> None:
        self._note(os.fsdecode(database).removeprefix("file:").partition("?")[0], "opened")

    def _on_start(self, program: Any, words: Any, folder: Any, _environment: object) -> None:
        """What a process other than Python reads cannot be seen, but its command often names it."""
        if _is_plugins_doing():
            for word in (shutil.which(program) or program, *words):
                self._note(Path(folder or "", os.fsdecode(word)), "opened")

    def _on_write(self, given: Any) -> None:
        if recorder.record and _is_plugins_doing():
            path = Path(os.fsdecode(given)).absolute()
            self._outputs.add(str(path))
            if os.path.realpath(path) in recorder.record.files:
                recorder.note([path], "written")

    def _note(self, given: Any, role: Role) -> None:
        name = os.fsdecode(given)
        if "/__pycache__/" in name or not recorder.record:
            return
        path = Path(name).absolute()
        known = recorder.record.own.get(str(path))
        is_noted = known and role in ("opened", known.role)
        is_output = self._outputs and self._outputs.intersection(map(str, (path, *path.parents)))
        if not (is_noted or is_output):
            recorder.note([path], role)


#: The one watcher of this process.
watcher = Watcher()


def _is_plugins_doing() -> bool:
    """Whether the nearest caller is not the testbed. Python's library and NumPy act for either."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__package__"))
        if module.partition(".")[0] == PROJECT and file not in (__file__, sitecustomize.__file__):
            return False
        if not (
            file.startswith("<") or belongs_to_the_system(file) or belongs_to_the_testbed(file)
        ):
            return True
        frame = frame.f_back
    return False
