"""Turning an exception in a worker into a finding that names whose code raised it."""

import sys
from collections.abc import Iterable
from pathlib import Path
from traceback import walk_tb
from types import FrameType

from testbed.model import heartbeat
from testbed.model.findings import Finding
from testbed.model.plugin import LoadedPlugin
from testbed.model.suite import Suite
from testbed.util import PROJECT
from testbed.util.errors import exception_at

#: The activity during which anything that goes wrong is the plugin's doing.
IMPORTING = "being imported"

_OURS = "The testbed"


class Blame:
    """Tells the code of a worker's plugins from that of their suites and of the testbed."""

    def __init__(self, loaded: Iterable[tuple[Suite, LoadedPlugin]]) -> None:
        # What to call the code of each top-level package that runs plugins.
        self._hosts = {PROJECT: _OURS}
        self._hook_modules: set[str] = set()
        for suite, plugin in loaded:
            self._hosts.setdefault(_package(type(suite).__module__), f"The game {suite.name}")
            modules = (getattr(hook, "__module__", None) for hook in plugin.hooks.values())
            self._hook_modules |= {name for name in modules if name and _package(name) != PROJECT}

    def finding_for(self, error: BaseException, name: str) -> Finding:
        """`name` is what to call the plugin."""
        beat = heartbeat.current()
        steps = [step for step in walk_tb(error.__traceback__) if not _is_generated(step[0])]
        culprit, advice = name, ""
        if is_importing() or any(self._is_plugins(frame) for frame, _ in steps):
            shown = [step for step in steps if self._host_of(step[0]) != _OURS] or steps
        else:
            shown = [step for step in steps if self._host_of(step[0])] or steps
            if not isinstance(error, MemoryError):  # the plugin may have used up the memory
                culprit = self._host_of(shown[-1][0]) or _OURS
                advice = f" Perhaps {name} gave an answer that this code does not expect."

        if is_importing() and isinstance(error, SystemExit | EOFError):
            advice = ' Code that is meant for a script goes under `if __name__ == "__main__":`.'
        if isinstance(error, SystemExit):
            what = f"{culprit} called exit({error.code!r})"
            return beat.finding("exit", what, advice if is_importing() else "")
        frame, line = shown[-1]
        said = exception_at(error, frame.f_code.co_filename, line)
        kind = "memory" if isinstance(error, MemoryError) else "exception"
        return beat.finding(kind, f"{culprit} raised {said}", advice)

    def _is_plugins(self, frame: FrameType) -> bool:
        """A hook may return an object for the game to call, so the code beside it counts too."""
        module = _module(frame)
        if module in self._hook_modules:
            return True
        if self._host_of(frame):
            return False
        folders = _folders(self._hook_modules) - _folders(self._hosts)
        in_their_package = _package(module) in map(_package, self._hook_modules)
        return in_their_package or bool(_folders([module]) & folders)

    def _host_of(self, frame: FrameType) -> str:
        return self._hosts.get(_package(_module(frame)), "")


def is_importing() -> bool:
    """Whether this process is a worker that is importing a plugin."""
    return heartbeat.current().activity == IMPORTING.encode()


def _is_generated(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith("<")


def _module(frame: FrameType) -> str:
    spec = frame.f_globals.get("__spec__")  # it has the true name of `__main__`
    return str(spec.name if spec else frame.f_globals.get("__name__"))


def _package(module: str) -> str:
    return module.partition(".")[0]


def _folders(modules: Iterable[str]) -> set[Path]:
    files = (getattr(sys.modules.get(module), "__file__", None) for module in modules)
    return {Path(file).parent for file in files if file}
