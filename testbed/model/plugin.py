"""What a plugin says about itself, and the plugin once a worker has loaded it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from testbed.model.findings import Fault, Finding
from testbed.model.settings import PathLike
from testbed.util.errors import InputError

#: What an entrant is made of: hooks, in Python or in a C header; one Python function; or a program
#: that runs in a process of its own, as a JavaScript function does too.
Kind: TypeAlias = Literal["hooks", "function", "program"]


@dataclass(frozen=True)
class PluginInfo:
    """What a plugin's `info` hook returns. A game's solver is then known as `GAME.name`.

    `summary` is a few words for lists and reports. `unavailable`, when not empty, says why the
    plugin cannot run here. With `needs_compiler`, it is also unavailable without a C compiler.

    `variants` are those that it plays, if its suite has any. The first is its default.

    `data_files` are files or folders that the plugin reads, relative to its folder. They count as
    part of it, and travel with it to a cluster. `revision` lets a checkpoint of an installed plugin
    resume after its source has been tuned, unless the job is a check or a proof. Give a new one
    when its answers change.
    """

    name: str
    _: KW_ONLY
    summary: str = ""
    language: str = "Python"
    needs_compiler: bool = False
    unavailable: str = ""
    data_files: Sequence[PathLike] = ()
    revision: str = ""
    variants: Sequence[str] = ()


@dataclass(frozen=True)
class LoadedPlugin:
    """A plugin in a worker. `hooks` has those that it implements, without the suite's prefix."""

    name: str
    hooks: Mapping[str, Callable[..., Any]] = field(repr=False)
    info: PluginInfo = field(default=PluginInfo(""), kw_only=True, repr=False, compare=False)
    kind: Kind = field(default="hooks", kw_only=True, repr=False)

    def limit(self, hook: str, *, least: int, default: int) -> int:
        """Call an optional hook that gives the largest size that the plugin handles."""
        most = self.hooks.get(hook, lambda: default)()
        if not isinstance(most, int) or most < least:
            said = f"{self.name.partition('.')[0]}_{hook} must give {least} or more"
            raise Fault(Finding("hook", f"{said}, not {most!r:.40}."))
        return most


class NameRule(NamedTuple):
    """What the entrants of a suite may be called, as a pattern and in words."""

    entrant: str  # such as "a solver"
    pattern: str
    words: str

    def allows(self, name: object) -> bool:
        return isinstance(name, str) and re.fullmatch(self.pattern, name, re.ASCII) is not None

    def require(self, name: str) -> None:
        if not self.allows(name):
            raise InputError(f"{name!r} cannot name {self.entrant}: use {self.words}")
