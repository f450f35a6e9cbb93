"""Any Python that a plugin starts runs this first, to report the files that it loads and opens.

testbed/model/plugin_files.py reads the report, and says what the roles mean. That Python may be as
old as 3.8, and may lack the testbed. A worker imports this too, for the first two functions.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

WRITES = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_LIBRARY = os.path.dirname(os.__file__)  # noqa: PTH120


def distrust_old_bytecode() -> None:
    """Python misses an edit that keeps a file's size and the second in which it was modified."""
    usual = SourceFileLoader.path_stats

    def path_stats(loader: SourceFileLoader, path: str) -> Any:
        stats = dict(usual(loader, path))
        with suppress(OSError):
            changed = Path(path).stat().st_ctime_ns if _is_users(path) else 0
            if changed and changed >= Path(cache_from_source(path)).stat().st_mtime_ns:
                stats["mtime"] = changed  # which the .pyc does not have
        return stats

    SourceFileLoader.path_stats = path_stats  # type: ignore[assignment, method-assign]


def watch_searches(note_absent: Callable[[Iterable[str]], None]) -> None:
    """At each import, pass on the files that it would have taken, if there had been such files.

    The disk is searched only if `note_absent` reads the iterable.
    """

    class Finder:
        @staticmethod
        def find_spec(name: str, folders: Sequence[str] | None, target: object = None) -> None:
            if name.partition(".")[0] not in getattr(sys, "stdlib_module_names", ()):
                note_absent(_absent_files(name.rpartition(".")[2], folders or sys.path))

    sys.meta_path.insert(0, Finder)


def _absent_files(module: str, folders: Sequence[str]) -> Iterator[str]:
    for folder in filter(_is_users, map(str, folders)):
        for ending in ("/__init__.py", EXTENSION_SUFFIXES[0], ".py"):
            if os.access(path := f"{folder or os.curdir}/{module}{ending}", os.F_OK):
                return
            yield path


def _is_users(path: str) -> bool:
    return not (path.startswith(_LIBRARY) or _is_installed(path))


def _is_installed(path: str) -> bool:
    return "/site-packages" in path or "/dist-packages" in path


def _report_to(report: str) -> None:
    roles: dict[str, str] = {}

    def note(role: str, given: Any) -> None:
        path = os.path.abspath(os.fsdecode(given))  # noqa: PTH100
        if _is_installed(path) and role == "code":
            role = "opened"  # a cluster is neither sent it, nor asked for it
        known = roles.get(path)
        is_pythons = "__pycache__" in path or not (_is_users(path) or _is_installed(path))
        if path == report or is_pythons or known in (role, "written"):
            return
        roles[path] = role
        if known or role != "written":  # what it wrote before it read is not an input
            with suppress(OSError), Path(report).open("ab") as lines:
                lines.write(os.fsencode(f"{role} {path}\n"))

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            if event == "open":
                note("written" if arguments[2] & WRITES else "opened", arguments[0])
            elif event == "exec":
                note("code", arguments[0].co_filename)
            elif event in ("import", "ctypes.dlopen"):
                note("code", arguments[event == "import"])

    def on_search(absent: Iterable[str]) -> None:
        for path in absent:
            note("absent", path)

    watch_searches(on_search)
    sys.addaudithook(on_event)


def _run_the_one_that_this_hides() -> None:
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    finally:  # `site` ignores the ImportError if there is none
        sys.modules.setdefault(__name__, this)


if __name__ == "sitecustomize":
    if report_file := os.environ.get("TESTBED_FILES_REPORT"):
        distrust_old_bytecode()
        _report_to(report_file)
    _run_the_one_that_this_hides()
